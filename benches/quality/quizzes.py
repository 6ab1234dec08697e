"""Makes the quizzes that are measured, and the control: the generator's first choice, unchecked and unranked."""

import json
import random
import tempfile
from dataclasses import dataclass, field
from typing import Any

import ours

from quality.readings import Reading

COUNT = 10
CONTROLS = 3
THREADS = 2
SETTINGS = {
    "hybrid": ("--kinds", "short-answer"),
    "siriqg": ("--kinds", "short-answer", "--model", "siriqg"),
    "choice": ("--kinds", "multiple-choice"),
}


@dataclass
class Item:
    reading: str
    subject: str
    # One of SETTINGS, or "control".
    setting: str
    question: str
    answer: str
    sentence: str
    origin: str = "hybrid"
    doubtful: bool = False
    is_key_term: bool = False
    options: list[str] = field(default_factory=list)


def generate(reading: Reading, setting: str, *flags: object) -> Any:  # noqa: ANN401
    command = ("generate", reading.file, "--count", COUNT, "--format", "json", *SETTINGS[setting], *flags)
    return json.loads(ours.askwright(*command, threads=THREADS).output)


def items(reading: Reading, setting: str, quiz: Any) -> list[Item]:  # noqa: ANN401
    marked = [quiz["reading"].encode()[span["start"] : span["end"]].decode() for span in quiz.get("key_terms", [])]
    terms = {bare(term) for term in reading.key_terms + marked}
    wanted = "multiple-choice" if setting == "choice" else "short-answer"
    return [
        Item(
            *(reading.name, reading.subject, setting, made["question"], made["answer"], made["sentence"]),
            *(made["origin"], made["doubtful"], bare(made["answer"]) in terms, made["distractors"]),
        )
        for made in quiz["questions"]
        if made["kind"] == wanted
    ]


def bare(phrase: str) -> str:
    return " ".join(word.removesuffix("s") for word in phrase.lower().split() if word not in ("a", "an", "the"))


def controls(reading: Reading, text: str) -> list[Item]:
    """For answers drawn at random from each sentence's best three."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".json") as file:
        file.write(text)
        file.flush()
        facts = ours.probe("wordings", 3, file.name, threads=THREADS)[0]
        facts = random.Random(0).sample(facts, min(CONTROLS, len(facts)))
        asked = [
            {"id": at, "answers": [{"text": it["answer"], "answer_start": it["answer_start"]}]}
            for at, it in enumerate(facts)
        ]
        file.seek(0)
        file.truncate()
        json.dump({"data": [{"paragraphs": [{"context": text, "qas": asked}]}]}, file)
        file.flush()
        lines = ours.askwright("predict", "--data", file.name, threads=THREADS).output.splitlines()
    return [
        Item(reading.name, reading.subject, "control", json.loads(line)["question"], fact["answer"], fact["sentence"])
        for line, fact in zip(lines, facts, strict=True)
    ]
