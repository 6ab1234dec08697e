"""Reads SQuAD JSON, plain or gzipped, for the scripts beside this one."""

import gzip
import json
from pathlib import Path
from typing import Any


def articles(path: Path) -> list[dict[str, Any]]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return list(json.load(file)["data"])
