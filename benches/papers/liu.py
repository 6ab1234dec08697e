"""Liu et al.'s Tables 1, 3 and 4: SiriQG's two stages on three sets, and what it loses without each of its parts."""

import argparse
from pathlib import Path

from papers.lab import Data, Lab
from papers.tables import beside, budget, gain, table

SCORES = {"bleu1": "BLEU-1", "bleu2": "BLEU-2", "bleu3": "BLEU-3", "bleu4": "BLEU-4", "rouge_l": "ROUGE-L"}
PUBLISHED = {
    "split-1": {"bleu1": 47.68, "bleu2": 32.51, "bleu3": 24.39, "bleu4": 19.30, "rouge_l": 47.52},
    "split-2": {"bleu1": 48.10, "bleu2": 32.80, "bleu3": 24.81, "bleu4": 20.04, "rouge_l": 47.67},
    "marco": {"bleu4": 20.11, "rouge_l": 48.90},
}
ABLATED_PART = "split-2"
# What is removed, the settings of each stage, and the BLEU-4 of Table 4.
ABLATIONS = (
    ("syntax attention", "model.syntax_mask = false", "", 14.18),
    ("the reward", "", "training.reward_share = 0.0", 17.99),
    ("cross-entropy in stage 2", "", "training.reward_share = 1.0", 18.31),
)
# As in the paper, the decoder reads the fused states. A BiLSTM beside them would do their work, and hide their loss.
DESIGN = "model.modelling_layer = false\n"


def train_judge(lab: Lab, arguments: argparse.Namespace) -> Path:
    preset = "tiny" if arguments.preset == "tiny" else "shipped"
    return lab.train("judge", "paraphrase", "--train", arguments.quora, "--preset", preset, "--epochs", 1)


def run(lab: Lab, part: str, data: Data, judge: Path, arguments: argparse.Namespace) -> str:
    first_data, first_rows = lab.some_rows(data.train, arguments.rows)
    second_data, second_rows = lab.some_rows(first_data, arguments.second_rows)
    common = ["siriqg", "--dev", data.dev, "--preset", arguments.preset]
    starting = [*(["--vectors", arguments.vectors] if arguments.vectors else []), "--epochs", arguments.epochs]
    starting += ["--encoder", arguments.encoder] if arguments.encoder else []

    def first_stage(name: str, config: str) -> Path:
        return lab.train(f"{name}-stage-1", *common, "--train", first_data, *starting, config=DESIGN + config)

    def second_stage(name: str, first: Path, config: str) -> Path:
        return lab.train(name, *common, "--train", second_data, "--from", first, "--reward", judge, config=config)

    first = first_stage("whole", "")
    whole = second_stage("whole", first, "")
    whole_scores = lab.score(whole, data)

    def row(title: str, model: Path, published: dict[str, float]) -> list[str]:
        scores = whole_scores if model == whole else lab.score(model, data, whole)
        their_loss = published["bleu4"] - PUBLISHED[part]["bleu4"] if published else None
        return [title, *(beside(scores, key, published.get(key)) for key in SCORES), gain(scores, "bleu4", their_loss)]

    rows = [row("SiriQG", whole, PUBLISHED[part]), row("Without stage 2", first, {})]
    for removed, first_config, second_config, bleu in ABLATIONS if part == ABLATED_PART else ():
        name = "without-" + removed.replace(" ", "-")
        model = second_stage(name, first_stage(name, first_config) if first_config else first, second_config)
        rows.append(row(f"Without {removed}", model, {"bleu4": bleu}))
    title = {"split-1": "Table 1", "split-2": "Tables 1 and 4", "marco": "Table 3"}[part]
    return (
        f"Stage 1 had {budget(arguments.epochs, first_rows)} at `--preset {arguments.preset}`, and stage 2 "
        f"{budget(1, second_rows)}. Each is scored on {whole_scores['rows']:,} rows.\n\n"
        + table([title, *SCORES.values(), "BLEU-4 less SiriQG's"], rows)
    )
