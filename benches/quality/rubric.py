"""Rates how many questions need no editing, and how many of those a teacher wants."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from quality import quizzes, sheets
from quality.quizzes import Item

RUBRIC = """Rate each numbered item as a demanding teacher who would put it, unedited, on a quiz about its reading.
The student has read the text and no longer has it. Write one line for each item into the file beside this one that has
`.labels` for `.sheet`: its number, a verdict letter, and a worth digit, such as `12 u 2`.

An item is `QUESTION => key`. One with `_____` is a fill-in, one keyed True or False is a claim, and one with `WRONG:`
options is multiple choice.

Verdict, the first that applies:
g = not grammatical, or garbled
c = not clear without its sentence beside it, or so vague that other answers are as good
k = the key is wrong, does not fit the question, or is given away by it; or the question is untrue to the reading
e = (short answer only) merely a long sentence echoed with "what" in the gap
r = (multiple choice only) a wrong option is also right, or arguably so
i = (multiple choice only) a wrong option is implausible: of another kind than the key, malformed, a repeat,
    or ruled out by grammar
u = usable unedited

Worth, whatever the verdict:
0 = trivia or an incidental phrase: you would not ask this
1 = a fair check that the student has read the text
2 = a key term, main point, cause, mechanism or motive: you would want this on the quiz
"""


def share(hits: list[bool]) -> str:
    return f"{sum(hits) / len(hits):.0%}" if hits else ""


def asks_reason(item: Item) -> bool:
    first, second, *_ = [*item.question.lower().split(), ""]
    return first == "why" or (first == "how" and second not in ("many", "much", "long", "old", "far", "often"))


def report(out: Path) -> None:
    labels, subjects = sheets.labels(out), json.loads((out / "subjects.json").read_text(encoding="utf-8"))
    parts: dict[str, Callable[[Item], bool]] = {
        "all": lambda item: subjects[item.reading] != "document",
        "stories": lambda item: subjects[item.reading] == "story",
        "documents": lambda item: subjects[item.reading] == "document",
        "why or how": lambda item: subjects[item.reading] != "document" and asks_reason(item),
        "by the parse": lambda item: subjects[item.reading] != "document" and item.origin == "parse",
    }
    heads = ["Kind", "Part", "Build", "Questions", "Usable", "Fair", "Wanted"]
    heads += ["Unusable that are marked", "Usable that are marked", "Faults"]
    sheets.print_row(*heads)
    sheets.print_row(*["---"] * len(heads))
    for kind in quizzes.KINDS:
        for part, holds in parts.items():
            for build in quizzes.builds(out):
                rows = [(it, labels[it][0], labels[it][1]) for it in quizzes.items(build, kind) if holds(it)]
                rates = [share([verdict == "u" and worth >= least for _, verdict, worth in rows]) for least in "012"]
                marked = [
                    share([it.is_doubtful for it, verdict, _ in rows if (verdict == "u") == u]) for u in (False, True)
                ]
                faults = Counter(verdict for _, verdict, _ in rows if verdict != "u").most_common()
                if rows:
                    listed = ", ".join(f"{verdict} {count}" for verdict, count in faults)
                    sheets.print_row(kind, part, build.name, len(rows), *rates, *marked, listed)
