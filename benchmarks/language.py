"""Times an evaluation whose `ask` sleeps for 50 ms, with one call at a time and with eight.

python benchmarks/language.py
"""

import re
import time

import ohhell_env as oh
from ohhell_baselines import Evaluation, evaluate


def ask(prompt: str) -> str:
    time.sleep(0.05)
    return f"Move: {re.findall(r'Your legal moves: ([^,]+),', prompt)[0]}"


def timed(concurrency: int, matches: int = 40) -> tuple[Evaluation, float]:
    began = time.perf_counter()
    result = evaluate(oh.LanguageAgent(ask, concurrency=concurrency), "heuristic", matches=matches, hand_sizes=[3, 2])
    return result, time.perf_counter() - began


def main() -> None:
    timed(8, matches=1)  # compiles
    (alone, slow), (together, fast) = timed(1), timed(8)
    assert alone == together, "the results differ"
    print(f"{alone.calls} calls took {slow:.1f} s one by one. Eight at once were {slow / fast:.1f} times as fast")


if __name__ == "__main__":
    main()
