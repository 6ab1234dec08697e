"""Join the stored labels to their texts, as the files that `askwright train checker` reads."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import item_readings
import verdict_rounds
from item_readings import json_lines, write_json_lines

HERE = Path(__file__).parent
# As `train checker` holds texts out.
HELD_OUT_EVERY = 10
VERDICTS = {"g": "flawed", "c": "weak", "e": "weak", "k": "wrong-key", "u": "usable"}
OPTION_VERDICTS = {"p": "plausible", "i": "implausible", "r": "right"}


def labelled_readings(data: Path) -> list[Any]:
    """The stored readings, each with its title and text."""
    sources = (item_readings.squad, item_readings.fairytales, item_readings.oanc)
    public = {reading.id: reading for source in sources for reading in source(data)}
    rows = [row for path in sorted((HERE / "items").glob("*.jsonl.gz")) for row in json_lines(path)]
    for row in rows:
        if reading := public.get(row["id"]):
            if reading.checksum != row["sha256"]:
                sys.exit(f"{row['id']} is not the text that was labelled")
            row |= {"title": reading.title, "text": reading.text}
        # The cleaner would have made bullets of these, and the swap moves no offset.
        if row["id"].startswith("written/"):
            row["text"] = row["text"].replace("\n- ", "\n• ")
    # They follow the texts of verdicts.jsonl.gz in the checker's data.
    first = sum("text" in line for line in json_lines(HERE / "verdicts.jsonl.gz"))
    whole = enumerate((row for row in rows if not is_cut_at_line_ends(row)), first)
    return [row | {"is_held_out": number % HELD_OUT_EVERY == 0} for number, row in whole]


def is_cut_at_line_ends(row: dict[str, Any]) -> bool:
    ends = [row["text"][end - 1] for _, end in row["sentences"]]
    return row["id"].startswith("fairytaleqa/") and sum(map(str.isalpha, ends)) > len(ends) / 4


def heading(row: dict[str, Any]) -> str:
    return f"{row['title'][:1].upper()}{row['title'][1:]}\n\n" if row["title"] else ""


def rated_sentences(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    shift = len(heading(row))
    for place, (span, worth) in enumerate(zip(row["sentences"], row["worth"], strict=True)):
        keys = [[edge + shift for edge in item["key"]] for item in row["items"] if item["sentence"] == place]
        alone = {"stands_alone": place in row["alone"]} if "alone" in row else {}
        yield {"span": [edge + shift for edge in span], "worth": worth, "keys": keys, **alone}


def judged_questions(row: dict[str, Any], fact: dict[str, Any]) -> Iterator[dict[str, Any]]:
    start, end = fact["key"]
    key = {"answer": row["text"][start:end], "answer_start": start + len(heading(row))}
    options = {text: OPTION_VERDICTS[letter] for text, letter in fact["options"].items()}
    for question, letter in fact["questions"].items():
        line = {"verdict": VERDICTS[letter], "worth": fact["worth"], "question": question, **key}
        # The options were judged beside the first usable question.
        if letter == "u" and options:
            line["options"], options = options, {}
        yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with squad/, fairytaleqa/ and oanc-mcq/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--questions-every", type=int, default=20, help="keep one in so many of the items' questions")
    parser.add_argument("--old-every", type=int, default=12, help="the same for the questions of verdicts.jsonl.gz")
    arguments = parser.parse_args()

    lines: list[Any] = []
    for number, line in enumerate(json_lines(HERE / "verdicts.jsonl.gz")):
        if "text" in line or number % arguments.old_every == 0:
            lines.append(line)
        elif "options" in line:
            lines.append({field: value for field, value in line.items() if field != "verdict"})
    questions = defaultdict(list)
    readings = labelled_readings(arguments.data)
    facts = verdict_rounds.stored({row["id"]: row["text"] for row in readings})
    for row in readings:
        lines.append({"text": heading(row) + row["text"], "sentences": list(rated_sentences(row))})
        lines += [line for fact in facts[row["id"]] for line in judged_questions(row, fact)]
        for item in row["items"]:
            start, end = item["key"]
            question = {"question": item["question"], "answer": row["text"][start:end], "answer_start": start}
            questions["dev" if row["is_held_out"] else "train"].append({"text": row["text"], **question})
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_json_lines(arguments.out / "verdicts.jsonl.gz", lines)
    for part, rows in questions.items():
        write_json_lines(arguments.out / f"{part}.jsonl.gz", rows[:: arguments.questions_every])


if __name__ == "__main__":
    main()
