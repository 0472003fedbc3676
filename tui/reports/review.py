"""`farkle review`, and the same page after a game."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ai.coaching.advice import MARKS
from ai.coaching.decision import MARK_NAMES
from ai.coaching.results import review_game
from ai.coaching.review import FEWEST_TO_GRADE, Review, Throw, note_errors
from ai.turn.measures import A_WIN
from farkle.game.actions import Roll, Total
from farkle.game.notation import spell, spell_lettered
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rulebook.rules import title
from farkle.text import listed, percent
from tui.console.charts import plural
from tui.console.output import Output, grid, heading, plain_figures
from tui.console.theme import Look
from tui.reports.win_chart import chart_lines

WORST = 5  # decisions shown
EXTREMES = 3  # throws shown, of each kind
_MARK_STYLES = dict(zip(MARK_NAMES, ("warning", "hot", "bad"), strict=True))


def report(out: Output, table: Table) -> None:
    with out.progress("Reviewing") as progress:
        found = review_game(table, progress=progress)
    note_errors(table, found.details)
    out.answer(found.to_dict(), lambda: render(found.details, out.look, out.console.width))


def render(found: Review, look: Look, width: int) -> RenderableType:
    return Group(*_lines(found, look, width))


def _amount(found: Review, wins: float, sign: str = "") -> str:
    """In percentage points of win chance, marked so; or in points, if the review is by those."""
    return f"{wins:{sign}z.1%}" if found.by_chance else f"{wins * A_WIN:{sign}z,.0f}"


def _in_words(found: Review, wins: float) -> str:
    return (
        f"{wins * 100:.1f} percentage points" if found.by_chance else f"{wins * A_WIN:,.0f} points"
    )


def _lines(found: Review, look: Look, width: int) -> Iterator[RenderableType]:
    names = [look.spelt(player.name) for player in found.players]
    yield heading(f"Review: {title(found.rules)}{'' if found.over else ' (unfinished)'}")
    yield Text(look.spelt(found.lesson), "good")
    if verdict := _verdict(found):
        yield from (Text(), Text(look.spelt(verdict)))
    for caveat in found.caveats:
        yield Text(f"Approximate. {caveat}", "warning")
    if len(found.chart) > 1:
        whose = f"{names[0]}'s win chance" if len(names) == 2 and not look.plain else "Win chances"
        yield from (Text(), heading(f"{whose} through the game"))
        yield from chart_lines(found.chart, names, look, width)
    unit = "percentage points of win chance" if found.by_chance else "points"
    yield from (Text(), heading(f"Luck and error, in {unit}"))
    yield from _cards(found, look, width)
    yield from (Text(), heading("Worst decisions"))
    yield from _mistakes(found, look)
    for name, sign in (("Luckiest", 1), ("Unluckiest", -1)):
        if throws := [t for t in found.throws[::sign][:EXTREMES] if sign * t.luck > 1e-5]:
            yield from (Text(), heading(f"{name} throws"))
            yield from (_throw(found, throw, look) for throw in throws)


def _verdict(found: Review) -> str:
    """Who won, and for two players how much of it was the dice."""
    if not found.over or len(found.players) == 1:
        return ""
    winners = [player for player in found.players if player.result]
    if len(winners) > 1:
        return f"{listed([player.name for player in winners])} shared the win."
    (winner,) = winners
    if len(found.players) > 2 or not found.by_chance:
        return f"{winner.name} won."
    (loser,) = (player for player in found.players if player is not winner)
    luck, skill = winner.luck - loser.luck, loser.error - winner.error
    dice, play = (
        f"{'added' if change > -5e-4 else 'took'} {abs(change) * 100:.1f}"
        for change in (luck, skill)
    )
    return (
        f"{winner.name} won, {winner.score:,} to {loser.score:,}. To a starting chance of "
        f"{winner.start:.1%}, the dice {dice} percentage points, and the play {play}."
    )


def _cards(found: Review, look: Look, width: int) -> Iterator[RenderableType]:
    rows = []
    for player in found.players:
        accuracy = player.accuracy if player.grade else None
        figures = {"Score": f"{player.score:,}"}
        if found.by_chance:  # in place of the score, which is in other units
            figures = {"Start": percent(player.start, 0), "Result": percent(player.result, 0)}
        figures |= {
            "Luck": _amount(found, player.luck, "+"),
            "Error": _amount(found, player.error),
            "Accuracy": "" if accuracy is None else percent(accuracy, 1),
            "Grade": player.grade or "",
        }
        rows.append((look.spelt(player.name), figures))
    if look.plain:
        for name, figures in rows:
            yield Text(f"{name}: {plain_figures(figures)}")
    else:
        columns = [c for c in rows[0][1] if width >= 76 or c in ("Luck", "Error", "Grade")]
        columns = [c for c in columns if any(figures[c] for _, figures in rows)]
        table = grid(look, "Player", *(f">{column}" for column in columns))
        for name, figures in rows:
            table.add_row(name, *(figures[column] for column in columns))
        yield table
    yield Text(
        "Luck: what the throws gave, against the average. Error: what the choices cost.", "faint"
    )
    if any(player.grade for player in found.players):
        yield Text(
            "Accuracy: 100% is the best move every time, and 0% is moving at random.", "faint"
        )
    if any(player.decisions and not player.grade for player in found.players):
        yield Text(f"A grade needs {FEWEST_TO_GRADE} decisions: play a longer game.", "faint")


def _position(state: State) -> str:
    rivals = [f"{p.score:,}" for seat, p in enumerate(state.players) if seat != state.seat]
    facts = [f"On {state.player.score:,}" + (f" against {listed(rivals)}" if rivals else "")]
    if state.last_turn:
        facts.append("last turn")
    if state.player.farkles:
        facts.append(f"after {plural(state.player.farkles, 'farkle')}")
    if state.stake:
        facts.append(f"{state.stake:,} at stake")
    if offer := state.offer:
        facts.append(f"offered {offer.stake:,} and {plural(offer.dice_left, 'die', 'dice')}.")
    else:
        facts.append(f"{spell_lettered(state.showing, state.which)} showing.")
    return ", ".join(facts)


def _mistakes(found: Review, look: Look) -> Iterator[RenderableType]:
    if not found.mistakes:
        decided = any(player.decisions for player in found.players)
        least = _in_words(found, MARKS[0])
        yield Text(f"None cost {least} or more." if decided else "No choices were recorded.")
    for decision in found.mistakes[:WORST]:
        state, mark = decision.state, decision.mark or ""
        price = f"{mark.capitalize()}, costing {_in_words(found, decision.cost)}"
        who = f": {look.spelt(state.player.name)} in round {state.round}"
        yield Text.assemble((price, _MARK_STYLES[mark]), who)
        played, best = (spell(decision.played), "bad"), (spell(decision.best), "good")
        for line in (
            Text(_position(state)),
            Text.assemble("Played ", played, "; best was ", best, "."),
        ):
            yield line if look.plain else Padding(line, (0, 0, 0, 2), expand=False)
    if (more := len(found.mistakes) - WORST) > 0:
        yield Text(f"And {more:,} more that cost {_in_words(found, MARKS[0])} or over.")
    if found.mistakes:
        yield Text("To try these again: farkle review --practice", "faint")


def _throw(found: Review, throw: Throw, look: Look) -> Text:
    state = throw.state
    if isinstance(throw.action, Total):
        what = f"banked {throw.action.points:,}"
    else:
        what = (
            f"threw {spell_lettered(throw.action.dice, throw.action.which)}"
            if isinstance(throw.action, Roll)
            else ""
        )
        if throw.farkled:
            what = f"{what} and farkled" if what else "farkled"
        if state.stake:
            what += f", with {state.stake:,} at stake"
    figure, name = _amount(found, throw.luck, "+"), look.spelt(state.player.name)
    return Text.assemble(
        (f"{figure}:" if look.plain else f"{figure:>7} ", "good" if throw.luck > 0 else "bad"),
        f" {name} in round {state.round} {what}.",
    )
