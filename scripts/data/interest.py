"""Fit src/author/facts/interest.tsv: which phrases people ask about, as a logistic regression over their traits."""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

MIN_USES = 40
PENALTY = 8.0
STEPS = 400
# A smaller weight changes no choice.
MIN_WEIGHT = 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phrases", type=Path, nargs="+", help="what `probe phrases` printed")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()

    rows = [row for path in arguments.phrases for row in json.loads(path.read_text(encoding="utf-8"))]
    uses = Counter(name for _, traits in rows for name in traits)
    names = sorted(name for name, count in uses.items() if count >= MIN_USES)
    ids = {name: number for number, name in enumerate(names)}
    pairs = [(row, ids[name]) for row, (_, traits) in enumerate(rows) for name in traits if name in ids]
    row_of, trait_of = np.array(pairs).T
    chosen = np.array([is_chosen for is_chosen, _ in rows], dtype=float)
    is_taught = np.arange(len(rows)) < 0.9 * len(rows)
    is_taught = np.roll(is_taught, len(rows) // 2)

    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-8)
    usual = np.log(chosen.mean() / (1 - chosen.mean()))
    for _ in range(STEPS):
        scores = np.bincount(row_of, weights[trait_of], len(rows))
        errors = (1 / (1 + np.exp(-usual - scores)) - chosen) * is_taught
        gradient = np.bincount(trait_of, errors[row_of], len(names)) + PENALTY * weights
        squares += gradient**2
        weights -= 0.2 * gradient / np.sqrt(squares)

    ranks, held = scores[~is_taught].argsort().argsort(), chosen[~is_taught] == 1
    area = (ranks[held].mean() - (held.sum() - 1) / 2) / (~held).sum()
    print(f"{len(rows)} phrases, {chosen.mean():.1%} chosen. Area under the curve on a held-out tenth: {area:.3f}")
    kept = [f"{name}\t{weight:.2f}\n" for name, weight in zip(names, weights, strict=True) if abs(weight) >= MIN_WEIGHT]
    arguments.out.write_text("".join(kept), encoding="utf-8")


if __name__ == "__main__":
    main()
