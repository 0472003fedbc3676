"""`farkle review`, and the same page after a game."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ai.coaching.advice import MARKS
from ai.coaching.evaluators import A_WIN
from ai.coaching.reasons import percent
from ai.coaching.review import MARK_NAMES, Card, Decision, Review, Throw, review
from farkle.game.actions import Roll, Total
from farkle.game.notation import spell, spell_dice
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rulebook.rules import title
from farkle.text import listed
from tui.console.output import Output, grid, heading
from tui.console.theme import Look
from tui.reports.win_chart import chart_lines

WORST = 5  # decisions shown
EXTREMES = 3  # throws shown, of each kind
_MARK_STYLES = dict(zip(MARK_NAMES, ("warning", "hot", "bad"), strict=True))


def report(out: Output, table: Table) -> None:
    with out.progress("Reviewing") as progress:
        found = review(table, progress)
    out.answer(_data(found), lambda: render(found, out.look, out.console.width))


def _data(found: Review) -> dict[str, object]:
    def card(player: Card) -> dict[str, object]:
        keys = ("name", "start", "result", "luck", "error", "decisions", "accuracy", "grade")
        data = {key: getattr(player, key) for key in keys}
        if found.by_chance:
            return data
        in_points = {"luck_points": player.luck * A_WIN, "error_points": player.error * A_WIN}
        return data | {"luck": 0.0, "error": 0.0} | in_points

    def mistake(decision: Decision) -> dict[str, object]:
        state = decision.state
        return {
            "player": state.player.name,
            "turn": decision.turn,
            "round": state.round,
            "scores": [player.score for player in state.players],
            "turn_points": state.stake,
            "showing": state.showing,
            "played": spell(decision.played),
            "best": spell(decision.best),
            "cost": decision.cost if found.by_chance else 0.0,
            **({} if found.by_chance else {"cost_points": decision.cost * A_WIN}),
            "mark": decision.mark,
        }

    return {
        "players": list(map(card, found.players)),
        "mistakes": list(map(mistake, found.mistakes)),
        "exact": found.exact,
        "notes": found.caveats,
    }


def render(found: Review, look: Look, width: int) -> RenderableType:
    return Group(*_lines(found, look, width))


def _amount(found: Review, wins: float, sign: str = "") -> str:
    """In points of win chance; or in plain points, if the review is by those."""
    return f"{wins * 100:{sign}z.1f}" if found.by_chance else f"{wins * A_WIN:{sign}z,.0f}"


def _lines(found: Review, look: Look, width: int) -> Iterator[RenderableType]:
    names = [look.spelt(player.name) for player in found.players]
    yield heading(f"Review: {title(found.rules)}{'' if found.over else ' (unfinished)'}")
    if verdict := _verdict(found):
        yield Text(look.spelt(verdict))
    for caveat in found.caveats:
        yield Text(f"Approximate. {caveat}", "warning")
    if len(found.chart) > 1:
        whose = f"{names[0]}'s win chance" if len(names) == 2 and not look.plain else "Win chances"
        yield from (Text(), heading(f"{whose} through the game"))
        yield from chart_lines(found.chart, names, look, width)
    unit = "points of win chance" if found.by_chance else "points"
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
    return (
        f"{winner.name} won, from a {winner.start:.1%} chance: the dice gave "
        f"{_amount(found, luck, '+')} points, and the play {_amount(found, skill, '+')}."
    )


def _cards(found: Review, look: Look, width: int) -> Iterator[RenderableType]:
    rows = []
    for player in found.players:
        accuracy = player.accuracy
        figures = {"Score": f"{player.score:,}"}
        if found.by_chance:
            figures |= {"Start": percent(player.start, 0), "Result": percent(player.result, 0)}
        figures |= {
            "Luck": _amount(found, player.luck, "+"),
            "Error": _amount(found, player.error),
            "Accuracy": "" if accuracy is None else percent(accuracy),
            "Grade": player.grade or "",
        }
        rows.append((look.spelt(player.name), figures))
    if look.plain:
        for name, figures in rows:
            said = (f"{column.lower()} {figure}" for column, figure in figures.items() if figure)
            yield Text(f"{name}: {', '.join(said)}")
    else:
        columns = [c for c in rows[0][1] if width >= 76 or c in ("Luck", "Error", "Grade")]
        table = grid(look, "Player", *(f">{column}" for column in columns))
        for name, figures in rows:
            table.add_row(name, *(figures[column] for column in columns))
        yield table
    yield Text(
        "Luck: what the throws gave, against the average. Error: what the choices cost.", "faint"
    )
    yield Text("Accuracy: 100% is the best move every time, and 0% is moving at random.", "faint")


def _position(state: State) -> str:
    rivals = [f"{p.score:,}" for seat, p in enumerate(state.players) if seat != state.seat]
    scores = f"{state.player.score:,}" + f" against {listed(rivals)}" * bool(rivals)
    streak = state.player.farkles
    facts = [
        f"On {scores}",
        *["last turn"] * state.last_turn,
        *[f"after {streak} farkle{'s' * (streak > 1)}"] * bool(streak),
        *[f"{state.stake:,} at stake"] * bool(state.stake),
        f"{spell_dice(state.showing)} showing.",
    ]
    return ", ".join(facts)


def _mistakes(found: Review, look: Look) -> Iterator[RenderableType]:
    if not found.mistakes:
        decided = any(player.decisions for player in found.players)
        least = _amount(found, MARKS[0])
        yield Text(f"None cost {least} points or more." if decided else "No choices were recorded.")
    for decision in found.mistakes[:WORST]:
        state, mark = decision.state, decision.mark or ""
        price = f"{mark.capitalize()}, costing {_amount(found, decision.cost)}"
        who = f": {look.spelt(state.player.name)} in round {state.round}"
        yield Text.assemble((price, _MARK_STYLES[mark]), who)
        played, best = (spell(decision.played), "bad"), (spell(decision.best), "good")
        for line in (
            Text(_position(state)),
            Text.assemble("Played ", played, "; best was ", best, "."),
        ):
            yield line if look.plain else Padding(line, (0, 0, 0, 2), expand=False)
    if (more := len(found.mistakes) - WORST) > 0:
        yield Text(f"And {more:,} more that cost {_amount(found, MARKS[0])} or over.")
    if found.mistakes:
        yield Text("To try these again: farkle review --practice", "faint")


def _throw(found: Review, throw: Throw, look: Look) -> Text:
    state = throw.state
    if isinstance(throw.action, Total):
        what = f"banked {throw.action.points:,}"
    else:
        what = f"threw {spell_dice(throw.action.dice)}" if isinstance(throw.action, Roll) else ""
        if throw.farkled:
            what += " and " * bool(what) + "farkled"
        what += f", with {state.stake:,} at stake" * bool(state.stake)
    figure, name = _amount(found, throw.luck, "+"), look.spelt(state.player.name)
    return Text.assemble(
        (f"{figure}:" if look.plain else f"{figure:>6} ", "good" if throw.luck > 0 else "bad"),
        f" {name} in round {state.round} {what}.",
    )
