"""Measures a language model behind the usual chat-completions protocol. Needs the `chat` extra.

    python examples/language_model.py --url http://localhost:8080/v1 --model NAME

A key in the environment variable LLM_API_KEY is sent as a bearer token. If the run stops for any reason, give the same
command again: it pays only for the decisions that are not yet kept beside the record.
"""

import json
import os
from pathlib import Path

import tyro

import ohhell_env as oh
from ohhell_baselines import evaluate


def began_under_its_bare_name(model: str, record: Path) -> bool:
    """Version 0.2 saved decisions under the model's name alone, without its settings."""
    decisions = Path(f"{record}.decisions")
    return decisions.is_file() and f'"agent": {json.dumps(model)},'.encode() in decisions.read_bytes()


def main(
    url: str,
    model: str,
    matches: int = 10,
    hand_sizes: tuple[int, ...] = (3, 2, 1),
    record: Path = Path("model.jsonl"),
    retries: int = 4,
    concurrency: int = 8,
    backoff: float = 1,
    max_tokens: int | None = None,
) -> None:
    agent = oh.load_agent(
        "chat",
        model=model,
        url=url,
        key_variable="LLM_API_KEY" if os.environ.get("LLM_API_KEY") else None,
        max_completion_tokens=max_tokens,
        retries=retries,
        concurrency=concurrency,
        backoff=backoff,
        name=model if began_under_its_bare_name(model, record) else None,
    )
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
