"""Make sheets of generated questions for a model to judge, and store its verdicts by reading and offset."""

import argparse
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

from item_readings import json_lines, write_json_lines

STORE = Path(__file__).parent / "rounds"
WORDINGS_PER_FACT = 3
OPTIONS_PER_FACT = 7
# Each group of letters on a line, and the letters that it may have.
GROUPS = {"questions": "gckeu", "options": "rip", "statements": "gcku"}

# A generated text, in which each run of words from the reading is its start and end there.
Quoted = list[str | list[int]]


def quote(phrase: str, text: str) -> Quoted:
    """Keeps the public sets' text out of the repository."""
    words, parts = re.findall(r"\w+|\W", phrase), Quoted()
    while words:
        length = next((n for n in range(len(words), 2, -1) if "".join(words[:n]) in text), 1)
        run, words = "".join(words[:length]), words[length:]
        if length > 1:
            parts.append([text.index(run), text.index(run) + len(run)])
        elif parts and isinstance(parts[-1], str):
            parts[-1] += run
        else:
            parts.append(run)
    return parts


def unquote(parts: Quoted, text: str) -> str:
    return "".join(part if isinstance(part, str) else text[part[0] : part[1]] for part in parts)


def shown(fact: dict[str, Any], chance: random.Random, has_statements: bool) -> dict[str, Any]:
    """Picks a fact's best wordings and options, and others at random, which teach what is bad."""

    def some(texts: list[str], count: int) -> list[str]:
        best, rest = texts[: count * 2 // 3], texts[count * 2 // 3 :]
        kept = best + chance.sample(rest, min(count - len(best), len(rest)))
        return chance.sample(kept, len(kept))

    gap, *claims = fact["statements"]
    statements = [f"FILL-IN: {gap['question']}", *(f"CLAIM ({it['answer']}): {it['question']}" for it in claims[:1])]
    return {
        "key": fact["key"],
        "questions": some([wording["text"] for wording in fact["wordings"]], WORDINGS_PER_FACT),
        "options": some([option["text"] for option in fact["options"]], OPTIONS_PER_FACT),
        "statements": statements if has_statements else [],
    }


def write_sheet(readings: list[dict[str, Any]], stem: Path, has_statements: bool) -> None:
    """Each reading has an `id`, a `title`, a `text` and its `facts`."""
    chance, lines, rows = random.Random(0), [], list[Any]()
    for reading in readings:
        text = reading["text"]
        lines.append(f"\n======== {reading['title']}\n{text}\n--------")
        for fact in (shown(fact, chance, has_statements) for fact in reading["facts"]):
            rows.append({"id": reading["id"], "text": text, **fact})
            start, end = fact["key"]
            around = f"…{text[max(start - 25, 0) : start]}[]{text[end : end + 15]}…"
            lines.append(" ".join(f"{len(rows)}. KEY: {text[start:end]} ({around})".split()))
            lines += [f" {letter}) {question}" for letter, question in zip("abcdef", fact["questions"], strict=False)]
            if options := fact["options"]:
                lines.append(f" {len(options)} OPTIONS: {' | '.join(options)}")
            lines += [f" {statement}" for statement in fact["statements"]]
    stem.with_suffix(".sheet").write_text("\n".join(lines).lstrip() + "\n", encoding="utf-8")
    stem.with_suffix(".json").write_text(json.dumps(rows), encoding="utf-8")


def parse_line(line: str, facts: list[Any]) -> dict[str, Any]:
    number, worth, *groups = line.split()
    fact = facts[int(number) - 1]
    row = {"id": fact["id"], "key": fact["key"], "worth": ("0", "1", "2").index(worth)}
    for (name, allowed), letters in zip(GROUPS.items(), groups, strict=True):
        if letters == "-" and (name == "options" or not fact[name]):
            continue
        if len(letters) != len(fact[name]) or not set(letters) <= set(allowed):
            raise ValueError(f"it needs {len(fact[name])} letters of `{allowed}` for its {name}")
        row[name] = [[letter, *quote(it, fact["text"])] for letter, it in zip(letters, fact[name], strict=True)]
    return row


def store(labels: Path) -> list[str]:
    """Stores the verdicts of one sheet, and returns its faults. A faulty line is left out."""
    facts = json.loads(labels.with_suffix(".json").read_text(encoding="utf-8"))
    rows, faults = [], []
    for line in filter(str.strip, labels.read_text(encoding="utf-8").splitlines()):
        try:
            rows.append(parse_line(line, facts))
        except (ValueError, IndexError) as fault:
            faults.append(f"{labels.stem}: `{line}`: {fault}")
    write_json_lines(STORE / f"{labels.stem}.jsonl.gz", rows)
    print(f"{labels.stem}: {len(rows)} of {len(facts)} facts")
    return faults


def stored(texts: dict[str, str]) -> dict[str, list[Any]]:
    """The judged facts of each reading in `texts`. Each group of a fact maps a generated text to its letter."""
    facts: dict[str, list[Any]] = {name: [] for name in texts}
    for fact in (fact for path in sorted(STORE.glob("*.jsonl.gz")) for fact in json_lines(path)):
        for name in GROUPS:
            fact[name] = {unquote(parts, texts[fact["id"]]): letter for letter, *parts in fact.get(name, [])}
        facts[fact["id"]].append(fact)
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="+", help="files to check and store, each beside its sheet")
    if faults := [fault for labels in parser.parse_args().labels for fault in store(labels)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
