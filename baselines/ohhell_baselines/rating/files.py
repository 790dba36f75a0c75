"""A rating's folder: a file of records for each row, with its decisions beside it, and the published figures."""

import json
from pathlib import Path
from typing import Any

from ohhell_baselines.rating.suites import Row, Suite
from ohhell_env.plumbing.files import open_text, write_atomically
from ohhell_env.plumbing.refusals import BadValueError

SUMMARY_NAME = "rating.json"


def rounds_file(folder: Path, row: Row) -> Path:
    return folder / f"{row.name}.jsonl"


def claim_folder(folder: Path, suite: Suite) -> None:
    if folder.exists() and not folder.is_dir():
        raise BadValueError(f"{folder} is a file, and a rating's record needs a folder")
    if (folder / SUMMARY_NAME).exists() and not rounds_file(folder, suite.rows[0]).exists():
        raise BadValueError(f"{folder} holds a {SUMMARY_NAME} without its rounds: name another folder")
    folder.mkdir(parents=True, exist_ok=True)


def write_summary(folder: Path, summary: dict[str, Any]) -> None:
    write_atomically(folder / SUMMARY_NAME, json.dumps(summary, indent=1).encode(), durable=True)


def read_summary(folder: Path) -> dict[str, Any]:
    with open_text(path := folder / SUMMARY_NAME) as file:
        try:
            summary = json.load(file)
        except (ValueError, RecursionError) as error:
            raise BadValueError(f"{path} is not JSON: {error}") from None
    if not isinstance(summary, dict):
        raise BadValueError(f"{path} holds no rating")
    for key, kind in (("agent", str), ("rows", dict)):
        if not isinstance(summary.get(key), kind):
            raise BadValueError(f"{path} does not give the {key} of its rating")
    return summary
