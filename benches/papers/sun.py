"""Sun et al.'s Tables 3, 4 and 6: five variants of the hybrid."""

import argparse

from papers.lab import Data, Json, Lab
from papers.tables import beside, budget, gain, table

VARIANTS = ("pointer-generator", "feature-enriched", "answer-focused", "position-aware", "hybrid")
BASELINE = "feature-enriched"
BLEUS = ("bleu1", "bleu2", "bleu3", "bleu4")
# In the order of the variants.
PUBLISHED_BLEUS = {
    "squad": (
        (32.32, 18.04, 12.06, 8.60),
        (40.49, 26.11, 18.94, 14.34),
        (42.10, 27.52, 20.14, 15.36),
        (42.16, 27.37, 20.00, 15.23),
        (43.02, 28.14, 20.51, 15.64),
    ),
    "marco": (
        (42.40, 29.37, 20.71, 15.16),
        (44.45, 31.85, 23.32, 17.90),
        (46.59, 33.46, 24.57, 18.73),
        (47.16, 34.20, 24.40, 18.19),
        (48.24, 35.95, 25.79, 19.45),
    ),
}
# On SQuAD alone.
PUBLISHED_OTHERS = {
    "sqwr": {"pointer-generator": 53.17, BASELINE: 71.58, "answer-focused": 73.91},
    "oov_precision": {BASELINE: 21.22, "position-aware": 22.79},
    "oov_recall": {BASELINE: 18.87, "position-aware": 20.62},
}


def run(lab: Lab, part: str, data: Data, arguments: argparse.Namespace) -> str:
    train, rows = lab.some_rows(data.train, arguments.rows)
    flags = ["--train", train, "--dev", data.dev, "--preset", arguments.preset, "--epochs", arguments.epochs]
    flags += ["--vectors", arguments.vectors] if arguments.vectors else []
    runs = {name: lab.train(name, "hybrid", *flags, "--variant", name) for name in VARIANTS}
    scores = {name: lab.score(run, data, None if name == BASELINE else runs[BASELINE]) for name, run in runs.items()}
    return (
        f"Each variant had {budget(arguments.epochs, rows)} at `--preset {arguments.preset}`, and is scored on "
        f"{scores[BASELINE]['rows']:,} rows. A gain is on `{BASELINE}`.\n\n"
        f"{bleu_table(part, scores)}\n{other_table(part, scores)}"
    )


def bleu_table(part: str, scores: dict[str, Json]) -> str:
    published = dict(zip(VARIANTS, PUBLISHED_BLEUS[part], strict=True))
    rows = [
        [
            f"`{name}`",
            *(beside(scores[name], key, value) for key, value in zip(BLEUS, published[name], strict=True)),
            gain(scores[name], "bleu4", published[name][-1] - published[BASELINE][-1]),
        ]
        for name in VARIANTS
    ]
    return table(["Table 3", "BLEU-1", "BLEU-2", "BLEU-3", "BLEU-4", "Its gain"], rows)


def other_table(part: str, scores: dict[str, Json]) -> str:
    def cells(name: str, key: str) -> list[str]:
        published = PUBLISHED_OTHERS[key] if part == "squad" else {}
        their_gain = published[name] - published[BASELINE] if name in published else None
        return [beside(scores[name], key, published.get(name)), gain(scores[name], key, their_gain)]

    rows = [[f"`{name}`", *(cell for key in PUBLISHED_OTHERS for cell in cells(name, key))] for name in VARIANTS]
    return table(["Tables 4 and 6", "SQWR", "Its gain", "OOV precision", "Its gain", "OOV recall", "Its gain"], rows)
