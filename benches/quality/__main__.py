"""Measures how good the quizzes are. `make` writes them and blind sheets; `report` counts a model's labels."""

import argparse
import json
from pathlib import Path

import ours

from quality import keys, quizzes, readings, rubric, sheets, teachers


def make(arguments: argparse.Namespace) -> None:
    out = arguments.out
    out.mkdir(parents=True, exist_ok=True)
    chosen = readings.half(arguments.textbooks, arguments.stories, arguments.half == "report", out)
    chosen += [readings.Reading(path.stem, "document", path) for path in arguments.documents]
    (out / "subjects.json").write_text(json.dumps({it.name: it.subject for it in chosen}), encoding="utf-8")
    flags = ["--checker", str(arguments.checker), "--model", arguments.model]
    quizzes.write(ours.RELEASE / "askwright", chosen, arguments.kinds, out / "this", flags)
    if arguments.baseline:
        quizzes.write(arguments.baseline, chosen, arguments.kinds, out / "baseline", [])
    sheets.write(arguments.rubric, out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench quality", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for suffix, measure, kinds, what in [
        ("", rubric, quizzes.KINDS, "usable and wanted questions"),
        ("-keys", keys, keys.KINDS, "wrong keys"),
    ]:
        making = commands.add_parser(f"make{suffix}", help=f"write quizzes, and sheets on which {what} are marked")
        making.add_argument("textbooks", type=Path, help="gzipped JSON lines with id, subject and text")
        making.add_argument("stories", type=Path, help="FairytaleQA's val stories, as gzipped JSON lines")
        making.add_argument("--half", choices=["tune", "report"], required=True)
        making.add_argument("--baseline", type=Path, help="another build, whose questions are mixed in")
        making.add_argument("--documents", type=Path, nargs="*", default=[])
        making.add_argument("--kinds", nargs="+", choices=kinds, default=kinds)
        making.add_argument("--checker", type=Path, default=Path("www/models/checker"))
        making.add_argument("--model", default="hybrid")
        making.set_defaults(run=make, rubric=measure.RUBRIC)
        reporting = commands.add_parser(f"report{suffix}", help=f"print the counts of {what}")
        reporting.set_defaults(run=lambda arguments, measure=measure: measure.report(arguments.out))
        for command in (making, reporting):
            command.add_argument("--out", type=Path, required=True)
    ranking = commands.add_parser("teachers", help="rank Laban et al.'s questions")
    ranking.add_argument("groups", type=Path)
    ranking.add_argument("--checker", type=Path, default=Path("www/models/checker"))
    ranking.set_defaults(run=lambda arguments: print(teachers.report(arguments.groups, arguments.checker)))
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
