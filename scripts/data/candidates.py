"""Runs `probe candidates`, which shows the facts, wordings and options that the author considers."""

import hashlib
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker_data import heading


@dataclass
class Probe:
    program: Path
    # Each answer is kept here, by its input and its checker. Empty it when the features change.
    cache: Path

    def run(self, inputs: list[Any], checker: Path | None) -> list[list[Any]]:
        manifest = (checker / "manifest.json").read_text(encoding="utf-8") if checker else ""
        kept = self.cache / f"{hashlib.sha256(json.dumps([inputs, manifest]).encode()).hexdigest()[:16]}.json"
        if not kept.exists():
            with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
                json.dump(inputs, file)
                file.flush()
                flags = ["--checker", str(checker.resolve())] if checker else []
                printed = subprocess.check_output([str(self.program), "candidates", file.name, *flags])
            self.cache.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(printed)
        return list(json.loads(kept.read_bytes()))

    def facts(self, readings: list[Any], wanted: list[list[Any]], checker: Path | None) -> list[list[Any]]:
        """Every fact of each reading, which is shown under its title. All keys count from the start of its text."""

        def moved(facts: list[Any], shift: int) -> list[Any]:
            return [fact | {"key": [edge + shift for edge in fact["key"]]} for fact in facts]

        shifts = [len(heading(reading)) for reading in readings]
        inputs = [
            {"text": heading(reading) + reading["text"], "facts": moved(facts, shift)}
            for reading, facts, shift in zip(readings, wanted, shifts, strict=True)
        ]
        found = [moved(facts, -shift) for facts, shift in zip(self.run(inputs, checker), shifts, strict=True)]
        return [[fact for fact in facts if fact["key"][0] >= 0] for facts in found]
