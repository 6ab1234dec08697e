"""The readings that quality is measured on, in two halves: one to tune on, and one to report."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Of each half: 24 textbook sections and so many stories.
STORIES = 6
MAX_STORY_WORDS = 1500


@dataclass
class Reading:
    name: str
    subject: str
    # What `askwright generate` is given.
    file: Path


def json_lines(path: Path) -> list[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def opening(story: Any) -> str:  # noqa: ANN401
    text = ""
    for section in story["sections"]:
        if len(text.split()) < MAX_STORY_WORDS:
            text += section["text"] + "\n\n"
    return text


def half(textbooks: Path, stories: Path, is_for_report: bool, folder: Path) -> list[Reading]:
    """Every second section and story, each written to a file in `folder`."""
    turn = slice(int(is_for_report), None, 2)
    texts = [(row["id"], row["subject"], row["text"]) for row in json_lines(textbooks)[turn]]
    texts += [(story["story"], "story", opening(story)) for story in json_lines(stories)[turn][:STORIES]]
    readings = [Reading(name, subject, folder / f"{name}.txt") for name, subject, _ in texts]
    for reading, (_, _, text) in zip(readings, texts, strict=True):
        reading.file.write_text(text, encoding="utf-8")
    return readings
