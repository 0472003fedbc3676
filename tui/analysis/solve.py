"""`farkle solve`: who wins a two-player game, played perfectly."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ai.chances.contest import why_estimated
from ai.chances.outlook import Outlook, outlook
from ai.chances.overview import Map, win_map
from farkle.errors import BadInput
from farkle.game.state import State, new_game
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules, title
from farkle.text import listed
from tui.analysis.shared import by_seat, standing
from tui.console.output import Output, heading, write_csv
from tui.console.theme import Look

# Backgrounds in the 256-colour palette, from losing (orange) to winning (blue). Black reads on all.
_SHADES = (202, 208, 215, 223, 255, 153, 117, 75, 33)


def report(
    out: Output,
    rules: Rules,
    *,
    at: State | None = None,
    fresh: bool = False,
    loadouts: Sequence[Loadout] = (),
    csv: bool = False,
) -> None:
    if at and len(at.players) < 2:
        raise BadInput("--scores needs your score and then your rival's, like --scores 3000,4500.")
    with out.progress("Solving") as progress:
        found = outlook(rules, at, loadouts, fresh=fresh, progress=progress)
    if csv:
        write_csv(found.rows())
    else:
        out.answer(found.to_dict(), lambda: Group(*_lines(found, at, out.look, out.console.width)))


def _lines(found: Outlook, at: State | None, look: Look, width: int) -> Iterator[RenderableType]:
    rules = found.rules
    start = new_game(rules, ["First", "Second"], loadouts=found.loadouts)
    exact = why_estimated(start) is None
    yield heading(f"Best play for two: {title(rules)}")
    yield from by_seat(at or start, look)
    given = f" with the second's head start of {rules.head_start:,}" if rules.head_start else ""
    yield _sentence("The first player wins ", found.first_player_wins, f"{given}.", exact=exact)
    if head_start := found.fair_head_start:
        fair = f"The fairest head start for the second is {head_start:,}: the first then wins "
        yield _sentence(fair, found.first_wins_with_head_start, ".", exact=exact)
    else:
        yield Text("No head start for the second player makes the game fairer.")
    if at:
        seat = f" in seat {at.seat + 1}" if at.seat else ""
        words = f"About to throw{seat} {standing(at)}, you win "
        yield _sentence(words, found.win, ".", exact=found.exact)
    if not found.exact:
        yield Text(f"Approximate: {approximation(at or start)}.", "warning")
    yield Text()
    yield from _map(found, win_map(rules, found.loadouts), look, width)


def approximation(state: State) -> str:
    """Why a position's win chances are not exact."""
    return why_estimated(state) or ""


def _sentence(before: str, chance: float, after: str, *, exact: bool) -> Text:
    figure = f"{chance:.3%}" if exact else f"about {chance:.1%}"
    return Text.assemble(before, (figure, "points"), after)


def _cell(chance: float, width: int) -> Text:
    percent = round(100 * chance)
    figure = "<1" if percent < 1 else ">99" if percent > 99 else str(percent)
    shade = _SHADES[min(int(chance * len(_SHADES)), len(_SHADES) - 1)]
    return Text(f"{figure:>{width - 1}} ", f"color(16) on color({shade})")


def _map(found: Outlook, chart: Map, look: Look, width: int) -> Iterator[RenderableType]:
    rules = found.rules
    seats_differ = rules.rounds or rules.ending == "finish-round" or len(set(found.loadouts)) > 1
    first = " as first player" if seats_differ else ""
    down, across = ("round", "your lead") if rules.rounds else ("your score", "their score")
    yield heading(f"Your win chance in %{first}, at the start of your turn")
    heads = [f"{n:+}" if rules.rounds and n else str(n) for n in chart.columns]
    if look.plain:
        yield Text(f"Each line is for {across} {listed(heads)}.")
        for row, chances in zip(chart.rows, chart.chances, strict=True):
            figures = ", ".join(_cell(chance, 1).plain.strip() for chance in chances)
            yield Text(f"{down.capitalize()} {row}: {figures}")
        return
    cell, margin = max(5, *(len(head) + 1 for head in heads)), len(down) + 1
    # On a narrow terminal, every second or third column.
    shown = slice(None, None, -(-len(heads) // max((width - margin) // cell, 1)))
    yield Text(" " * margin + across, "faint")
    yield Text.assemble((f"{down} ", "faint"), *(f"{h:>{cell - 1}} " for h in heads[shown]))
    for row, chances in zip(chart.rows, chart.chances, strict=True):
        yield Text.assemble(f"{row:>{margin - 1}} ", *(_cell(c, cell) for c in chances[shown]))
