"""Games that are small enough for exact answers, and a policy that is far from uniform."""

import zlib

import ohhell_env as oh


def small(players=2, suits=2, ranks=3, hand=1, game="oh_hell", **options):
    sizes = hand if isinstance(hand, list) else [hand]
    return oh.make_rules(game, num_players=players, num_suits=suits, ranks_per_suit=ranks, hand_sizes=sizes, **options)


class Quirky(oh.Agent):
    """Its chances, some of them 0, are a hash of all that it knows: its seat and the round's place too."""

    def choose(self, view):
        return view.legal_actions[0]

    def opinion(self, view):
        known = repr(view.information_state()).encode() + view.observe()[-1:].tobytes()
        odds = [zlib.crc32(known + b"." * place) % 4 + (place == 0) for place in range(len(view.legal_actions))]
        chances = {action: each / sum(odds) for action, each in zip(view.legal_actions, odds, strict=True)}
        return oh.Opinion(self.choose(view), "probability", chances)
