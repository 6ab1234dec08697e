"""Make sheets of readings for a model to write quiz items on, and store its answers by reading and offset."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import item_readings
from item_readings import Reading

STORE = Path(__file__).parent / "items"
# How many readings of each source a sheet has.
SHARES = ((item_readings.squad, 7), (item_readings.fairytales, 2), (item_readings.oanc, 1))
SHEETS = 190
ASKS = ("term", "meaning", "cause", "effect", "how", "purpose", "contrast", "motive", "feeling", "deed", "who", "fact")
MAX_KEY_WORDS = 14


def write_sheet(readings: list[Reading], stem: Path) -> None:
    lines, rows = [], []
    for number, reading in enumerate(readings, 1):
        lines.append(f"\n# {number} {reading.title}")
        spans = reading.sentences()
        for place, (start, end) in enumerate(spans, 1):
            opens_paragraph = reading.text[:start].endswith("\n\n")
            lines.append(f"{'¶' if opens_paragraph else ''}{place} {' '.join(reading.text[start:end].split())}")
        rows.append({**vars(reading), "sha256": reading.checksum, "sentences": spans})
    stem.with_suffix(".sheet").write_text("\n".join(lines).lstrip() + "\n", encoding="utf-8")
    stem.with_suffix(".json").write_text(json.dumps(rows), encoding="utf-8")


def make_sheets(data: Path, folder: Path) -> None:
    sources = [(item_readings.spread(source(data)), share) for source, share in SHARES]
    for sheet in range(SHEETS):
        readings = [reading for pool, share in sources for reading in pool[sheet * share : (sheet + 1) * share]]
        write_sheet(readings, folder / f"{sheet:03}")


def parse_item(line: str, reading: dict[str, Any]) -> dict[str, Any]:
    fields = [field.strip() for field in line.split("|")]
    if len(fields) != 7 or not all(fields):
        raise ValueError("an item has seven fields")
    number, asks, key, question, *wrong = fields
    if asks not in ASKS:
        raise ValueError(f"the second field is one of {', '.join(ASKS)}")
    if not 1 <= int(number) <= len(reading["sentences"]):
        raise ValueError("there is no such sentence")
    start, end = reading["sentences"][int(number) - 1]
    pattern = r"\s+".join(map(re.escape, key.split()))
    whole_key = re.compile(rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE)
    if not (found := whole_key.search(reading["text"], start, end)):
        raise ValueError("the key is not in that sentence word for word")
    if len(key.split()) > MAX_KEY_WORDS or whole_key.search(question):
        raise ValueError("the key is too long, or the question holds it")
    if len({option.lower() for option in [key, *wrong]}) < 4:
        raise ValueError("two options are the same")
    return {"sentence": int(number) - 1, "key": found.span(), "asks": asks, "question": question, "wrong": wrong}


def parse_line(line: str, reading: dict[str, Any]) -> None:
    if grade := re.fullmatch(r"([02]):([\d ]*)", line):
        places = [int(number) - 1 for number in grade[2].split()]
        if not all(0 <= place < len(reading["worth"]) for place in places):
            raise ValueError("there is no such sentence")
        for place in places:
            reading["worth"][place] = int(grade[1])
        reading["grades"].add(grade[1])
    else:
        reading["items"].append(parse_item(line, reading))


def store(labels: Path) -> list[str]:
    """Stores the labels of one sheet, and returns its faults. A faulty line is left out."""
    rows = json.loads(labels.with_suffix(".json").read_text(encoding="utf-8"))
    readings = [{**row, "worth": [1] * len(row["sentences"]), "grades": set(), "items": []} for row in rows]
    faults, reading = [], readings[0]
    for line in filter(None, map(str.strip, labels.read_text(encoding="utf-8").splitlines())):
        try:
            if line.startswith("#"):
                reading = readings[int(line.split()[1]) - 1]
            else:
                parse_line(line, reading)
        except (ValueError, IndexError) as fault:
            faults.append(f"{fault}: {line}")
    kept = []
    for number, reading in enumerate(readings, 1):
        if len(reading["grades"]) < 2:
            faults.append(f"reading {number} lacks its line `2:` or `0:`")
            continue
        # The public sets' text stays out of the repository.
        text = ("title", "text") if reading["id"].startswith("written/") else ()
        kept.append({field: reading[field] for field in ("id", "sha256", *text, "sentences", "worth", "items")})
    item_readings.write_json_lines(STORE / f"{labels.stem}.jsonl.gz", kept)
    print(f"{labels.stem}: {len(kept)} readings, {sum(len(row['items']) for row in kept)} items")
    return faults


def store_alone(labels: Path) -> None:
    """Stores which sentences of a sheet stand alone. Each line is a reading's number, a colon and their numbers."""
    lines = dict(line.split(":") for line in labels.read_text(encoding="utf-8").splitlines() if line.strip())
    rows = item_readings.json_lines(STORE / f"{labels.stem}.jsonl.gz")
    for number, row in enumerate(rows, 1):
        row["alone"] = sorted({int(word) - 1 for word in lines[str(number)].split()})
        if not all(0 <= place < len(row["sentences"]) for place in row["alone"]):
            sys.exit(f"{labels}: reading {number} has no such sentence")
    item_readings.write_json_lines(STORE / f"{labels.stem}.jsonl.gz", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    sheets = commands.add_parser("sheets", help="make the sheets of the public readings")
    sheets.add_argument("data", type=Path, help="a folder with squad/, fairytaleqa/ and oanc-mcq/")
    sheets.add_argument("out", type=Path)
    commands.add_parser("sheet", help="make a sheet of written readings").add_argument("readings", type=Path)
    commands.add_parser("store", help="check and store labels").add_argument("labels", type=Path, nargs="+")
    commands.add_parser("alone", help="store which sentences stand alone").add_argument("labels", type=Path, nargs="+")
    arguments = parser.parse_args()
    if arguments.command == "sheets":
        arguments.out.mkdir(parents=True, exist_ok=True)
        make_sheets(arguments.data, arguments.out)
    elif arguments.command == "sheet":
        write_sheet(item_readings.written(arguments.readings), arguments.readings)
    elif arguments.command == "alone":
        for labels in arguments.labels:
            store_alone(labels)
    elif faults := [fault for labels in arguments.labels for fault in store(labels)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
