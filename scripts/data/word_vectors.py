"""Derive word vectors from a BERT model's word-piece table, in GloVe's text format, for `--vectors`.

A word's vector is the mean of its pieces, projected on the table's principal axes. The axes are written
strongest first, so a model with narrower vectors can take the leading columns.
Needs numpy, safetensors, tokenizers (below 1.0) and huggingface_hub.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from squad import articles
from tokenizers import Tokenizer

# Looser than Askwright's tokenizer on purpose: a vector that no model asks for costs nothing.
CANDIDATES = re.compile(r"(?=(\b\w+(?:[-/&.,:]\w+)+|(?:\b\w\.){2,}|\b\w+\.))")
WORDS = re.compile(r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+|\S")


def corpus_words(squad: Path) -> list[str]:
    counts: Counter[str] = Counter()
    for article in articles(squad):
        for paragraph in article["paragraphs"]:
            text = " ".join([paragraph["context"], *(row["question"] for row in paragraph["qas"])]).lower()
            counts.update(WORDS.findall(text) + CANDIDATES.findall(text))
    return [word for word, count in counts.most_common() if count >= 3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path, help="SQuAD's training file; its words get vectors too")
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--width", type=int, default=300)
    arguments = parser.parse_args()

    tokenizer = Tokenizer.from_file(hf_hub_download(arguments.model, "tokenizer.json"))
    with safe_open(hf_hub_download(arguments.model, "model.safetensors"), "np") as weights:
        table = weights.get_tensor(next(name for name in weights.keys() if "word_embeddings" in name))

    whole_pieces = sorted(piece for piece in tokenizer.get_vocab() if piece.isascii() and piece.isalnum())
    words = list(dict.fromkeys(corpus_words(arguments.squad) + whole_pieces))
    pieces = [encoding.ids or [0] for encoding in tokenizer.encode_batch(words, add_special_tokens=False)]
    vectors = np.stack([table[ids].mean(axis=0) for ids in pieces])

    # The axes come from the commonest words, which are most of any text.
    common = vectors[:20_000]
    centre = common.mean(axis=0)
    _, axes = np.linalg.eigh(np.cov(common - centre, rowvar=False))
    projected = (vectors - centre) @ axes[:, ::-1][:, : arguments.width]
    projected /= np.linalg.norm(projected, axis=1, keepdims=True)

    with arguments.out.open("w", encoding="utf-8") as out:
        for word, vector in zip(words, projected.round(4).tolist(), strict=True):
            print(word, *vector, file=out)


if __name__ == "__main__":
    main()
