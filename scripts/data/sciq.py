"""Cuts SciQ into SQuAD-format files for measuring fine-tuning. Usage: sciq.py valid.json.gz FOLDER"""

import gzip
import json
import re
import sys
from pathlib import Path

Paragraph = dict[str, object]


def paragraphs(path: Path) -> list[Paragraph]:
    """The rows whose answer is in their passage, as whole words. Its first occurrence counts."""
    found: list[Paragraph] = []
    for number, row in enumerate(json.loads(gzip.decompress(path.read_bytes()))):
        match = re.search(rf"\b{re.escape(row['correct_answer'].strip())}\b", row["support"], re.IGNORECASE)
        if match:
            answers = [{"text": match.group(), "answer_start": match.start()}]
            question = {"id": str(number), "question": row["question"], "answers": answers}
            found.append({"context": row["support"], "qas": [question]})
    return found


def main() -> None:
    rows, folder = paragraphs(Path(sys.argv[1])), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    parts = {"train-50": rows[:50], "train-200": rows[:200], "dev": rows[200:400], "test": rows[400:]}
    for name, part in parts.items():
        (folder / f"{name}.json").write_text(json.dumps({"data": [{"title": "SciQ", "paragraphs": part}]}))
        print(f"{name}: {len(part)} rows")


if __name__ == "__main__":
    main()
