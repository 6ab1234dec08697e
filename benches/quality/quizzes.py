"""Has a build write the quizzes that are measured, and reads them back. Each build has a folder of its own."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from quality.readings import Reading

KINDS = ("short-answer", "multiple-choice", "fill-in", "true-false")
COUNT = 10


@dataclass(frozen=True, order=True)
class Item:
    """A question as a sheet shows it. One that two builds share is labelled once."""

    reading: str
    kind: str
    question: str
    answer: str
    options: tuple[str, ...]
    is_doubtful: bool = field(compare=False)
    origin: str | None = field(compare=False)


def write(program: Path, readings: list[Reading], kinds: list[str], folder: Path, flags: list[str]) -> None:
    """A quiz that is already there is kept, so that a run can be taken up again."""
    folder.mkdir(exist_ok=True)
    for reading in readings:
        for kind in kinds:
            if not (path := folder / f"{reading.name}.{kind}.json").exists():
                usual = ["--count", str(COUNT), "--kinds", kind, "--format", "json", "--device", "cpu"]
                command = [str(program), "generate", str(reading.file), *usual, *flags, "--output", str(path)]
                subprocess.run(command, check=True, capture_output=True)


def builds(out: Path) -> list[Path]:
    return sorted(path for path in out.iterdir() if path.is_dir())


def files(folder: Path, kind: str) -> list[Path]:
    return sorted(folder.glob(f"*.{kind}.json"))


def texts(out: Path) -> dict[str, str]:
    """Each reading as the quizzes have it, so a document's is its extracted text."""
    paths = [path for build in builds(out) for kind in KINDS for path in files(build, kind)]
    return {path.name.split(".")[0]: json.loads(path.read_text(encoding="utf-8"))["reading"] for path in paths}


def items(folder: Path, kind: str) -> list[Item]:
    """The questions that were delivered as the kind that was asked for."""
    return [
        Item(
            *(path.name.split(".")[0], kind, made["question"], made["answer"], tuple(made["distractors"])),
            *(made["doubtful"], made.get("origin")),
        )
        for path in files(folder, kind)
        for made in json.loads(path.read_text(encoding="utf-8"))["questions"]
        if made["kind"] == kind
    ]
