"""Redoes a paper's experiments, and writes their tables as Markdown. The same command goes on where it stopped."""

import argparse
import sys
from pathlib import Path

from papers import liu, ratings, sun
from papers.lab import Data, Lab, keep

KEY = "In round brackets is the paper's figure, and in square ones a paired 95% interval."
TITLES = {"squad": "SQuAD", "split-1": "SQuAD, Split 1", "split-2": "SQuAD, Split 2", "marco": "MS MARCO"}
# What may differ from one call to the next.
FREE = ("paper", "out", "device", "only", "squad", "marco")


def file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name).resolve()


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/reproduce", description=__doc__)
    papers = parser.add_subparsers(dest="paper", required=True)
    of_sun, of_liu, of_ratings = (
        papers.add_parser(module.__name__.split(".")[1], help=module.__doc__, description=module.__doc__)
        for module in (sun, liu, ratings)
    )
    for each in (of_sun, of_liu, of_ratings):
        each.add_argument("--out", type=Path, required=True, help="the folder for the runs and their tables")
        each.add_argument("--device", default="auto", help="as for askwright")
        each.add_argument("--seed", type=int, default=0)
    for each, halves in ((of_sun, ", or the training file and Zhou et al.'s halves"), (of_liu, "")):
        each.add_argument("--squad", type=file, nargs="+", default=[], help=f"the training and dev files{halves}")
        each.add_argument("--marco", type=file, nargs="+", default=[], help="the training file, and any dev file")
        each.add_argument("--vectors", type=file, help="as for askwright train")
        each.add_argument("--preset", choices=("shipped", "paper", "tiny"), default="shipped")
        each.add_argument("--epochs", type=count, default=1, help="of every run")
        each.add_argument("--rows", type=count, help="the most that a run learns from [default: all]")
    of_liu.add_argument("--quora", type=file, required=True, help="question pairs, for the reward's classifier")
    of_liu.add_argument("--encoder", help="as for askwright train")
    of_liu.add_argument("--second-rows", type=count, default=6400, help="the most in stage 2's one epoch")
    of_liu.add_argument("--only", choices=liu.PUBLISHED, nargs="+", default=list(liu.PUBLISHED))
    of_ratings.add_argument("test", type=file, help="rows in SQuAD's format")
    arguments = parser.parse_args()
    if arguments.paper != "ratings":
        if not parts(arguments):
            parser.error("there is no data for any table: give --squad, --marco or both")
        if len(arguments.squad) not in ((0, 2, 3) if arguments.paper == "sun" else (0, 2)):
            parser.error("--squad takes the training file and the dev file")
        if len(arguments.marco) > 2:
            parser.error("--marco takes the training file and the dev file")
    return arguments


def parts(arguments: argparse.Namespace) -> dict[str, list[Path]]:
    """The files of each table that is wanted and has any."""
    wanted = ("squad", "marco") if arguments.paper == "sun" else arguments.only
    return {part: files for part in wanted if (files := arguments.marco if part == "marco" else arguments.squad)}


def open_lab(arguments: argparse.Namespace, part: str, files: list[Path]) -> Lab:
    settings = {name: value for name, value in vars(arguments).items() if name not in FREE}
    return Lab(arguments.out / part, settings | {"paper": arguments.paper, "files": files}, arguments.device)


def run_part(arguments: argparse.Namespace, part: str, files: list[Path]) -> str:
    lab, is_sun = open_lab(arguments, part, files), arguments.paper == "sun"
    if len(files) == 3:
        data = Data(files[0], files[1], files[2])
    elif part != "marco":
        data = lab.split({"squad": "zhou", "split-1": "liu-1", "split-2": "liu-2"}[part], files[0], files[1])
    elif is_sun and len(files) == 2:
        data = lab.split("marco-sun", files[0], files[1])
    else:
        data = lab.split("marco-liu", files[0], None)
    if is_sun:
        return sun.run(lab, part, data, arguments)
    settings = {"seed": arguments.seed, "quora": arguments.quora, "is tiny": arguments.preset == "tiny"}
    judge = liu.train_judge(Lab(arguments.out / "reward", settings, arguments.device), arguments)
    return liu.run(lab, part, data, judge, arguments)


def main() -> None:
    arguments = parse()
    if arguments.paper == "ratings":
        print(ratings.run(open_lab(arguments, "", []), arguments.test), end="")
        return
    for part, files in parts(arguments).items():
        text = f"### {TITLES[part]}\n\n{run_part(arguments, part, files)}\n{KEY}\n"
        print(keep(arguments.out / f"{part}.md", text).read_text(encoding="utf-8"), flush=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
