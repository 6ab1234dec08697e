"""Askwright's peers in PyTorch, each set up as well as we know how."""

import ctypes
import random
import re
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from twin import Batch, Twin, pad

Row = dict[str, Any]
BATCH_SIZE, BATCHES_PER_POOL, TYPICAL_WORDS = 64, 100, 12
WARM_UP_STEPS = 5
T5 = "google/flan-t5-small"


def tune(threads: int) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    if sys.platform == "linux":
        # Without this, glibc hands large buffers back after each step, and training takes 1.4 times as long.
        mallopt, trim_threshold, mmap_max = ctypes.CDLL(None).mallopt, -1, -4
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(mmap_max, 0)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def as_tensors(rows: list[Row]) -> list[Batch]:
    return [{name: torch.tensor(ids) for name, ids in row["ids"].items()} for row in rows]


def sgemm_rates() -> dict[str, float]:
    """GFLOPS of each library's best large product."""
    size = 2048
    values = np.random.default_rng(0).random((size, size), dtype=np.float32)
    tensor = torch.from_numpy(values)
    products: dict[str, Callable[[], object]] = {"PyTorch": lambda: tensor @ tensor, "NumPy": lambda: values @ values}
    return {name: 2e-9 * size**3 / min(seconds_of(work) for _ in range(10)) for name, work in products.items()}


def plan_batches(rows: list[Row]) -> list[list[Row]]:
    """As Askwright's trainer plans an epoch."""
    chance = random.Random(0)
    rows, pool_size = chance.sample(rows, len(rows)), BATCH_SIZE * BATCHES_PER_POOL
    for first in range(0, len(rows), pool_size):
        pool = slice(first, first + pool_size)
        rows[pool] = sorted(rows[pool], key=lambda row: (len(row["ids"]["words"]) // 6, len(row["ids"]["next"])))
    batches = [rows[first : first + BATCH_SIZE] for first in range(0, len(rows), BATCH_SIZE)]
    return chance.sample(batches, len(batches))


def training_rate(twin: Twin, rows: list[Row], seconds: float) -> float:
    """Examples a second by the recipe of `--preset baseline`."""
    twin.dropout, weights = 0.25, list(twin.weights.values())
    optimiser = torch.optim.AdamW(weights, 2e-4, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    spent, examples = 0.0, 0
    for step, batch in enumerate(map(as_tensors, plan_batches(rows))):
        began = time.perf_counter()
        optimiser.zero_grad()
        torch.autograd.backward(-twin.log_likelihood(pad(batch, twin.device)).sum() / (len(batch) * TYPICAL_WORDS))
        torch.nn.utils.clip_grad_norm_(weights, 2.0)
        optimiser.step()
        if twin.device == "cuda":
            torch.cuda.synchronize()
        if step >= WARM_UP_STEPS:
            spent, examples = spent + time.perf_counter() - began, examples + len(batch)
        if spent > seconds:
            break
    return examples / spent


def t5_rate(rows: list[Row]) -> float:
    """Questions a second with 5 beams, in batches of 16 by length. Loading the model is not timed."""

    def as_text(words: list[str]) -> str:
        return re.sub(r" (?=[^\w(\"$])", "", " ".join(words))

    def prompt(row: Row) -> str:
        answer = as_text(row["sentence"][slice(*row["span"])])
        return f'{as_text(row["sentence"])}\n\nAsk a question about this text that has the answer "{answer}".'

    tokenizer, model = AutoTokenizer.from_pretrained(T5), AutoModelForSeq2SeqLM.from_pretrained(T5)
    prompts, began = sorted(map(prompt, rows), key=len), time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(prompts), 16):
            inputs = tokenizer(prompts[first : first + 16], padding=True, return_tensors="pt")
            tokenizer.batch_decode(model.generate(**inputs, num_beams=5, max_new_tokens=40, early_stopping=True))
    return len(rows) / (time.perf_counter() - began)
