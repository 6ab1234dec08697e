"""The readings that items are written on: runs of paragraphs from public training sets, and the project's own."""

import gzip
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

# A reading takes whole paragraphs until it has this many words.
WORDS = 330
MAX_WORDS = 560
# Of the corpus's genres, these are the ones that explain things, as school texts do.
OANC_GENRES = ("berlitz1", "berlitz2", "OUP", "911report", "government")
MIN_OANC_WORDS = 150
# A stop after one of these, or after an initial, ends no sentence.
ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|p|pp|St|Mt|Jr|Sr|No|Gen|Rev|Inc|Co|vs|ca|c|v|e\.g|i\.e|al))\.$"
)
STOP = r"[.!?][\"'”’)\]]?(?=\s+[\"'“‘(]?[A-Z0-9]|[\"“][A-Z]|[A-Z][a-z]+ )"
# Some public stories are wrapped, whereas in slides and notes each line is a sentence.
BOUNDARIES = {False: re.compile(rf"{STOP}|(?=\n\n)|$"), True: re.compile(rf"{STOP}|(?=\n)|$")}


@dataclass(frozen=True)
class Reading:
    # The source, the document and the paragraphs, as in `squad/Glacier/4-6`.
    id: str
    title: str
    text: str

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's start and end, in code points."""
        spans, start = [], 0
        for boundary in BOUNDARIES[self.id.startswith("written/")].finditer(self.text):
            piece = self.text[start : boundary.end()]
            if piece.strip() and not (boundary.group() and ABBREVIATION.search(piece)):
                spans.append((boundary.end() - len(piece.lstrip()), start + len(piece.rstrip())))
                start = boundary.end()
        return spans


def json_lines(path: Path) -> list[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_json_lines(path: Path, rows: list[Any]) -> None:
    lines = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))


def runs(name: str, title: str, paragraphs: list[str]) -> Iterator[Reading]:
    first = 0
    for last in range(len(paragraphs)):
        text = "\n\n".join(paragraphs[first : last + 1])
        if (words := len(text.split())) >= WORDS:
            if words <= MAX_WORDS:
                yield Reading(f"{name}/{first}-{last}", title, text)
            first = last + 1


def squad(data: Path) -> Iterator[Reading]:
    with gzip.open(data / "squad/train-v1.1.json.gz", "rt", encoding="utf-8") as file:
        for article in json.load(file)["data"]:
            paragraphs = [paragraph["context"] for paragraph in article["paragraphs"]]
            yield from runs(f"squad/{article['title']}", unquote(article["title"]).replace("_", " "), paragraphs)


def fairytales(data: Path) -> Iterator[Reading]:
    for story in json_lines(data / "fairytaleqa/train.jsonl.gz"):
        sections = [section["text"] for section in story["sections"]]
        yield from runs(f"fairytaleqa/{story['story']}", story["story"].replace("-", " "), sections)


def oanc(data: Path) -> Iterator[Reading]:
    passages = {row["passage_id"]: row["text"] for row in json_lines(data / "oanc-mcq/oanc-mcq.jsonl.gz")}
    for name, text in sorted(passages.items()):
        if any(f"/{genre}/" in name for genre in OANC_GENRES) and len(text.split()) >= MIN_OANC_WORDS:
            yield Reading(f"oanc/{name}", "", text)


def written(path: Path) -> list[Reading]:
    """The readings of a file in which each opens with a line `=== Title`."""
    parts = re.split(r"^=== (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    pairs = enumerate(zip(parts[::2], parts[1::2], strict=True))
    return [Reading(f"written/{path.stem}/{place}", title, text.strip()) for place, (title, text) in pairs]


def spread(readings: Iterator[Reading]) -> list[Reading]:
    """Every document's first reading, then every second, and so on, so that any prefix covers many subjects."""
    documents = groupby(readings, lambda reading: reading.id.rpartition("/")[0])
    ranked = [(rank, reading.checksum, reading) for _, group in documents for rank, reading in enumerate(group)]
    return [reading for _, _, reading in sorted(ranked, key=lambda entry: entry[:2])]
