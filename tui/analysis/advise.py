"""`farkle advise`: every legal move from one throw, best first."""

from collections.abc import Iterator
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.text import Text

from ai.chances.fetch import solution
from ai.coaching.advice import Advice, advice, cost, points_advice
from ai.coaching.reasons import Option, percent
from ai.solution.grid import grid_for
from farkle.game.actions import Keep
from farkle.game.notation import spell, spell_dice
from farkle.game.state import State
from farkle.rulebook.odds import dice_after, farkle_chance
from farkle.rulebook.rules import title
from farkle.text import listed
from tui.analysis.solve import approximation
from tui.console.output import Output, grid, heading
from tui.console.theme import Look


def report(out: Output, state: State, *, with_scores: bool) -> None:
    if with_scores and len(state.players) > 1:
        with out.progress("Solving") as progress:
            solution(grid_for(state.rules, state.players), progress)
    # Without scores the target is no part of the question, and a bank can't end the game.
    endless = state if with_scores else replace(state, rules=replace(state.rules, rounds=1000))
    found = advice(state) if with_scores else points_advice(endless)
    data = {"moves": list(map(_move_data, found.moves)), "exact": found.exact, "why": found.why}
    out.answer(data, lambda: Group(*_lines(state, found, out.look, with_scores)))


def _move_data(move: Option) -> dict[str, object]:
    return {
        "action": "keep" if isinstance(move.action, Keep) else "bank",
        "dice": move.action.dice,
        "points": move.points,
        "expected": move.expected,
        "win": move.win,
    }


def _situation(state: State, with_scores: bool) -> str:
    facts = [f"{spell_dice(state.showing)} showing", f"{state.stake:,} at stake"]
    if with_scores:
        seats = len(state.players)
        scores = [f"{state.players[(state.seat + n) % seats].score:,}" for n in range(seats)]
        facts.append(f"you on {scores[0]}" + f" against {listed(scores[1:])}" * (seats > 1))
    if state.last_turn:
        facts.append("your last turn")
    return ", ".join(facts) + "."


def _figures(state: State, found: Advice, move: Option) -> dict[str, str]:
    """By column heading."""
    risk = farkle_chance(
        state.rules, dice_after(state.rules, state.dice_left, len(move.action.dice))
    )
    figures = {
        "Points": f"{move.points:,}",
        "Farkle risk": percent(risk, 0) if isinstance(move.action, Keep) else "",
        "Expected": f"{move.expected:,.1f}",
    }
    if move.win is not None:
        figures["Win chance"] = percent(move.win, 2 if found.exact else 1)
        figures["Cost"] = "" if move is found.moves[0] else f"{100 * cost(found, move.action):.2f}"
    return figures


def _ranking(state: State, found: Advice, look: Look) -> Iterator[RenderableType]:
    rows = [(spell(move.action), _figures(state, found, move)) for move in found.moves]
    if look.plain:
        for rank, (name, figures) in enumerate(rows, 1):
            said = (f"{column.lower()} {figure}" for column, figure in figures.items() if figure)
            yield Text(f"{rank}. {name}: {', '.join(said)}")
        return
    table = grid(look, ">", "Move", *(f">{column}" for column in rows[0][1]))
    for rank, (name, figures) in enumerate(rows, 1):
        table.add_row(str(rank), name, *figures.values(), style="good" if rank == 1 else None)
    yield table


def _lines(state: State, found: Advice, look: Look, with_scores: bool) -> Iterator[RenderableType]:
    game = title(state.rules)
    yield heading(f"Advice: {game if with_scores else game.partition(',')[0] + ', for points'}")
    yield Text(_situation(state, with_scores))
    if not found.moves:
        yield Text(found.why, "bad")
        return
    yield Text()
    yield Text.assemble("Best: ", (spell(found.moves[0].action), "good"), f". {found.why}")
    yield Text()
    yield from _ranking(state, found, look)
    yield Text()
    yield Text("Expected: the points banked this turn, on average, playing on for points.", "faint")
    if found.moves[0].win is None:
        yield Text("To play for the target instead, add --scores MINE,THEIRS.", "faint")
    else:
        yield Text("Cost: the points of win chance given away.", "faint")
        if not found.exact:
            yield Text(f"Approximate: {approximation(state)}.", "warning")
