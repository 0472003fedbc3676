"""Win chances through a game, as a chart or in words."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ai.coaching.review import Moment
from farkle.text import percent
from tui.console.charts import upright_bars
from tui.console.theme import Look

HEIGHT = 8
MOST_LINES = 8  # in words


def _sampled(chart: Sequence[Moment], width: int) -> list[Moment]:
    """One moment for each column, from the first to the last."""
    return [chart[round(n * (len(chart) - 1) / max(width - 1, 1))] for n in range(width)]


def _axis(moments: Sequence[Moment], margin: int) -> Text:
    """Each round's number under its first column, where there is room."""
    axis = ""
    for column, moment in enumerate(moments):
        begins = not column or moment.round != moments[column - 1].round
        label = str(moment.round)
        if begins and (not axis or len(axis) + 2 <= column <= len(moments) - len(label)):
            axis = axis.ljust(column) + label
    return Text("round".ljust(margin) + axis, "faint")


def _duel(chart: Sequence[Moment], look: Look, width: int) -> Iterator[Text]:
    margin, moments = 6, _sampled(chart, max(width - 7, 10))
    labels = {HEIGHT - 1: "100%", HEIGHT // 2 - 1: "50%", 0: "0%"}
    for row, strip in upright_bars(look, [each.chances[0] for each in moments], HEIGHT).items():
        line = Text(f"{labels.get(row, ''):>4} {look.glyph('│', '|')}", "faint")
        style = "prompt" if row >= HEIGHT // 2 else "other"
        for glyph in strip:
            even = glyph == " " and row == HEIGHT // 2 - 1  # the top of this row is 50%
            line.append(look.glyph("‾", "-") if even else glyph, "faint" if even else style)
        line.rstrip()
        yield line
    yield _axis(moments, margin)


def _field(chart: Sequence[Moment], names: Sequence[str], look: Look, width: int) -> Iterator[Text]:
    margin = max(5, min(max(map(cell_len, names)), width // 4)) + 2
    moments, height = _sampled(chart, max(width - margin - 1, 10)), 2 if len(names) <= 6 else 1
    for seat, name in enumerate(names):
        chances = [sum(moment.chances[seat : seat + 1]) for moment in moments]
        for row, strip in upright_bars(look, chances, height).items():
            label = set_cell_size("" if row else name, margin - 2)
            style = "other" if seat % 2 else "prompt"
            axis = look.glyph("│", "|"), "faint"
            yield Text.assemble(f"{label} ", axis, (strip.rstrip(), style))
    yield _axis(moments, margin)


def _in_words(chart: Sequence[Moment], names: Sequence[str]) -> Iterator[Text]:
    ends = list({moment.round: moment for moment in chart[1:]}.values())
    picked = _sampled(ends, min(len(ends), MOST_LINES))
    for when, moment in [("Start", chart[0]), *((f"After round {m.round}", m) for m in picked)]:
        shares = zip(names, moment.chances, strict=False)
        yield Text(f"{when}: {', '.join(f'{name} {percent(share, 0)}' for name, share in shares)}")


def chart_lines(
    chart: Sequence[Moment], names: Sequence[str], look: Look, width: int
) -> Iterator[Text]:
    """For two players, the first's chance. For more, a strip each, from 0% to 100%."""
    if look.plain:
        return _in_words(chart, names)
    return _duel(chart, look, width) if len(names) == 2 else _field(chart, names, look, width)
