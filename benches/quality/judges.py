"""The judges that are not ours: another model's answers, and real teachers' verdicts."""

import json
import math
import re
import tempfile
from collections import Counter
from pathlib import Path

import ours
import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from quality.readings import json_lines

ANSWERER = "distilbert/distilbert-base-cased-distilled-squad"
WINDOW, STRIDE, MAX_ANSWER_PIECES = 384, 128, 30


def words(text: str) -> list[str]:
    return [word for word in re.sub(r"[^\w\s]", "", text.lower()).split() if word not in ("a", "an", "the")]


def f1(found: str, key: str) -> float:
    one, other = words(found), words(key)
    return 2 * sum((Counter(one) & Counter(other)).values()) / max(len(one) + len(other), 1)


class Answerer:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(ANSWERER)
        self.model = AutoModelForQuestionAnswering.from_pretrained(ANSWERER)

    def answer(self, question: str, text: str) -> str:
        """The span with the highest score in any window of `text`."""
        windows = self.tokenizer(
            *(question, text),
            **dict(truncation="only_second", max_length=WINDOW, stride=STRIDE),
            **dict(return_overflowing_tokens=True, return_offsets_mapping=True),
        )
        best = (-math.inf, "")
        for window, (ids, offsets) in enumerate(zip(windows["input_ids"], windows["offset_mapping"], strict=True)):
            with torch.inference_mode():
                logits = self.model(torch.tensor([ids]))
            inside = torch.tensor([part == 1 for part in windows.sequence_ids(window)])
            allowed = (inside[:, None] & inside[None, :]).triu().tril(MAX_ANSWER_PIECES - 1)
            scores = (logits.start_logits[0, :, None] + logits.end_logits[0, None, :]).masked_fill(~allowed, -math.inf)
            first, last = divmod(int(scores.argmax()), len(ids))
            best = max(best, (float(scores.max()), text[offsets[first][0] : offsets[last][1]]))
        return best[1]


def teachers(groups_file: Path, checker: Path) -> str:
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
        kept += mean if found is None else labels[max(range(len(labels)), key=lambda at: found[at]["chance"])]
        chance += mean
    rates = f"{kept / len(groups):.1%} of {len(groups)} (chance {chance / len(groups):.1%})"
    return f"Teachers kept the checker's first choice: {rates}"
