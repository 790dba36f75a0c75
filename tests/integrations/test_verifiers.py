"""Whole games through verifiers' own command, which has a venv of its own, against a stand-in model on loopback."""

import json
import os
import subprocess

import ohhell_env as oh
from models import completion, failure, legal_moves_in, service
from pages import ROOT

RULES = {"hand_sizes": [3, 2], "scoring": "penalty"}
MOST_TURNS = 4


def traces_of(server, folder, *flags):
    """Without --no-push and --client.base-url, the command would call the library's hosted services."""
    command = [ROOT / ".venv-verifiers" / "bin" / "vf-eval", "ohhell-verifiers", "--no-push", "--no-rich"]
    command += ["--client.base-url", server.url, "--client.api-key-var", "NO_KEY", "--model", "m"]
    command += ["--env.taskset.rule", "hand_sizes=3,2", "scoring=penalty", "--output-dir", folder, *flags]
    settings = os.environ | {"HOME": str(folder), "HF_HUB_OFFLINE": "1", "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    (path,) = folder.glob("*/traces.jsonl")
    return [trace for line in path.read_text().splitlines() for trace in json.loads(line)["traces"]]


def played(seed, reply):
    """The conversation at each call, the reward, and whether it was a forfeit."""
    env, total, is_over, sent = oh.TextEnv(**RULES), 0, False, []
    text, _ = env.reset(seed=seed)
    messages = [("system", env.instructions)]
    while not is_over:
        sent.append([*messages, ("user", text)])
        messages = [*sent[-1], ("assistant", reply(text) if len(sent) <= MOST_TURNS else "")]
        text, reward, is_over, _, info = env.step(messages[-1][1])
        total += reward
    return sent, total, "illegal_move" in info


def test_each_rollout_is_the_episode_of_its_seed_and_a_failing_service_is_not_scored(tmp_path):
    """One command for all, since it is slow to start."""
    nonsense_at, failure_at = (oh.TextEnv(**RULES).reset(seed=seed)[0] for seed in (1, 0))

    def reply(prompt):
        return "Hm." if prompt == nonsense_at or "refused" in prompt else f"Move: {legal_moves_in(prompt)[0]}"

    with service(lambda prompt: failure(400) if prompt == failure_at else completion(reply(prompt))) as server:
        traces = traces_of(server, tmp_path, "-n", "8", "-r", "2", "--env.player.max-turns", str(MOST_TURNS))
    sent = [[(message["role"], message["content"]) for message in call.body["messages"]] for call in server.calls]
    assert sorted(trace["task"]["data"]["seed"] for trace in traces) == sorted([*range(8)] * 2)
    endings = set()
    for trace in traces:
        if (seed := trace["task"]["data"]["seed"]) == 0:
            assert trace["errors"] and not trace["rewards"]
            continue
        calls, total, has_forfeited = played(seed, reply)
        assert (trace["rewards"]["game"]["score"], trace["metrics"]["forfeited"]) == (total, has_forfeited)
        assert {sent.count(call) for call in calls[:MOST_TURNS]} == {2}
        endings.add("limit" if len(calls) > MOST_TURNS else "nonsense" if has_forfeited else "played")
    assert endings == {"limit", "nonsense", "played"}
