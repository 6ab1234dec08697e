"""Reads SQuAD JSON, plain or gzipped, and writes it, for the scripts beside this one."""

import gzip
import json
from pathlib import Path
from typing import Any, NamedTuple


class Row(NamedTuple):
    context: str
    question: str
    start: int
    end: int


def articles(path: Path) -> list[dict[str, Any]]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return list(json.load(file)["data"])


def write(rows: list[Row], path: Path) -> None:
    paragraphs = [
        {
            "context": context,
            "qas": [{"question": question, "answers": [{"text": context[start:end], "answer_start": start}]}],
        }
        for context, question, start, end in rows
    ]
    path.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}), encoding="utf-8")
