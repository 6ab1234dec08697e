"""Runs Askwright in a folder. Every step keeps its result there, so that a second call goes on from the first."""

import gzip
import json
import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
DEV_ROWS = 1000


@dataclass
class Data:
    train: Path
    dev: Path
    test: Path
    # MS MARCO's queries have no question mark, and `predict` always writes one.
    has_marks: bool = True


def askwright(*arguments: object) -> str:
    command = [os.environ.get("ASKWRIGHT", "askwright"), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"Stopped at `askwright {' '.join(command[1:])}`. The same command goes on from here.")
    return done.stdout


def keep(path: Path, text: str) -> Path:
    """Writes the whole file or none of it."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    return draft.replace(path)


def read_squad(path: Path) -> list[tuple[str, Json]]:
    """Each row, with its passage."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        paragraphs = [paragraph for article in json.load(file)["data"] for paragraph in article["paragraphs"]]
    return [(paragraph["context"], row) for paragraph in paragraphs for row in paragraph["qas"]]


def as_squad(rows: list[tuple[str, Json]]) -> str:
    passages: dict[str, list[Json]] = {}
    for text, row in rows:
        passages.setdefault(text, []).append(row)
    return json.dumps({"data": [{"paragraphs": [{"context": text, "qas": rows} for text, rows in passages.items()]}]})


class Lab:
    def __init__(self, folder: Path, settings: Json, device: str) -> None:
        """A folder holds runs of one set of `settings`. The device may change between calls."""
        self.folder, self.device, self.seed = folder, device, settings["seed"]
        folder.mkdir(parents=True, exist_ok=True)
        record, settings = folder / "settings.json", json.loads(json.dumps({"version": 1} | settings, default=str))
        earlier = json.loads(record.read_text(encoding="utf-8")) if record.exists() else settings
        for name in settings:
            if earlier.get(name) != settings[name]:
                sys.exit(f"{folder} was begun with {earlier.get(name)} for `{name}`. Give that, or another --out.")
        keep(record, json.dumps(settings))

    def split(self, name: str, train: Path, dev: Path | None) -> Data:
        folder, draft = self.folder / "data", self.folder / "data.draft"
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            files = ["--train", train, *(["--dev", dev] if dev else [])]
            askwright("data", "split", name, *files, "--seed", self.seed, "--out", draft)
            draft.rename(folder)
        return Data(folder / "train.json", folder / "dev.json", folder / "test.json", not name.startswith("marco"))

    def some_rows(self, data: Path, most: int | None) -> tuple[Path, int]:
        """A random draw of at most `most` rows, and how many there are."""
        rows = read_squad(data)
        if most is None or most >= len(rows):
            return data, len(rows)
        path = self.folder / f"{data.name.split('.')[0]}-{most}.json"
        return keep(path, as_squad(random.Random(self.seed).sample(rows, most))), most

    def train(self, name: str, *arguments: object, config: str = "") -> Path:
        """`config` is TOML with dotted keys."""
        run, done = self.folder / name, self.folder / f"{name}.done"
        if not done.exists():
            print(f"== Training {run}", file=sys.stderr)
            settings = keep(self.folder / f"{name}.toml", f"training.dev_rows = {DEV_ROWS}\n{config}")
            if (run / "checkpoint.safetensors").exists():
                arguments = (*arguments, "--resume")
            else:
                shutil.rmtree(run, ignore_errors=True)
            askwright(
                "train", *arguments, "--config", settings, "--seed", self.seed, "--device", self.device, "--out", run
            )
            done.touch()
        return run

    def predict(self, model: Path, test: Path, has_marks: bool = True) -> Path:
        path = self.folder / f"{model.name}.jsonl"
        if not path.exists():
            print(f"== Writing {path}", file=sys.stderr)
            lines = askwright("predict", "--data", test, "--model", model, "--device", self.device).split("\n")
            rows = [json.loads(line) for line in lines if line]
            if not has_marks:
                rows = [row | {"question": row["question"].removesuffix("?")} for row in rows]
            keep(path, "".join(json.dumps(row) + "\n" for row in rows))
        return path

    def score(self, model: Path, data: Data, beside: Path | None = None) -> Json:
        """With the paired differences from the model `beside`."""
        own, other = (self.predict(it, data.test, data.has_marks) if it else None for it in (model, beside))
        flags = ["--predictions", own, "--model", model, *(["--compare", other] if other else [])]
        return dict(json.loads(askwright("evaluate", "--data", data.test, *flags, "--json")))
