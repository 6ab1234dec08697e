"""Model-label SQuAD's passages with spaCy's part-of-speech and entity tags, for `askwright train tagger`.

Writes passages-{train,dev,test}.conllu, split by article. spaCy's parses follow another scheme than
Universal Dependencies, so the HEAD column is left empty. Needs spacy and its en_core_web_md model.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Span
from squad import articles

ARTICLES_PER_HELD_OUT = 25


def split_of(article_number: int) -> str:
    return {1: "dev", 2: "test"}.get(article_number % ARTICLES_PER_HELD_OUT, "train")


def conllu_rows(sentence: Span) -> Iterator[str]:
    words = [token for token in sentence if not token.is_space]
    for number, word in enumerate(words, 1):
        entity = f"{word.ent_iob_}-{word.ent_type_}" if word.ent_type_ else "O"
        joined = not word.whitespace_ and word.i + 1 < len(word.doc) and not word.nbor().is_space
        misc = f"NER={entity}" + ("|SpaceAfter=No" if joined else "")
        tag = "_" if word.tag_ == "_SP" else word.tag_
        yield "\t".join([str(number), word.text, "_", "_", tag, "_", "_", "_", "_", misc]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path, help="SQuAD's training file")
    parser.add_argument("out", type=Path, help="the folder to write to")
    arguments = parser.parse_args()

    labeller = spacy.load("en_core_web_md", exclude=["parser", "lemmatizer", "attribute_ruler"])
    labeller.enable_pipe("senter")
    passages = (
        (paragraph["context"], split_of(number))
        for number, article in enumerate(articles(arguments.squad))
        for paragraph in article["paragraphs"]
    )
    lines: dict[str, list[str]] = {"train": [], "dev": [], "test": []}
    for passage, split in labeller.pipe(passages, as_tuples=True, batch_size=32):
        for sentence in passage.sents:
            lines[split] += [*conllu_rows(sentence), "\n"]

    arguments.out.mkdir(parents=True, exist_ok=True)
    for split, rows in lines.items():
        (arguments.out / f"passages-{split}.conllu").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
