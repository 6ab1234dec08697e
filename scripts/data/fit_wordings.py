"""Fit the tables of wordings and wrong options to verdicts, and print the weights that join in a checker's findings."""

import argparse
import gzip
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from fit_traits import Table, area_under_curve, fit, read_table, write_table

FACTS_PER_SENTENCE = 4
# As `train checker` holds texts out.
HELD_OUT_EVERY = 10
NEWTON_STEPS = 20


def read_verdicts(path: Path) -> list[tuple[str, list[Any]]]:
    texts: list[tuple[str, list[Any]]] = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in map(json.loads, lines):
            if "text" in line:
                texts.append((line["text"], []))
            else:
                texts[-1][1].append(line)
    return texts


def run_probe(probe: Path, *arguments: object, inputs: list[str]) -> Any:  # noqa: ANN401
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / str(number) for number in range(len(inputs))]
        for file, text in zip(files, inputs, strict=True):
            file.write_text(text, encoding="utf-8")
        return json.loads(subprocess.check_output([str(part) for part in (probe, *arguments, *files)]))


def with_traits(judged: list[Any], facts: list[Any]) -> list[Any]:
    """The judged questions that the generator still writes."""
    features = {
        (fact["answer_start"], fact["answer"], wording["question"].lower()): wording["features"]
        for fact in facts
        for wording in fact["wordings"]
    }
    found = [(row, features.get((row["answer_start"], row["answer"], row["question"].lower()))) for row in judged]
    return [row | {"features": features} for row, features in found if features]


def options_of(judged: list[Any], facts: list[Any]) -> list[tuple[bool, list[str]]]:
    """The judged options that are still offered."""
    verdicts = {(row["answer_start"], row["answer"]): row["options"] for row in judged if "options" in row}
    return [
        (verdict == "plausible", option["features"])
        for fact in facts
        for option in fact["options"]
        if (verdict := verdicts.get((fact["answer_start"], fact["answer"]), {}).get(option["text"]))
    ]


def log_odds(chances: Any) -> Any:  # noqa: ANN401
    chances = np.clip(chances, 1e-3, 1 - 1e-3)
    return np.log(chances / (1 - chances))


def print_checked_weights(rows: list[Any], findings: list[Any], table: Table) -> None:
    promise = np.array([sum(table.get(name, 0) for name in ["usual", *row["features"]]) for row in rows])
    verdict = log_odds([found["sound"] * found["useful"] for [found] in findings])
    agreement = np.log([max(found["agreement"], 0.01) for [found] in findings])
    measures = np.stack([np.ones(len(rows)), promise, verdict, agreement], axis=1)
    is_usable, weights = np.array([row["verdict"] == "usable" for row in rows]), np.zeros(4)
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-measures @ weights))
        weights += np.linalg.solve(
            measures.T * (chances * (1 - chances)) @ measures, measures.T @ (is_usable - chances)
        )
    print(f"CHECKED_WEIGHTS = {weights.round(2).tolist()}, from {len(rows)} held-out verdicts")
    for name, scores in [("promise", promise), ("verdict", verdict), ("agreement", agreement), ("all", chances)]:
        print(f"Area under the curve of {name}: {area_under_curve(scores, is_usable):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path, help="gzipped")
    parser.add_argument("--probe", type=Path, required=True, help="the built `probe` example")
    parser.add_argument("--wordings", type=Path, required=True, help="where the generator's wordings are cached")
    parser.add_argument("--checker", type=Path)
    parser.add_argument("--out", type=Path, default=Path("src/author"))
    arguments = parser.parse_args()

    texts = read_verdicts(arguments.verdicts)
    if not arguments.wordings.exists():
        written = run_probe(arguments.probe, "wordings", FACTS_PER_SENTENCE, inputs=[text for text, _ in texts])
        arguments.wordings.write_text(json.dumps(written), encoding="utf-8")
    written = json.loads(arguments.wordings.read_text(encoding="utf-8"))
    rows = [
        row | {"text": text, "is_held_out": number % HELD_OUT_EVERY == 0}
        for number, ((text, judged), facts) in enumerate(zip(texts, written, strict=True))
        for row in with_traits(judged, facts)
    ]
    table = fit([(row["verdict"] == "usable", row["features"]) for row in rows], [row["is_held_out"] for row in rows])
    write_table(table, arguments.out / "wording/promise.tsv")
    options = [
        (option, number % HELD_OUT_EVERY == 0)
        for number, ((_, judged), facts) in enumerate(zip(texts, written, strict=True))
        for option in options_of(judged, facts)
    ]
    # Options that the table already rules out are not offered, so only it remembers their verdicts.
    path = arguments.out / "options/plausibility.tsv"
    write_table(fit([option for option, _ in options], [is_held for _, is_held in options], read_table(path)), path)
    if arguments.checker:
        held = [row for row in rows if row["is_held_out"]]
        groups = json.dumps([row | {"questions": [row["question"]]} for row in held])
        print_checked_weights(held, run_probe(arguments.probe, "findings", arguments.checker, inputs=[groups]), table)


if __name__ == "__main__":
    main()
