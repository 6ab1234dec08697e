"""Remake src/clean/common-words.txt, by which hyphens at line ends are mended, from a tagger's vocabulary."""

import argparse
import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def is_looked_up(word: str) -> bool:
    """The cleaner asks only about a run of letters, or two with a hyphen between them."""
    parts = word.split("-")
    return len(parts) <= 2 and all(part.isalpha() for part in parts)


def common_words(tagger: Path) -> list[str]:
    """The words are sorted, since the page carries them and they gzip smaller so."""
    manifest = json.loads((tagger / "manifest.json").read_text(encoding="utf-8"))
    vocabulary = (tagger / manifest["vocabulary"]["name"]).read_text(encoding="utf-8")
    return sorted({word for word in vocabulary.lower().split("\n") if is_looked_up(word)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tagger", type=Path, default=ROOT / "www/models/tagger", help="the tagger's folder")
    parser.add_argument("--output", type=Path, default=ROOT / "src/clean/common-words.txt", help="the file to write")
    args = parser.parse_args()
    words = common_words(args.tagger)
    args.output.write_bytes("".join(f"{word}\n" for word in words).encode())
    print(f"Wrote {len(words)} words to {args.output}")


if __name__ == "__main__":
    main()
