"""`farkle solve`: who wins a two-player game, played perfectly."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ai.chances.everyone import win_chances
from ai.chances.fetch import solution
from ai.chances.overview import Map, fair_head_start, win_map
from ai.solution.grid import check, grid_for, holds_exactly
from farkle.errors import BadInput
from farkle.game.state import State, new_game
from farkle.rulebook.rules import Rules, title
from farkle.text import listed
from tui.console.output import Output, heading
from tui.console.theme import Look

# Backgrounds in the 256-colour palette, from losing (orange) to winning (blue). Black reads on all.
_SHADES = (202, 208, 215, 223, 255, 153, 117, 75, 33)


def report(out: Output, rules: Rules, *, at: State | None = None, fresh: bool = False) -> None:
    if at and len(at.players) < 2:
        raise BadInput("--scores needs your score and then your rival's, like --scores 3000,4500.")
    start = new_game(rules, ["First", "Second"])
    asked = at or start
    grids = list(dict.fromkeys(grid_for(rules, state.players) for state in (start, asked)))
    for grid in grids:
        check(grid)
    with out.progress("Solving") as progress:
        for grid in grids:
            solution(grid, progress, fresh=fresh)
        head_start, evened = fair_head_start(rules, progress)
    first, win = win_chances(start)[0], win_chances(asked)[asked.seat]
    exact = holds_exactly(rules, asked.players)

    def lines() -> Iterator[RenderableType]:
        yield heading(f"Best play for two: {title(rules)}")
        given = f" with the second's head start of {rules.head_start:,}" * bool(rules.head_start)
        yield _sentence("The first player wins ", first, f"{given}.", exact=not rules.rounds)
        if head_start:
            fair = f"The fairest head start for the second is {head_start:,}: the first then wins "
            yield _sentence(fair, evened, ".", exact=not rules.rounds)
        else:
            yield Text("No head start for the second player makes the game fairer.")
        if at:
            yield _sentence(f"{_standing(at)}, you win ", win, ".", exact=exact)
        if not exact:
            yield Text(f"Approximate: {approximation(asked)}.", "warning")
        yield Text()
        yield from _map(rules, win_map(rules), out.look, out.console.width)

    data = {"first_player_wins": first, "win": win, "fair_head_start": head_start, "exact": exact}
    out.answer(data, lambda: Group(*lines()))


def approximation(state: State) -> str:
    """Why a position's win chances are not exact."""
    if len(state.players) > 2:
        return "with more than two players, win chances are estimated from the two-player game"
    if state.rules.rounds:
        return "a game of fixed rounds is solved by the lead alone"
    return "no throw scores points like these, so a tie can't be judged exactly"


def _sentence(before: str, chance: float, after: str, *, exact: bool) -> Text:
    figure = f"{chance:.3%}" if exact else f"about {chance:.1%}"
    return Text.assemble(before, (figure, "points"), after)


def _standing(state: State) -> str:
    count = len(state.players)
    rivals = [f"{state.players[(state.seat + n) % count].score:,}" for n in range(1, count)]
    return f"About to throw on {state.player.score:,} against {listed(rivals)}"


def _cell(chance: float, width: int) -> Text:
    percent = round(100 * chance)
    figure = "<1" if percent < 1 else ">99" if percent > 99 else str(percent)
    shade = _SHADES[min(int(chance * len(_SHADES)), len(_SHADES) - 1)]
    return Text(f"{figure:>{width - 1}} ", f"color(16) on color({shade})")


def _map(rules: Rules, chart: Map, look: Look, width: int) -> Iterator[RenderableType]:
    first = " as first player" * bool(rules.rounds or rules.ending == "finish-round")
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
