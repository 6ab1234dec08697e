"""Askwright's beam search for the PyTorch twin: the same rules, batched, with finished rows dropped."""

import torch
from torch import Tensor
from torch.nn import functional as F
from twin import END, PAD, QUESTION_WORDS, START, Batch, Memory, Twin, pad

WIDTH, MAX_WORDS, LOOKAHEAD = 5, 30, 3
BATCH_SIZES = {"cpu": 32, "cuda": 128}


def write(twin: Twin, rows: list[Batch]) -> list[list[int]]:
    """Each row's best question as output ids."""
    order = sorted(range(len(rows)), key=lambda index: len(rows[index]["words"]))
    questions: dict[int, list[int]] = {}
    size = BATCH_SIZES[twin.device]
    with torch.inference_mode():
        for first in range(0, len(order), size):
            indices = order[first : first + size]
            questions.update(zip(indices, search(twin, pad([rows[at] for at in indices], twin.device)), strict=True))
    return [questions[index] for index in range(len(rows))]


def next_words(
    twin: Twin, memory: Memory, last: Tensor, carried: Tensor, cell: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The probabilities [B, T, V + S] after the output ids `last` [B, T], and what the next step is given."""
    copied = memory.words.gather(1, (last - twin.written).clamp(min=0))
    vectors = F.embedding(torch.where(last < twin.written, last, copied), twin.weights["words"])
    carried, cell, attention = twin.step(twin.layer("decoder.input", vectors), carried, cell, memory)
    logits, question_words, switch = twin.modes(carried, vectors, memory)
    mixed = F.pad(logits.softmax(-1).mul_(switch[..., :1]), (0, attention.shape[-1]))
    mixed.scatter_add_(-1, memory.copies.expand_as(attention), attention * switch[..., 1:2])
    mixed[..., QUESTION_WORDS] += question_words * switch[..., 2:]
    return mixed, carried, cell


def search(twin: Twin, batch: Batch) -> list[list[int]]:
    memory, carried = twin.encode(batch, F.embedding(batch["words"], twin.weights["words"]))
    count, power = len(carried), twin.config.get("length_power", 1.0)
    cell, open_rows = torch.zeros_like(memory.answer), torch.arange(count, device=twin.device)
    beams, scores = batch["words"].new_full((count, 1, 1), START), cell.new_zeros(count, 1)
    best_scores = cell.new_full((count,), -torch.inf)
    best: list[list[int]] = [[] for _ in range(count)]
    for length in range(1, MAX_WORDS + 2):
        last = beams[..., -1]
        mixed, carried, cell = next_words(twin, memory, last, carried, cell)
        if length > 1:
            ended, which = ((scores + mixed[..., END].log()) / length**power).max(1)
            better = (ended > best_scores).nonzero()[:, 0]
            for row, question in zip(
                open_rows[better].tolist(), beams[better, which[better], 1:].tolist(), strict=True
            ):
                best[row] = question
            best_scores = torch.maximum(best_scores, ended)
        repeats = torch.where(beams[..., :-1] == last[..., None], beams[..., 1:], PAD)
        mixed.scatter_(-1, torch.cat([repeats, last[..., None]], -1), 0.0)[..., : END + 1] = 0.0

        # Each beam's best first, which spares a logarithm for every word.
        likeliest, words = mixed.topk(WIDTH)
        scores, picks = (scores[..., None] + likeliest.log()).flatten(1).topk(WIDTH)
        kept = (scores[:, 0] / (length + LOOKAHEAD) ** power > best_scores).nonzero()[:, 0]
        if len(kept) == 0:
            break
        if len(kept) < len(open_rows):
            memory, open_rows, best_scores = memory.keep(kept), open_rows[kept], best_scores[kept]
        parents, scores = (kept[:, None], picks[kept] // WIDTH), scores[kept]
        carried, cell = carried[parents], cell[parents]
        beams = torch.cat([beams[parents], words.flatten(1).gather(1, picks)[kept, :, None]], -1)
    return best
