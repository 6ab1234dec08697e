"""The shipped hybrid in PyTorch, over Askwright's own weights: a yardstick for speed, and an oracle.

Shapes: B rows, S source words, T question words or beams, H hidden units, V written words.
"""

import json
from dataclasses import dataclass, fields
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

Batch = dict[str, Tensor]
Weights = dict[str, Tensor]
PAD, UNKNOWN, START, END = range(4)
QUESTION_WORDS = slice(4, 24)
FEATURES = ("answer", "pos", "entity", "case")
SIDES = ("rightward", "leftward")
TIED_SCALE = 0.25


def read_bundle(folder: Path) -> tuple[dict[str, float], Weights]:
    """The model's settings, and its weights as floats."""
    manifest = json.loads((folder / "manifest.json").read_text())
    stored = {
        name: values for shard in manifest["weights"] for name, values in load_file(folder / shard["name"]).items()
    }
    weights = {
        name: values * stored[f"{name}.scale"][:, None] if values.dtype == torch.int8 else values
        for name, values in stored.items()
        if not name.endswith(".scale")
    }
    return manifest["config"], weights


def in_torch_layout(weights: Weights) -> Weights:
    """One word table, flat biases, and the encoder's gates in the order that `torch.lstm` takes."""
    weights = {name: values.flatten() if name.endswith(".bias") else values for name, values in weights.items()}
    weights["words"] = torch.cat([weights.pop("words.written"), weights.pop("words.read")])
    for name in [name for name in weights if name.startswith("encoder.")]:
        enter, forget, show, candidate = weights[name].chunk(4)
        weights[name] = torch.cat([enter, forget, candidate, show])
    return weights


def pad(rows: list[Batch], device: str = "cpu") -> Batch:
    return {name: nn.utils.rnn.pad_sequence([row[name] for row in rows], True).to(device) for name in rows[0]}


def maxout(units: Tensor) -> Tensor:
    first, second = units.chunk(2, -1)
    return torch.maximum(first, second)


@dataclass
class Memory:
    states: Tensor  # [B, S, H]
    answer: Tensor  # [B, 1, H]
    padding: Tensor  # [B, 1, S], which rules padding out when added to scores
    position_keys: Tensor  # [B, 1, S, A]
    plain_keys: Tensor
    words: Tensor  # [B, S] input ids
    copies: Tensor  # [B, 1, S] output ids

    def keep(self, rows: Tensor) -> "Memory":
        return Memory(*(getattr(self, field.name)[rows] for field in fields(self)))


class Twin:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.config, weights = read_bundle(folder)
        self.device, weights = device, {name: values.to(device) for name, values in weights.items()}
        self.written = len(weights["words.written"])
        self.weights = {name: values.requires_grad_() for name, values in in_torch_layout(weights).items()}
        self.dropout = 0.0

    def drop(self, units: Tensor) -> Tensor:
        return F.dropout(units, self.dropout) if self.dropout else units

    def layer(self, name: str, *inputs: Tensor) -> Tensor:
        joined = torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]
        return F.linear(joined, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def read(self, side: str, inputs: Tensor) -> Tensor:
        matrix, recurrent, bias = (
            self.weights[f"encoder.{side}.{part}"] for part in ("input.weight", "recurrent", "input.bias")
        )
        start = inputs.new_zeros(1, len(inputs), recurrent.shape[1])
        weights = [matrix, recurrent, bias, torch.zeros_like(bias)]
        return torch.lstm(inputs, (start, start), weights, True, 1, 0.0, torch.is_grad_enabled(), False, True)[0]

    def encode(self, batch: Batch, vectors: Tensor) -> tuple[Memory, Tensor]:
        """From the source's word `vectors`. Also returns the first state and context [B, 1, 2H]."""
        is_word = batch["words"] != PAD
        tags = (F.embedding(batch[name], self.weights[f"features.{name}"]) for name in FEATURES)
        inputs = torch.cat([self.drop(vectors), *tags], -1)
        # Each row's words in reverse, with its padding still last.
        rows, words = is_word.shape
        all_rows = torch.arange(rows, device=self.device)
        places = (is_word.sum(1, keepdim=True) - 1 - torch.arange(words, device=self.device)) % words
        backwards = (places + words * all_rows[:, None]).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, backwards).view_as(values)

        states = self.drop(torch.cat([self.read(SIDES[0], inputs), reverse(self.read(SIDES[1], reverse(inputs)))], -1))
        answer = states[all_rows, batch["answer"].argmax(1)][:, None]
        distances = F.embedding(batch["distances"], self.weights["distances"])
        memory = Memory(
            states=states,
            answer=answer,
            padding=torch.where(is_word, 0.0, -torch.inf)[:, None],
            position_keys=self.layer("position_attention.key", states, distances)[:, None],
            plain_keys=self.layer("plain_attention.key", states)[:, None],
            words=batch["words"],
            copies=batch["copies"][:, None],
        )
        state = self.layer("bridge", answer).tanh()
        return memory, torch.cat([state, torch.zeros_like(state)], -1)

    def attend(self, name: str, states: Tensor, keys: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        matches = (keys + F.linear(states, self.weights[f"{name}.query"])[:, :, None]).tanh_()
        attention = (matches @ self.weights[f"{name}.score"][0] + memory.padding).softmax(-1)
        return attention, attention @ memory.states

    def step(self, word_gates: Tensor, carried: Tensor, cell: Tensor, memory: Memory) -> tuple[Tensor, Tensor, Tensor]:
        """The new state and context [B, T, 2H], cell, and attention."""
        gates = word_gates + F.linear(carried, self.weights["decoder.recurrent"])
        squashed, candidate = gates.split(3 * cell.shape[-1], -1)
        enter, forget, show = squashed.sigmoid().chunk(3, -1)
        cell = torch.addcmul(forget * cell, enter, candidate.tanh())
        state = show * cell.tanh()
        attention, context = self.attend("position_attention", state, memory.position_keys, memory)
        return torch.cat([state, context], -1), cell, attention

    def modes(self, carried: Tensor, vectors: Tensor, memory: Memory) -> tuple[Tensor, Tensor, Tensor]:
        """The vocabulary's logits [B, T, V], the question words' probabilities [B, T, 20], and the switch [B, T, 3]."""
        states, contexts = carried.chunk(2, -1)
        hidden = self.drop(maxout(self.layer("vocabulary_mode.hidden", carried))) * TIED_SCALE
        logits = F.linear(hidden, self.weights["words"][: self.written], self.weights["vocabulary_mode.output.bias"])
        _, plain = self.attend("plain_attention", states, memory.plain_keys, memory)
        focus = maxout(self.layer("question_mode.hidden", memory.answer.expand_as(states), states, plain))
        switch = self.layer("switch", contexts, states, vectors)
        return logits, self.layer("question_mode.output", focus).softmax(-1), switch.softmax(-1)

    def log_likelihood(self, batch: Batch) -> Tensor:
        """[B, T], and zero at padding."""
        ids, wanted = [batch["words"], batch["previous"]], batch["next"]
        source, previous = F.embedding(torch.cat(ids, 1), self.weights["words"]).split(
            [part.shape[1] for part in ids], 1
        )
        (memory, carried), previous = self.encode(batch, source), self.drop(previous)
        cell, carries, attentions = torch.zeros_like(memory.answer), [], []
        for word_gates in self.layer("decoder.input", previous).split(1, 1):
            carried, cell, attention = self.step(word_gates, carried, cell, memory)
            carries.append(carried)
            attentions.append(attention)
        logits, question_words, switch = self.modes(torch.cat(carries, 1), previous, memory)
        written = wanted.clamp(max=self.written - 1)
        surprise = F.cross_entropy(logits.flatten(0, 1), written.flatten(), reduction="none").view_as(wanted)
        question_ids = torch.arange(QUESTION_WORDS.start, QUESTION_WORDS.stop, device=self.device)
        terms = [
            surprise.neg().exp() * (written == wanted),
            (torch.cat(attentions, 1) * (memory.copies == wanted[..., None])).sum(-1),
            (question_words * (question_ids == wanted[..., None])).sum(-1),
        ]
        return ((torch.stack(terms, -1) * switch).sum(-1) + 1e-12).log() * (wanted != PAD)

    def multiply_adds(self, source_words: float, question_words: float) -> float:
        """In the products of weights that one example's forward pass needs."""
        total = self.written * self.weights["words"].shape[1] * question_words
        for name, weight in self.weights.items():
            if name.endswith((".weight", ".recurrent", ".query")):
                is_of_source = name.startswith("encoder.") or ".key." in name
                total += weight.numel() * (
                    1 if name.startswith("bridge") else source_words if is_of_source else question_words
                )
        return float(total)
