"""The two kinds of logistic regression that src/author uses."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

MIN_USES = 20
SPARSE_PENALTY = 10.0
SPARSE_STEPS = 400
# A smaller weight changes no choice.
MIN_WEIGHT = 0.03
DENSE_PENALTY = 3.0
NEWTON_STEPS = 15

# Each feature's weight. That of `intercept` is always added.
Weights = dict[str, float]


def sigmoid(logits: Any) -> Any:  # noqa: ANN401
    return 1 / (1 + np.exp(-logits))


def area_under_curve(scores: list[float], labels: list[bool]) -> float:
    ranks, is_good = np.array(scores).argsort().argsort(), np.array(labels)
    return float((ranks[is_good].mean() - (is_good.sum() - 1) / 2) / (~is_good).sum())


def fit_sparse(rows: list[list[str]], labels: list[bool]) -> Weights:
    """Fits features that are present or absent, by Adagrad."""
    uses = Counter(name for row in rows for name in row)
    names = sorted(name for name, count in uses.items() if count >= MIN_USES)
    ids = {name: number for number, name in enumerate(names)}
    row_of, feature_of = np.array([(at, ids[name]) for at, row in enumerate(rows) for name in row if name in ids]).T
    is_good = np.array(labels)
    intercept = float(np.log(is_good.mean() / (1 - is_good.mean())))
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-8)
    for _ in range(SPARSE_STEPS):
        errors = sigmoid(intercept + np.bincount(row_of, weights[feature_of], len(rows))) - is_good
        gradient = np.bincount(feature_of, errors[row_of], len(names)) + SPARSE_PENALTY * weights
        squares += gradient**2
        weights -= 0.2 * gradient / np.sqrt(squares)
    kept = {name: round(float(it), 2) for name, it in zip(names, weights, strict=True) if abs(it) >= MIN_WEIGHT}
    return {"intercept": round(intercept, 2)} | kept


def sparse_logit(weights: Weights, row: list[str]) -> float:
    return weights["intercept"] + sum(weights.get(name, 0) for name in row)


def fit_dense(rows: list[dict[str, float]], labels: list[bool], names: list[str]) -> Weights:
    """Fits the named numbers, by Newton's method."""
    values = np.array([[1.0, *(row.get(name, 0.0) for name in names)] for row in rows])
    penalty = np.diag([0.0] + [DENSE_PENALTY] * len(names))
    weights = np.zeros(len(names) + 1)
    for _ in range(NEWTON_STEPS):
        predicted = sigmoid(values @ weights)
        hessian = values.T * (predicted * (1 - predicted)) @ values + penalty
        weights += np.linalg.solve(hessian, values.T @ (np.array(labels) - predicted) - penalty @ weights)
    return dict(zip(["intercept", *names], weights.tolist(), strict=True))


def dense_logit(weights: Weights, row: dict[str, float]) -> float:
    return weights["intercept"] + sum(weights.get(name, 0) * value for name, value in row.items())


def write_table(weights: Weights, path: Path) -> None:
    path.write_text("".join(f"{name}\t{weight:.2f}\n" for name, weight in weights.items()), encoding="utf-8")
