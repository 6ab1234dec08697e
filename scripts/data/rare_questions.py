"""Gather more of the question types that SQuAD has few of, as a SQuAD file to train on beside it.

Barely one SQuAD question in a hundred asks why, so a model trained on it alone asks "what" or "when" for a cause.
This repeats such rows, and adds FairytaleQA's why-questions whose answer is a span of their section.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from fairytales import fairytale_rows
from squad import Row, articles, write

COPIES = {"why ": 3, "where ": 1, "how much ": 2, "how long ": 2, "what percent": 1}
CONNECTIVE = r"(?:because of|because|due to|owing to|as a result of|since|so that|in order to) "


def squad_rows(path: Path) -> Iterator[Row]:
    for article in articles(path):
        for paragraph in article["paragraphs"]:
            for row in paragraph["qas"]:
                answer = row["answers"][0]
                start = answer["answer_start"]
                yield Row(paragraph["context"], row["question"].strip(), start, start + len(answer["text"]))


def both_cuts(row: Row) -> list[Row]:
    """People mark a cause with its "because" or without it, and the model should take either."""
    if before := re.search(rf"\b{CONNECTIVE}$", row.context[: row.start], re.IGNORECASE):
        return [row, row._replace(start=before.start())]
    if inside := re.match(CONNECTIVE, row.context[row.start : row.end], re.IGNORECASE):
        return [row, row._replace(start=row.start + inside.end())]
    return [row]


def asks_why(row: Row) -> bool:
    return row.question.lower().startswith("why ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path, help="SQuAD's training file")
    parser.add_argument("fairytaleqa", type=Path, help="FairytaleQA's training stories, as gzipped JSON lines")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()

    rows: list[Row] = []
    for row in squad_rows(arguments.squad):
        copies = sum(count for opening, count in COPIES.items() if row.question.lower().startswith(opening))
        rows += copies * (both_cuts(row) if asks_why(row) else [row])
    rows += [cut for row in fairytale_rows(arguments.fairytaleqa) if asks_why(row) for cut in both_cuts(row)]

    write(rows, arguments.out)
    print(f"{len(rows)} rows, {sum(map(asks_why, rows))} of which ask why")


if __name__ == "__main__":
    main()
