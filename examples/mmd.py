"""Magnetic mirror descent (MMD), a common baseline in games with hidden information. From the root of a clone:

ohhell train --config training/configs/textbook_ppo.toml --iterate examples/mmd.py:Mmd:kl_coef=0.5 --out mmd-run

It is PPO with two more terms, each a reverse KL divergence. One keeps the policy near the policy that played, which is
the mirror step. The other draws it towards the magnet, a copy of the network that trails behind it. With
`magnet_coef=0` the only magnet is the uniform policy, and `ent_coef` is its strength.
"""

from ohhell_training import ppo


def divergence(logprobs, others):
    return (logprobs.softmax(dim=1) * (logprobs - others)).sum(dim=1)


class Mmd:
    def __init__(self, kl_coef=0.2, magnet_coef=0.01, magnet_pace=0.5):
        self.kl_coef, self.magnet_coef, self.magnet_pace = kl_coef, magnet_coef, magnet_pace
        self.magnet = {}

    def __call__(self, policy, *rest):
        for name, now in policy.network.named_parameters():
            self.magnet[name] = self.magnet.get(name, now).to(now).lerp(now, self.magnet_pace).detach()
        played, magnet = policy.frozen(), policy.frozen(self.magnet)

        def penalty(inputs, logprobs):
            step, pull = divergence(logprobs, played(inputs)), divergence(logprobs, magnet(inputs))
            return self.kl_coef * step + self.magnet_coef * pull

        return ppo.iterate(policy, *rest, penalty=penalty)

    def state_dict(self):
        return self.magnet

    def load_state_dict(self, state):
        self.magnet = state
