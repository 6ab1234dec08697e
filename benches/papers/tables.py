"""Scores as Markdown, beside the published ones."""

from collections.abc import Sequence

from papers.lab import Json


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


def beside(scores: Json, key: str, published: float | None) -> str:
    return f"{scores[key]:.2f}" + ("" if published is None else f" ({published:.2f})")


def with_interval(difference: float, low: float, high: float) -> str:
    """Bold where the interval leaves out zero."""
    mark = "**" if low > 0 or high < 0 else ""
    return f"{mark}{signed(difference)}{mark} [{signed(low)}, {signed(high)}]"


def gain(scores: Json, key: str, published: float | None = None) -> str:
    if "comparison" not in scores:
        return ""
    found = scores["comparison"][key]
    ours = with_interval(found["difference"], *found["interval"])
    return ours if published is None else f"{ours} ({signed(published)})"


def budget(epochs: int, rows: int) -> str:
    return f"{epochs} epoch{'s' * (epochs != 1)} on {rows:,} rows"
