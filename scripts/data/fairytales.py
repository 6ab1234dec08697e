"""Write the questions of FairytaleQA whose answer is a span of their section, as a SQuAD file."""

import argparse
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

from squad import Row, write


def fairytale_rows(path: Path) -> Iterator[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for story in map(json.loads, lines):
            sections = {section["section"]: section["text"] for section in story["sections"]}
            for row in story["questions"]:
                context, answer = sections.get(row["cor_section"], ""), row["answer1"].strip(" .")
                if answer and (match := re.search(re.escape(answer), context, re.IGNORECASE)):
                    yield Row(context, row["question"].strip(), *match.span())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fairytaleqa", type=Path, help="FairytaleQA's training stories, as gzipped JSON lines")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    rows = list(fairytale_rows(arguments.fairytaleqa))
    write(rows, arguments.out)
    print(f"{len(rows)} rows")


if __name__ == "__main__":
    main()
