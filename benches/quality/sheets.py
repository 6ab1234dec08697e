"""Blind sheets for a model to label. Every build's questions are shuffled together, so strictness moves them all."""

import random
import re
from pathlib import Path

from quality import quizzes
from quality.quizzes import KINDS, Item

READINGS_PER_SHEET = 3


def numbered(out: Path) -> dict[Item, int]:
    distinct = sorted({item for build in quizzes.builds(out) for kind in KINDS for item in quizzes.items(build, kind)})
    random.Random(0).shuffle(distinct)
    return {item: number for number, item in enumerate(sorted(distinct, key=lambda item: item.reading))}


def write(rubric: str, out: Path) -> None:
    numbers, texts = numbered(out), sorted(quizzes.texts(out).items())
    for first in range(0, len(texts), READINGS_PER_SHEET):
        lines = [rubric]
        for name, text in texts[first : first + READINGS_PER_SHEET]:
            lines.append(f"\n======== READING\n{text}\n\n-------- ITEMS")
            for item, number in numbers.items():
                if item.reading == name:
                    wrong = f"   WRONG: {' | '.join(item.options)}" if item.options else ""
                    lines.append(f"{number}. {item.question} => {item.answer}{wrong}")
        (out / f"{first // READINGS_PER_SHEET}.sheet").write_text("\n".join(lines) + "\n", encoding="utf-8")


def labels(out: Path) -> dict[Item, list[str]]:
    """The words after each item's number. An item without a line is an error."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in out.glob("*.labels"))
    lines = {int(number): rest.split() for number, rest in re.findall(r"^(\d+)\.? +(.+)", text, re.MULTILINE)}
    return {item: lines[number] for item, number in numbered(out).items()}


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")
