"""Numbers and bars, as the reports show them."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.text import Text

from ai.compute.rounding import ceil_div, round_number_from
from tui.console.output import grid
from tui.console.theme import Look


def one_in(share: float) -> str:
    if not share:
        return "never"
    odds = 1 / share
    return "1 in " + (f"{odds:,.0f}" if odds >= 100 else f"{odds:.3g}")


def figure_rows(
    first: str, rows: Sequence[tuple[str, Mapping[str, str]]], look: Look, *, ranked: bool = False
) -> Iterator[RenderableType]:
    """Each row has a name, and its figures by column heading. If `ranked`, the best is first.
    In plain words, empty cells are left out."""
    if look.plain:
        for rank, (name, figures) in enumerate(rows, 1):
            told = (f"{column.lower()} {figure}" for column, figure in figures.items() if figure)
            yield Text(f"{f'{rank}. ' * ranked}{name}: {', '.join(told)}")
        return
    table = grid(look, *[">"] * ranked, first, *(f">{column}" for column in rows[0][1]))
    for rank, (name, figures) in enumerate(rows, 1):
        style = "good" if ranked and rank == 1 else None
        table.add_row(*[str(rank)] * ranked, name, *figures.values(), style=style)
    yield table


def upright_bars(look: Look, shares: Sequence[float], height: int) -> dict[int, str]:
    """The rows of a chart from the top down, numbered from 0 at its foot: a cell for each share."""
    return {
        row: "".join(look.column(share * height - row) for share in shares)
        for row in reversed(range(height))
    }


def bar(look: Look, share: float, width: int, style: str, mark: float | None = None) -> Text:
    """A bar, and perhaps a mark laid over it at another share. Nothing, in plain words."""
    if look.plain:
        return Text()
    drawn = look.bar(share, width)
    if mark is None:
        return Text(drawn, style, no_wrap=True, overflow="crop")
    place = max(min(round(mark * width), width) - 1, 0)
    before, after = drawn[:place].ljust(place), drawn[place + 1 :]
    marked = Text.assemble((before, style), (mark_glyph(look), "hot"), (after, style))
    marked.no_wrap, marked.overflow = True, "crop"
    return marked


def mark_glyph(look: Look) -> str:
    return look.glyph("●", "o")


def room(width: int, used: int) -> int:
    """How many columns are left for a bar, when so many are already used."""
    return min(max(width - used, 4), 40)


def bin_width(span: int, most: int, unit: int = 1) -> int:
    """The least round multiple of `unit` that covers a span in at most so many bins."""
    return unit * round_number_from(ceil_div(span, unit * (most - 1)))


def bulk(weights: Mapping[int, float], tail: float) -> tuple[int, int]:
    """The least and greatest values, once at most this share is left off each end."""
    total, ends = sum(weights.values()), []
    for values in (sorted(weights), sorted(weights, reverse=True)):
        passed = 0.0
        for value in values:
            if (passed := passed + weights[value]) > tail * total:
                ends.append(value)
                break
    return ends[0], ends[1]


class Bins:
    """Bins of one width over the bulk of some values. The first and last take in the tails."""

    def __init__(
        self, weights: Mapping[int, float], most: int, unit: int = 1, origin: int = 0
    ) -> None:
        low, high = bulk(weights, 0.002)
        self.width, self.unit = bin_width(high - low, most, unit), unit
        self.starts = range(low - (low - origin) % self.width, high + 1, self.width)
        self._whole = min(v for v in weights if weights[v]), max(v for v in weights if weights[v])

    def place(self, value: int) -> int:
        return min(max((value - self.starts[0]) // self.width, 0), len(self.starts) - 1)

    def shares(self, weights: Mapping[int, float]) -> list[float]:
        total, shares = sum(weights.values()), [0.0] * len(self.starts)
        for value, weight in weights.items():
            shares[self.place(value)] += weight / total
        return shares

    def label(self, place: int) -> str:
        first = self.starts[place]
        last = first + self.width - self.unit
        below = place == 0 and self._whole[0] < first
        above = place == len(self.starts) - 1 and self._whole[1] > last
        if below and above:
            return f"about {first:,}"
        if below or above:
            return f"up to {last:,}" if below else f"{first:,} or more"
        return f"{first:,}" if first == last else f"{first:,} to {last:,}"
