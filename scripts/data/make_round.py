"""Make the sheets for a round of verdicts on what the author now proposes and writes."""

import argparse
import random
from pathlib import Path
from typing import Any

import checker_data
import verdict_rounds
from candidates import Probe

READINGS_PER_SHEET = 8
# The scores must also be right about facts that the author would pass over.
BEST_FACTS, RANDOM_FACTS = 9, 2


def chosen(facts: list[Any], chance: random.Random) -> list[Any]:
    ranked = sorted(facts, key=lambda fact: -fact["value"])
    rest = ranked[BEST_FACTS:]
    return [{"key": it["key"]} for it in ranked[:BEST_FACTS] + chance.sample(rest, min(RANDOM_FACTS, len(rest)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with squad/, fairytaleqa/ and oanc-mcq/")
    parser.add_argument("out", type=Path, help="the sheets' folder and the start of their names, as in sheets/3")
    parser.add_argument("--probe", type=Path, required=True, help="the built `probe` example")
    parser.add_argument("--checker", type=Path, required=True)
    parser.add_argument("--held-out", action="store_true", help="take the readings that only the scores are fitted to")
    parser.add_argument("--readings", type=int, default=200, help="at most so many; the written ones come first")
    arguments = parser.parse_args()

    chance, probe = random.Random(arguments.out.name), Probe(arguments.probe, arguments.out.parent / "cache")
    readings = [it for it in checker_data.labelled_readings(arguments.data) if it["is_held_out"] == arguments.held_out]
    chance.shuffle(readings)
    readings = sorted(readings, key=lambda it: not it["id"].startswith("written/"))[: arguments.readings]
    for sheet, first in enumerate(range(0, len(readings), READINGS_PER_SHEET)):
        some = readings[first : first + READINGS_PER_SHEET]
        wanted = [chosen(facts, chance) for facts in probe.facts(some, [[] for _ in some], arguments.checker)]
        rows = [
            reading | {"facts": sorted((it for it in facts if it["statements"]), key=lambda it: it["key"])}
            for reading, facts in zip(some, probe.facts(some, wanted, arguments.checker), strict=True)
        ]
        stem = arguments.out.with_name(f"{arguments.out.name}-{sheet:02}")
        verdict_rounds.write_sheet(rows, stem, has_statements=arguments.held_out)


if __name__ == "__main__":
    main()
