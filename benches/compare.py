"""Runs Askwright and its peers one after the other on the same threads, and prints a table of ratios."""

import argparse
import gzip
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import bert
import ours
import peers
import torch
import twin_search
from safetensors.torch import load_file
from twin import Twin, in_torch_layout, pad

MODEL, CUDA = Path("www/models/hybrid"), "cuda"
ORACLE_ROWS, SEARCH_ROWS, T5_ROWS, ALL_ROWS = 32, 1000, 128, 10**9
READING_WORDS, QUESTIONS = 1500, 20
LONG_READING_WORDS, MANY_QUESTIONS = 6000, 100
CHECKED_QUESTIONS, T5_QUESTIONS = 15, 60
TUNING_EXAMPLES, ENCODER_ROWS = 50, 512
# What is measured, our figure, the other figure, and how they compare.
Line = tuple[str, str, str, str]


def versus(title: str, our_rate: float, their_rate: float, who: str) -> Line:
    return title, f"{our_rate:.1f}", f"{their_rate:.1f} ({who})", f"{our_rate / their_rate:.2f}×"


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.train, self.dev, self.threads = arguments.train, arguments.dev, arguments.threads
        self.seconds, self.rounds, self.scratch = arguments.seconds, arguments.rounds, scratch

    def rows(self, data: Path, most: int) -> list[peers.Row]:
        return list(ours.probe("rows", data, most, threads=self.threads))

    def in_turns(self, *measures: Callable[[], float]) -> list[float]:
        """Each measure's median. They take turns, so that a busy spell of the machine meets them all."""
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [statistics.median(figures) for figures in zip(*rounds, strict=True)]

    @cached_property
    def paragraphs(self) -> list[Any]:
        with (gzip.open if self.dev.suffix == ".gz" else open)(self.dev, "rb") as file:
            return [paragraph for article in json.load(file)["data"] for paragraph in article["paragraphs"]]

    def reading(self, words: int) -> Path:
        """The first passages of the dev file, to this length."""
        passages, path = iter(self.paragraphs), self.scratch / f"reading-{words}.txt"
        text = ""
        while len(text.split()) < words:
            text += next(passages)["context"] + "\n\n"
        path.write_text(text, encoding="utf-8")
        return path

    def oracle(self) -> Iterator[Line]:
        twin, file = Twin(MODEL), self.scratch / "gradients.safetensors"
        found = torch.tensor(ours.probe("gradients", self.dev, ORACLE_ROWS, file, threads=self.threads))
        expected = twin.log_likelihood(pad(peers.as_tensors(self.rows(self.dev, ORACLE_ROWS))))
        torch.autograd.backward(expected.sum())
        gap = (found - expected.detach().flatten()).abs().max().item()
        gradients = in_torch_layout(load_file(file))
        error = max((gradients[name].dist(leaf.grad) / leaf.grad.norm()).item() for name, leaf in twin.weights.items())
        yield "Largest gap to the twin in a word's log-probability", f"{gap:.1e}", "", ""
        yield "Largest relative gap to the twin in a weight's gradient", f"{error:.1e}", "", ""
        if not (gap < 0.01 and error < 0.01):
            sys.exit("Askwright and its twin disagree.")

    def training(self) -> Iterator[Line]:
        peaks = peers.sgemm_rates() | {"Askwright": ours.probe("sgemm", threads=self.threads)}
        data = ("--train", self.train, "--dev", self.dev, "--cache", self.scratch)
        rows, memories = self.rows(self.train, ALL_ROWS), []

        def our_rate(*settings: str) -> float:
            rate, memory = ours.train(*data, *settings, seconds=self.seconds, threads=self.threads)
            memories.append(memory)
            return rate

        baseline, theirs, shipped = self.in_turns(
            lambda: our_rate("--preset", "baseline"),
            lambda: peers.training_rate(Twin(MODEL), rows, self.seconds),
            lambda: our_rate("--from", "hybrid"),
        )
        lengths = (statistics.mean(len(row["ids"][side]) for row in rows) for side in ("words", "next"))
        # A multiply-add is two operations, and the backward pass has two products for each of the forward one.
        gigaflop, peak = 6e-9 * Twin(MODEL).multiply_adds(*lengths), max(peaks.values())
        others = ", ".join(f"{rate:.0f} ({name})" for name, rate in peaks.items() if name != "Askwright")
        yield "sgemm peak, GFLOPS", f"{peaks['Askwright']:.0f}", others, ""
        yield versus("Training at `--preset baseline`, examples/s", baseline, theirs, "twin")
        yield (
            "Its share of the best sgemm peak",
            f"{baseline * gigaflop / peak:.0%}",
            f"{theirs * gigaflop / peak:.0%} (twin)",
            "",
        )
        yield versus("Training `--from hybrid` by the shipped recipe, examples/s", shipped, theirs, "twin")
        yield "Peak memory in training, tagging included, MB", f"{max(memories):.0f}", "", ""

    def encoder(self) -> Iterator[Line]:
        def probe() -> Any:  # noqa: ANN401
            return ours.probe("encoder", bert.NAME, self.dev, ENCODER_ROWS, threads=self.threads)

        found = probe()
        peer, rows = bert.Peer(found["texts"]), len(found["texts"])
        gap = peer.largest_gap(found["states"], found["shown"])
        yield "Rows with the pieces that transformers gives", f"{peer.count_same_ids(found['ids'])} of {rows}", "", ""
        yield "Largest gap to transformers in MiniLM's states", f"{gap:.1e}", "", ""
        if not gap < 1e-4:
            sys.exit("Askwright's BERT and that of transformers disagree.")
        seconds = self.in_turns(lambda: probe()["seconds"], peer.seconds)
        yield versus("MiniLM forward and backward, rows/s", rows / seconds[0], rows / seconds[1], "transformers")

    def search(self, on_gpu: bool = False) -> Iterator[Line]:
        twin, rows = Twin(MODEL, CUDA if on_gpu else "cpu"), peers.as_tensors(self.rows(self.dev, SEARCH_ROWS))
        questions: dict[str, list[list[int]]] = {}

        def our_seconds() -> float:
            result = ours.probe("search", self.dev, SEARCH_ROWS, *["--gpu"] * on_gpu, threads=self.threads)
            questions["ours"] = result["questions"]
            return float(result["seconds"])

        seconds = self.in_turns(
            our_seconds, lambda: peers.seconds_of(lambda: questions.update(twin=twin_search.write(twin, rows)))
        )
        same = sum(one == other for one, other in zip(questions["ours"], questions["twin"], strict=True))
        yield versus(
            f"Beam search{' on the GPU' * on_gpu}, questions/s", len(rows) / seconds[0], len(rows) / seconds[1], "twin"
        )
        yield "Questions that are the twin's, word for word", f"{same} of {len(rows)}", "", ""

    def gpu(self) -> Iterator[Line]:
        if not torch.cuda.is_available():
            yield "On a GPU", "Not measured: PyTorch finds no CUDA device", "", ""
            return
        yield from self.search(on_gpu=True)
        data = ("--train", self.train, "--dev", self.dev, "--cache", self.scratch, "--preset", "baseline")
        rows = self.rows(self.train, ALL_ROWS)
        our, theirs = self.in_turns(
            lambda: ours.train(*data, seconds=self.seconds, threads=self.threads, device="gpu")[0],
            lambda: peers.training_rate(Twin(MODEL, CUDA), rows, self.seconds),
        )
        yield versus("Training at `--preset baseline` on the GPU, examples/s", our, theirs, "twin")
        yield versus("An epoch at that rate, seconds", len(rows) / our, len(rows) / theirs, "twin")

    def predict(self) -> Iterator[Line]:
        def our_rate() -> float:
            outcome = ours.askwright("predict", "--data", self.dev, threads=self.threads)
            return outcome.output.count("\n") / outcome.seconds

        rows = self.rows(self.dev, T5_ROWS)
        our, theirs = self.in_turns(our_rate, lambda: peers.t5_rate(rows))
        yield versus("`predict`, start-up and tagging included, questions/s", our, theirs, "FLAN-T5-small")

    def browser(self) -> Iterator[Line]:
        reading, memories = self.reading(READING_WORDS), []

        def tab_rate() -> float:
            result = json.loads(ours.run("node", "benches/browser.js", reading, QUESTIONS, threads=1).output)
            memories.append(result["peakMegabytes"])
            return QUESTIONS / float(result["seconds"])

        tab, native = self.in_turns(tab_rate, lambda: QUESTIONS / ours.probe("quiz", reading, QUESTIONS, threads=1))
        yield versus(f"A quiz of {QUESTIONS} in Chromium on the CPU, questions/s", tab, native, "native, one thread")
        if None not in memories:
            yield "Peak memory of the tab, MB", f"{max(memories):.0f}", "", ""

    def checked(self) -> Iterator[Line]:
        rows, runs = self.rows(self.dev, T5_QUESTIONS), []

        def tab_seconds(words: int) -> float:
            command = ("node", "benches/browser.js", self.reading(words), CHECKED_QUESTIONS)
            runs.append((words, json.loads(ours.run(*command, threads=1).output)))
            return float(runs[-1][1]["seconds"])

        def t5_seconds() -> float:
            torch.set_num_threads(1)
            rate = peers.t5_rate(rows)
            torch.set_num_threads(self.threads)
            return T5_QUESTIONS / rate

        long, short, theirs = self.in_turns(
            lambda: tab_seconds(LONG_READING_WORDS), lambda: tab_seconds(LONG_READING_WORDS // 10), t5_seconds
        )
        first = statistics.median(run["firstSeconds"] for words, run in runs if words == LONG_READING_WORDS)
        title = f"{CHECKED_QUESTIONS} checked questions on {LONG_READING_WORDS:,} words in Chromium, seconds"
        yield versus(title, long, theirs, f"{T5_QUESTIONS} by FLAN-T5-small, one thread")
        yield versus("The first of them, seconds", first, theirs, "the same")
        yield versus("All of them again, seconds", long, short, "a tenth of the words")
        if all(run["peakMegabytes"] for _, run in runs):
            yield "Peak memory of that tab, MB", f"{max(run['peakMegabytes'] for _, run in runs):.0f}", "", ""

    def tuning(self) -> Iterator[Line]:
        def in_style(paragraph: Any) -> dict[str, str]:  # noqa: ANN401
            row = paragraph["qas"][0]
            question = f"Think hard: {row['question']}"
            return {"text": paragraph["context"], "answer": row["answers"][0]["text"], "question": question}

        def seconds(*command: object) -> float:
            result = json.loads(ours.run("node", *command, threads=1).output)
            memories.append(result["peakMegabytes"])
            return float(result["seconds"])

        memories: list[float | None] = []
        examples, reading = self.scratch / "examples.json", self.reading(LONG_READING_WORDS)
        examples.write_text(json.dumps([in_style(paragraph) for paragraph in self.paragraphs[::10][:TUNING_EXAMPLES]]))
        training, asking = self.in_turns(
            lambda: seconds("benches/tuning.js", examples),
            lambda: 3 * seconds("benches/browser.js", reading, MANY_QUESTIONS),
        )
        title = f"Fine-tuning on {TUNING_EXAMPLES} examples in Chromium on the CPU, seconds"
        yield versus(title, training, asking, f"{3 * MANY_QUESTIONS} questions there")
        if None not in memories:
            yield "Peak memory of the tab while it fine-tunes, MB", f"{max(filter(None, memories)):.0f}", "", ""

    def smoothness(self) -> Iterator[Line]:
        command = ("node", "benches/smoothness.js", self.reading(LONG_READING_WORDS), MANY_QUESTIONS)
        slowest = json.loads(ours.run(*command, threads=1).output)
        setting = f"{LONG_READING_WORDS:,} words and {MANY_QUESTIONS} questions"
        yield f"Longest main-thread task with {setting}, ms", str(slowest["task"] or "under 50"), "", ""
        yield "Slowest keystroke there, to the next paint, ms", str(slowest["keystroke"] or "under 16"), "", ""

    def scaling(self) -> Iterator[Line]:
        def growth(title: str, small: tuple[object, ...], large: tuple[object, ...]) -> Line:
            once, tenfold = self.in_turns(
                lambda: ours.askwright(*small, threads=self.threads).seconds,
                lambda: ours.askwright(*large, threads=self.threads).seconds,
            )
            return title, f"{tenfold:.2f}", f"{once:.2f} (a tenth)", f"{tenfold / once:.2f}×"

        def quiz(times: int) -> tuple[object, ...]:
            return "generate", self.reading(times * READING_WORDS), "--count", times * QUESTIONS

        tenth = self.scratch / "tenth.json"
        tenth.write_text(json.dumps({"data": [{"paragraphs": self.paragraphs[::10]}]}))
        yield growth(
            f"`generate`, {10 * QUESTIONS} questions on {10 * READING_WORDS:,} words, seconds", quiz(1), quiz(10)
        )
        yield growth(
            "`predict` on the dev file, seconds", ("predict", "--data", tenth), ("predict", "--data", self.dev)
        )


PARTS = (
    "oracle",
    "training",
    "encoder",
    "search",
    "gpu",
    "predict",
    "browser",
    "checked",
    "tuning",
    "smoothness",
    "scaling",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench [--avx2]", description=__doc__)
    parser.add_argument("train", type=Path, help="SQuAD's training file")
    parser.add_argument("dev", type=Path, help="a dev file in SQuAD's format")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=15, help="of each training run")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    peers.tune(arguments.threads)
    print(f"{arguments.threads} threads, PyTorch {torch.__version__}, medians of {arguments.rounds}\n")
    print("| | Askwright | Compared with | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for part in arguments.only:
            for line in getattr(bench, part)():
                print("|", " | ".join(line), "|", flush=True)


if __name__ == "__main__":
    main()
