"""Counts wrong keys among true/false and multiple-choice questions, from blind sheets that a model labels."""

from collections import Counter
from pathlib import Path

from quality import quizzes, sheets

KINDS = ("true-false", "multiple-choice")
CAUSES = {"b": "Bound", "d": "Denial", "m": "Myth", "x": "Exercise", "a": "Alias", "s": "Also true", "o": "Other"}
RUBRIC = """Judge only whether each numbered item's key is right, by its reading and by what a teacher knows.
Write one line for each item, such as `12 ok` or `13 a`, into the file beside this one that has `.labels` for `.sheet`.

An item `CLAIM => True` or `=> False` is true/false. An item with `WRONG:` options is multiple choice.
Its key is wrong if a claim has the wrong verdict, if the key does not answer its question, or if a wrong option is as
right as the key. Clumsy wording, triviality and implausible options do not count here.

ok = the key is right. Otherwise, the first cause that applies:
b = a bound or qualifier on a number or date (more than, about, before, a range) was lost or ignored
d = a denial was dropped or added
m = a myth, or a belief that is only reported, was taken for a fact
x = an exercise or an instruction was taken for a fact
a = a wrong option, or what a False claim swaps in, is another name or form for the very same person or thing
s = a wrong option, or what a False claim swaps in, is a different thing of which the same is true
o = the key is wrong for another reason
"""


def report(out: Path) -> None:
    labels = sheets.labels(out)
    heads = ["Build", "Kind", "Delivered as that kind", "Keyed False", *CAUSES.values()]
    sheets.print_row(*heads)
    sheets.print_row(*["---"] * len(heads))
    for build in quizzes.builds(out):
        for kind in KINDS:
            own = quizzes.items(build, kind)
            causes = Counter(labels[item][0] for item in own)
            false = sum(item.answer == "False" for item in own)
            sheets.print_row(build.name, kind, len(own), false, *(causes[cause] for cause in CAUSES))
