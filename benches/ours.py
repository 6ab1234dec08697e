"""Runs Askwright's programs, and measures each from outside."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release"
# A child's peak memory starts at its parent's, so a small process of its own starts and measures each.
MEASURE = (
    "import resource, subprocess, sys; code = subprocess.call(sys.argv[2:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], 'w')); sys.exit(code)"
)


@dataclass
class Outcome:
    output: str
    seconds: float
    peak_megabytes: float


def run(*command: object, threads: int) -> Outcome:
    with tempfile.NamedTemporaryFile("r") as peak:
        arguments = [sys.executable, "-IS", "-c", MEASURE, peak.name, *map(str, command)]
        environment, began = os.environ | {"RAYON_NUM_THREADS": str(threads)}, time.perf_counter()
        done = subprocess.run(arguments, env=environment, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        return Outcome(done.stdout, seconds, int(peak.read()) * (1 if sys.platform == "darwin" else 1024) / 1e6)


def askwright(*arguments: object, threads: int, device: str = "cpu") -> Outcome:
    return run(RELEASE / "askwright", *arguments, "--device", device, threads=threads)


def probe(*arguments: object, threads: int) -> Any:  # noqa: ANN401
    return json.loads(run(RELEASE / "examples" / "probe", *arguments, threads=threads).output)


def train(*arguments: object, seconds: float, threads: int, device: str = "cpu") -> tuple[float, float]:
    """Examples a second, as the run's own log has them, and its peak megabytes."""
    with tempfile.TemporaryDirectory() as out:
        outcome = askwright(
            "train", "hybrid", *arguments, "--minutes", seconds / 60, "--out", out, threads=threads, device=device
        )
        lines = [json.loads(line) for line in (Path(out) / "metrics.jsonl").read_text().splitlines()]
    logged = [line for line in lines if "examples_per_second" in line]
    steps = [
        line["step"] - before for line, before in zip(logged, [0] + [line["step"] for line in logged], strict=False)
    ]
    rate = sum(steps) / sum(count / line["examples_per_second"] for count, line in zip(steps, logged, strict=True))
    return rate, outcome.peak_megabytes
