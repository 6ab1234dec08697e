"""Fit the tables and the scores of src/author to the model-labelled items and verdicts.

The three sparse tables learn from the readings that the checker learns from. The scores, which weigh the tables against
the checker, learn from the readings that are held out of both.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import checker_data
import verdict_rounds
from candidates import Probe
from item_readings import json_lines
from regression import Weights, area_under_curve, dense_logit, fit_dense, fit_sparse, sparse_logit, write_table

# Each table's file, by the feature that is its logit.
TABLES = {
    "interest": "facts/interest.tsv",
    "wording-prior": "wording/prior.tsv",
    "option-prior": "options/plausibility.tsv",
}
SCORES = ("askable", "fair", "wanted", "fill-in", "claim", "usable", "wanted-question", "distractor")
FROM_CHECKER = {
    *(
        "sentence-fair",
        "sentence-wanted",
        "stands-alone",
        "keys-in-sentence",
        "teacher-key-agreement",
        "is-checkers-key",
    ),
    *("sound", "clear", "key-fits", "answer-agreement", "question-fair", "question-wanted", "plausible", "also-right"),
}
# A fact is a teacher's key if the two share this much of the longer one.
SAME_KEY_SHARE = 0.7
FOLDS = 5


@dataclass
class Row:
    reading: int
    label: bool
    features: dict[str, float]
    # Each table's features, by the table.
    sparse: dict[str, list[str]]


def written_verdicts() -> list[Any]:
    """The readings of verdicts.jsonl.gz, with their verdicts as a round has them. They have no worths."""
    letters = {name: letter for letter, name in (checker_data.VERDICTS | checker_data.OPTION_VERDICTS).items()}
    readings: list[Any] = []
    for line in json_lines(checker_data.HERE / "verdicts.jsonl.gz"):
        if "text" in line:
            readings.append({"title": "", "text": line["text"], "items": [], "judged": {}})
            continue
        key = (line["answer_start"], line["answer_start"] + len(line["answer"]))
        fact = readings[-1]["judged"].setdefault(key, {"key": key, "questions": {}, "options": {}, "statements": {}})
        fact["questions"][line["question"]] = letters[line["verdict"]]
        fact["options"] |= {text: letters[verdict] for text, verdict in line.get("options", {}).items()}
    return [reading | {"judged": list(reading["judged"].values())} for reading in readings]


def wanted(facts: list[Any]) -> list[Any]:
    """Asks the probe for the judged wordings, led by the one that the options were judged beside."""
    merged: dict[tuple[int, ...], Any] = {}
    for fact in facts:
        questions = sorted(fact["questions"], key=lambda text: fact["questions"][text] != "u")
        merged[tuple(fact["key"])] = {"key": fact["key"], "questions": questions, "options": list(fact["options"])}
    return list(merged.values())


def is_teachers_key(key: list[int], reading: dict[str, Any]) -> bool:
    return any(
        min(key[1], end) - max(key[0], start) >= SAME_KEY_SHARE * max(key[1] - key[0], end - start)
        for start, end in (item["key"] for item in reading["items"])
    )


def add_rows(rows: dict[str, list[Row]], number: int, fact: dict[str, Any], judged: dict[str, Any]) -> None:
    """Adds a judged fact to the rows of each score that it has a label for."""

    def add(score: str, label: bool, part: dict[str, Any], table: str = "interest") -> None:
        sparse = {"interest": fact["sparse"], table: part["sparse"]}
        rows[score].append(Row(number, label, dict(part["features"]), sparse))

    add("askable", "u" in judged["questions"].values(), fact)
    if "worth" in judged:
        add("fair", judged["worth"] >= 1, fact)
        add("wanted", judged["worth"] == 2, fact)
    for text, letter in judged["statements"].items():
        add("fill-in" if text.startswith("FILL-IN") else "claim", letter == "u", fact)
    for wording in fact["wordings"]:
        is_usable = judged["questions"][wording["text"]] == "u"
        add("usable", is_usable, wording, "wording-prior")
        if is_usable and "worth" in judged:
            add("wanted-question", judged["worth"] == 2, wording, "wording-prior")
    for option in fact["options"]:
        add("distractor", judged["options"][option["text"]] == "p", option, "option-prior")


def gather(probe: Probe, readings: list[Any], checker: Path | None) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    found = probe.facts(readings, [wanted(reading["judged"]) for reading in readings], checker)
    for number, (reading, facts) in enumerate(zip(readings, found, strict=True)):
        judged = {tuple(fact["key"]): fact for fact in reading["judged"]}
        for fact in facts:
            if reading["items"]:
                rows["key"].append(Row(number, is_teachers_key(fact["key"], reading), {}, {"interest": fact["sparse"]}))
            if tuple(fact["key"]) in judged:
                add_rows(rows, number, fact, judged[tuple(fact["key"])])
    return rows


def cross_validated(rows: list[Row], names: list[str]) -> float:
    logits = [0.0] * len(rows)
    for fold in range(FOLDS):
        train = [row for row in rows if row.reading % FOLDS != fold]
        weights = fit_dense([row.features for row in train], [row.label for row in train], names)
        for at, row in enumerate(rows):
            if row.reading % FOLDS == fold:
                logits[at] = dense_logit(weights, row.features)
    return area_under_curve(logits, [row.label for row in rows])


def fit_score(score: str, rows: list[Row], tables: dict[str, Weights]) -> list[str]:
    """Returns the score's lines of weights.tsv, and prints what the checker and the tables add to it."""
    for row in rows:
        row.features |= {table: sparse_logit(tables[table], sparse) for table, sparse in row.sparse.items()}
    names = list(dict.fromkeys(name for row in rows for name in row.features))
    plain = [name for name in names if name not in FROM_CHECKER]
    areas = [cross_validated(rows, it) for it in (names, plain, [name for name in names if name not in TABLES])]
    share = sum(row.label for row in rows) / len(rows)
    print(f"| {score} | {len(rows)} | {share:.0%} |", " | ".join(f"{area:.2f}" for area in areas), "|")
    unchecked, checked = (fit_dense([r.features for r in rows], [r.label for r in rows], it) for it in (plain, names))
    return [f"{score}\t{name}\t{unchecked.get(name, 0):.3f}\t{weight:.3f}\n" for name, weight in checked.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with squad/, fairytaleqa/ and oanc-mcq/")
    parser.add_argument("--probe", type=Path, required=True, help="the built `probe` example")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for what the probe prints")
    parser.add_argument("--checker", type=Path, default=Path("www/models/checker"))
    parser.add_argument("--out", type=Path, default=Path("src/author"))
    arguments = parser.parse_args()

    probe, readings = Probe(arguments.probe, arguments.cache), checker_data.labelled_readings(arguments.data)
    judged = verdict_rounds.stored({reading["id"]: reading["text"] for reading in readings})
    readings = [reading | {"judged": judged[reading["id"]]} for reading in readings if judged[reading["id"]]]
    train = gather(probe, [it for it in readings if not it["is_held_out"]] + written_verdicts(), None)
    tables = {}
    for (table, file), score in zip(TABLES.items(), ("key", "usable", "distractor"), strict=True):
        tables[table] = fit_sparse([row.sparse[table] for row in train[score]], [row.label for row in train[score]])
        write_table(tables[table], arguments.out / file)

    held_out = gather(probe, [it for it in readings if it["is_held_out"]], arguments.checker)
    print("| Score | Rows | True | Area under the curve | Without the checker | Without the tables |")
    lines = [line for score in SCORES for line in fit_score(score, held_out[score], tables)]
    text = "".join(["score\tfeature\tunchecked\tchecked\n", *lines])
    (arguments.out / "scoring/weights.tsv").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
