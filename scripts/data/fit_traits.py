"""Fit a logistic regression over named features, and write it as one of the tables in src/author."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

MIN_USES = 15
PENALTY = 8.0
STEPS = 400
# A smaller weight changes no choice.
MIN_WEIGHT = 0.03

# Each trait's weight, and as `usual` the log-odds that they add to.
Table = dict[str, float]


def area_under_curve(scores: Any, is_good: Any) -> float:  # noqa: ANN401
    ranks = scores.argsort().argsort()
    return float((ranks[is_good].mean() - (is_good.sum() - 1) / 2) / (~is_good).sum())


def fit(rows: list[tuple[bool, list[str]]], held_out: list[bool], prior: Table | None = None) -> Table:
    """Where the rows say little of a trait, it keeps its `prior` weight."""
    prior = prior or {}
    uses = Counter(name for _, features in rows for name in features)
    names = sorted({name for name, count in uses.items() if count >= MIN_USES} | prior.keys() - {"usual"})
    ids = {name: number for number, name in enumerate(names)}
    pairs = [(row, ids[name]) for row, (_, features) in enumerate(rows) for name in features if name in ids]
    row_of, trait_of = np.array(pairs).T
    is_good, is_held = np.array([is_good for is_good, _ in rows]), np.array(held_out)

    start = np.array([prior.get(name, 0.0) for name in names])
    weights, squares = start.copy(), np.full(len(names), 1e-8)
    usual = prior.get("usual", float(np.log(is_good.mean() / (1 - is_good.mean()))))
    for _ in range(STEPS):
        scores = np.bincount(row_of, weights[trait_of], len(rows))
        errors = (1 / (1 + np.exp(-usual - scores)) - is_good) * ~is_held
        gradient = np.bincount(trait_of, errors[row_of], len(names)) + PENALTY * (weights - start)
        squares += gradient**2
        weights -= 0.2 * gradient / np.sqrt(squares)
    area = area_under_curve(scores[is_held], is_good[is_held])
    print(f"{len(rows)} rows, {is_good.mean():.1%} good. Area under the curve on those held out: {area:.3f}")
    return {"usual": usual} | {name: it for name, it in zip(names, weights, strict=True) if abs(it) >= MIN_WEIGHT}


def read_table(path: Path) -> Table:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {name: float(weight) for name, weight in rows}


def write_table(table: Table, path: Path) -> None:
    path.write_text("".join(f"{name}\t{weight:.2f}\n" for name, weight in table.items()), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, nargs="+", help="what `probe phrases` printed")
    parser.add_argument("--out", type=Path, default=Path("src/author/facts/interest.tsv"))
    arguments = parser.parse_args()
    rows = [row for path in arguments.rows for row in json.loads(path.read_text(encoding="utf-8"))]
    write_table(fit(rows, [10 * number // len(rows) == 4 for number in range(len(rows))]), arguments.out)


if __name__ == "__main__":
    main()
