"""`farkle solve`: who wins a game that is played perfectly."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ai import SOLVING, USUAL_PLAYERS
from ai.chances.outlook import Outlook, outlook
from ai.chances.overview import Map, win_map
from ai.coaching.wording import approximate
from ai.compute.rounding import ceil_div
from farkle.errors import BadInput
from farkle.game.state import State
from farkle.rulebook.dice import Loadout
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.text import NUMBER_WORDS, listed, percent
from tui.analysis.shared import by_seat, scores_from_mover, standing
from tui.console.charts import figure_rows
from tui.console.output import Output, heading, write_csv
from tui.console.theme import Look

# Backgrounds in the 256-colour palette, from losing (orange) to winning (blue). Black reads on all.
_SHADES = (202, 208, 215, 223, 255, 153, 117, 75, 33)


def report(
    out: Output,
    rules: Rules,
    *,
    at: State | None = None,
    players: int | None = None,
    fresh: bool = False,
    loadouts: Sequence[Loadout] = (),
    csv: bool = False,
) -> None:
    if csv and (players or USUAL_PLAYERS) > 2:
        raise BadInput("--csv is a table for two players. For more, use --json.")
    with out.progress(SOLVING) as progress:
        found = outlook(rules, at, loadouts, players=players, fresh=fresh, progress=progress)
    if csv:
        write_csv(found.rows())
    elif len(found.chances) > 2:
        out.answer(
            found.to_dict(), lambda: Group(*_whole_table(found, at or found.start, out.look))
        )
    else:
        out.answer(found.to_dict(), lambda: Group(*_lines(found, at, out.look, out.console.width)))


def _from_here(at: State) -> str:
    seat = f" in seat {at.seat + 1}" if at.seat else ""
    return f" of games from here.\nIt is your turn{seat}, {standing(at)}."


def _lines(found: Outlook, at: State | None, look: Look, width: int) -> Iterator[RenderableType]:
    rules, exact = found.rules, found.start_exact
    if at:
        yield _sentence("You win ", found.win, _from_here(at), exact=found.exact)
        yield Text()
    yield heading(f"Best play for two: {title(rules)}")
    yield from by_seat(at or found.start)
    given = f" if the second starts with {rules.head_start:,}" if rules.head_start else ""
    yield _sentence(
        "The first player wins ", found.first_player_wins, f" of games{given}.", exact=exact
    )
    if head_start := found.fair_head_start:
        fair = (
            f"The fairest head start for the second player is {head_start:,}.\nWith that, the "
            "first player wins "
        )
        yield _sentence(fair, found.first_wins_with_head_start, ".", exact=exact)
    else:
        yield Text("No head start for the second player makes the game fairer.")
    if found.approximation:
        yield Text(approximate(found.approximation), "warning")
    yield Text()
    yield from _map(found, win_map(rules, found.loadouts), look, width)


def _whole_table(found: Outlook, at: State, look: Look) -> Iterator[RenderableType]:
    count, places = len(at.players), 3 if found.exact else 1
    scores = scores_from_mover(at)
    many = NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else count
    words, after = "You win ", _from_here(at)
    if len(set(scores)) == 1:
        who = "going first wins" if at.seat == 0 else "the next to throw wins"
        words, after = f"With all {many} on {scores[0]:,}, {who} ", "."
    yield _sentence(words, found.win, after, exact=False, places=0)
    yield Text()
    yield heading(f"Best play for {many}: {title(found.rules)}")
    yield from by_seat(at)
    rows = []
    for n, (score, chance) in enumerate(zip(scores, found.chances, strict=True)):
        figures = {"Score": f"{score:,}", "Win chance": percent(chance, places)}
        rows.append((f"Seat {(at.seat + n) % count + 1}", figures))
    yield from figure_rows("Player", rows, look)
    if found.approximation:
        yield Text(approximate(found.approximation), "warning")


def _sentence(before: str, chance: float, after: str, *, exact: bool, places: int = 1) -> Text:
    """`places` is for a figure that is not exact."""
    figure = percent(chance, 3) if exact else percent(chance, places, "about ")
    return Text.assemble(before, (figure, "points"), after)


def _cell(chance: float, width: int) -> Text:
    figure = percent(chance, 0).removesuffix("%")
    shade = _SHADES[min(int(chance * len(_SHADES)), len(_SHADES) - 1)]
    return Text(f"{figure:>{width - 1}} ", f"color(16) on color({shade})")


def _map(found: Outlook, chart: Map, look: Look, width: int) -> Iterator[RenderableType]:
    rules = found.rules
    first = " as first player" if found.seat_matters else ""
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
    shown = slice(None, None, ceil_div(len(heads), max((width - margin) // cell, 1)))
    yield Text(" " * margin + across, "faint")
    yield Text.assemble((f"{down} ", "faint"), *(f"{h:>{cell - 1}} " for h in heads[shown]))
    for row, chances in zip(chart.rows, chart.chances, strict=True):
        yield Text.assemble(f"{row:>{margin - 1}} ", *(_cell(c, cell) for c in chances[shown]))
