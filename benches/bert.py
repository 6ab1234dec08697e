"""A pretrained BERT in the transformers library, on the rows that `probe encoder` reports."""

import math
import time
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_SIZE = 64


class Peer:
    def __init__(self, texts: list[list[str]]) -> None:
        self.texts, self.tokenizer = texts, AutoTokenizer.from_pretrained(NAME)
        # As in Askwright: no dropout of the attention's weights, and a frozen table of pieces.
        self.model = AutoModel.from_pretrained(NAME, attention_probs_dropout_prob=0.0, add_pooling_layer=False)
        self.model.get_input_embeddings().requires_grad_(False)

    def batch(self, texts: list[list[str]]) -> Any:  # noqa: ANN401
        return self.tokenizer(*map(list, zip(*texts, strict=True)), padding=True, return_tensors="pt")

    def count_same_ids(self, ids: list[list[int]]) -> int:
        return sum(self.tokenizer(*pair)["input_ids"] == found for pair, found in zip(self.texts, ids, strict=True))

    def largest_gap(self, states: list[float], shown: int) -> float:
        batch = self.batch(self.texts[:: math.ceil(len(self.texts) / shown)])
        with torch.inference_mode():
            expected = self.model.eval()(**batch).last_hidden_state
        return float((torch.tensor(states).view_as(expected) - expected)[batch["attention_mask"] == 1].abs().max())

    def seconds(self) -> float:
        """Of a forward and backward pass over all rows, after one batch to warm up."""
        batches = [self.batch(self.texts[at : at + BATCH_SIZE]) for at in range(0, len(self.texts), BATCH_SIZE)]
        spent = []
        for batch in batches[:1] + batches:
            self.model.train().zero_grad()
            began = time.perf_counter()
            self.model(**batch).last_hidden_state.square().sum().backward()
            spent.append(time.perf_counter() - began)
        return sum(spent[1:])
