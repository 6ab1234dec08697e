"""Sets the checker beside real teachers' verdicts."""

import json
import tempfile
from pathlib import Path

import ours

from quality.readings import json_lines


def report(groups_file: Path, checker: Path) -> str:
    """How often teachers kept the question that the checker ranks first, of those written for one answer."""
    groups = json_lines(groups_file)
    asked = [
        {"text": it["context"], "answer": it["answer_span"], "questions": [one["question"] for one in it["questions"]]}
        for it in groups
    ]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        json.dump(asked, file)
        file.flush()
        findings = ours.probe("findings", checker, file.name, threads=2)
    kept = chance = 0.0
    for group, found in zip(groups, findings, strict=True):
        labels = [question["label"] for question in group["questions"]]
        mean = sum(labels) / len(labels)
        # Where the answer is not in its text, the checker has no choice, and counts as chance.
        kept += mean if found is None else labels[max(range(len(labels)), key=lambda at: found[at])]
        chance += mean
    rates = f"{kept / len(groups):.1%} of {len(groups)} (chance {chance / len(groups):.1%})"
    return f"Teachers kept the checker's first choice: {rates}"
