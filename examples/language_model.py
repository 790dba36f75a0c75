"""Measures a language model behind the usual chat-completions protocol. Needs no extra.

    python examples/language_model.py --url http://localhost:8080/v1 --model NAME

A key in the environment variable LLM_API_KEY is sent as a bearer token. If the run stops for any reason, give the same
command again: it pays only for the decisions that are not yet kept beside the record.
"""

import json
import os
import urllib.request
from pathlib import Path

import tyro

import ohhell_env as oh
from ohhell_baselines import evaluate


def main(
    url: str,
    model: str,
    matches: int = 10,
    hand_sizes: tuple[int, ...] = (3, 2, 1),
    record: Path = Path("model.jsonl"),
    retries: int = 4,
    concurrency: int = 8,
    backoff: float = 1,
    max_tokens: int = 1024,
) -> None:
    def ask(prompt: str) -> str:
        """An error, such as status 429 or a timeout, is raised, and the agent then waits and asks again."""
        body = {"model": model, "messages": [{"role": "user", "content": prompt}], "max_tokens": max_tokens}
        request = urllib.request.Request(f"{url.rstrip('/')}/chat/completions", json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        if key := os.environ.get("LLM_API_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        with urllib.request.urlopen(request, timeout=300) as response:
            return json.load(response)["choices"][0]["message"]["content"]

    agent = oh.LanguageAgent(ask, retries, concurrency, backoff, name=model)
    result = evaluate(
        agent, "heuristic", matches=matches, hand_sizes=hand_sizes, record=record, resume=True, on_illegal="replace"
    )
    low, high = result.margin_interval or (result.margin, result.margin)
    print(f"margin against heuristic: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals:,} deals")
    print(
        f"{result.decisions} decisions, {result.calls} calls, {result.retries} retries, {result.illegal_moves} replaced"
    )


if __name__ == "__main__":
    tyro.cli(main)
