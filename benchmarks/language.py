"""The figures of docs/language.md. Name the parts to run: speed, concurrency, grades and tokens.

python benchmarks/language.py speed grades

`tokens` needs the `tokenizers` package, and downloads a tokenizer.
"""

import re
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

import ohhell_env as oh
from ohhell_baselines import evaluate, grade
from ohhell_baselines.graded_positions import graded_views

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
SLEEP = 0.05


def transcripts(matches: int) -> Iterator[list[tuple[str, str]]]:
    """Classic matches in which `heuristic` replies, as (role, text)."""
    env, player = oh.TextEnv(), oh.load_agent("heuristic")
    for seed in range(matches):
        text, info = env.reset(seed=seed)
        messages = [("system", env.instructions), ("user", text)]
        while info["legal_moves"]:
            reply = f"Move: {env.rules.moves[player.choose(env.game.view(env.seat))]}"
            text, *_, info = env.step(reply)
            messages += [("assistant", reply), ("user", text)]
        yield messages


def tokens() -> None:
    from tokenizers import Tokenizer

    tokenizer, matches = Tokenizer.from_pretrained(TOKENIZER), list(transcripts(200))
    for name, roles in (("instructions", {"system"}), ("with every turn", {"system", "user"}), ("with replies", None)):
        counts = [
            sum(len(tokenizer.encode(text)) for role, text in match if not roles or role in roles) for match in matches
        ]
        print(f"{name}: {np.mean(counts):,.0f} tokens on average, and {max(counts):,} at most")


def microseconds(work: Callable[[], int]) -> float:
    """Of the processor, for each of the things that `work` counts, in the best of five tries."""
    times = []
    for _ in range(5):
        began, count = time.process_time(), work()
        times.append((time.process_time() - began) / count * 1e6)
    return min(times)


def speed() -> None:
    for preset in oh.PRESETS:
        seat_env, text_env, views = oh.SeatEnv(preset), oh.TextEnv(preset), []

        def steps(env=seat_env) -> int:
            count = 0
            for seed in range(10):
                (observation, _), is_over = env.reset(seed=seed), False
                while not is_over:
                    observation, _, is_over, _, _ = env.step(observation["action_mask"].argmax())
                    count += 1
            return count

        def turns(env=text_env) -> int:
            count = 0
            for seed in range(10):
                _, info = env.reset(seed=seed)
                while info["legal_moves"]:
                    info = env.step(f"Move: {info['legal_moves'][0]}")[-1]
                    count += 1
            return count

        game = oh.Game(preset, seed=0)
        while not game.is_over:
            views.append(game.view(game.current_player))
            game.step(game.legal_actions()[0])
        step, turn = microseconds(steps), microseconds(turns)
        prompt = microseconds(lambda views=views: len([view.describe() for view in views]))
        print(
            f"{preset}: a turn of TextEnv takes {turn:.0f} us, or {turn / step:.1f} steps of SeatEnv at {step:.0f} us. "
            f"describe() takes {prompt:.0f} us"
        )


def grades(count: int = 1000) -> None:
    for preset in ("oh_hell", "wizard"):
        began, found = time.process_time(), list(graded_views(oh.make_rules(preset), count, seed=1))
        seconds, kept = time.process_time() - began, [(view, row) for view, row in found if row]
        print(f"{preset}: kept {len(kept) / len(found):.0%} of {len(found):,} positions, in {seconds:.0f} s")
        for name in ("neural", "heuristic", "greedy", "random"):
            agent = oh.load_agent(name, preset, seed=0)
            marks = [grade(view.rules.moves[agent.choose(view)], row) for view, row in kept]
            print(f"  {name}: {np.mean(marks):+.2f} ± {1.96 * np.std(marks, ddof=1) / count**0.5:.2f}")


def slow_model(prompt: str) -> str:
    time.sleep(SLEEP)
    return f"Move: {re.findall(r'Your legal moves: ([^,]+),', prompt)[0]}"


def concurrency() -> None:
    agent = oh.LanguageAgent(slow_model, concurrency=64)
    evaluate(agent, "heuristic", matches=1, hand_sizes=[2])  # compiles
    began = time.perf_counter()
    calls = evaluate(agent, "heuristic", matches=20).calls
    seconds = time.perf_counter() - began
    print(f"{calls} calls, 64 at once, took {seconds:.1f} s. One by one, their sleeps alone take {calls * SLEEP:.0f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, concurrency, grades, tokens)}
    for name in sys.argv[1:] or ["speed", "concurrency"]:
        parts[name]()
