"""Advice on one throw: every legal move, what each is worth, and why the best is best."""

from dataclasses import dataclass

from ai import Progress
from ai.chances.everyone import win_chances
from ai.coaching.evaluators import A_WIN, evaluator_for
from ai.coaching.reasons import Option, reason, reason_against
from ai.points.turn import best_turn, expected_points
from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Keep
from farkle.game.engine import legal_actions
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rulebook.odds import point_step
from farkle.rulebook.scoring import keeps

__all__ = ["MARKS", "Advice", "advice", "cost", "points_advice", "price", "why_not", "win_chances"]

MARKS = (0.005, 0.02, 0.05)  # the win chance lost by a slip, a mistake and a blunder


@dataclass(frozen=True, slots=True)
class Advice:
    moves: tuple[Option, ...]  # best first
    exact: bool
    why: str


def _deciding(state: State) -> None:
    if not state.showing:
        raise IllegalAction("The game is over." if state.over else "No dice are showing yet.")


def _option(state: State, move: Keep | Bank, worth: float, *, by_chance: bool) -> Option:
    points = keeps(state.rules, state.showing)[move.dice].points
    return Option(move, points, expected_points(state, move), worth if by_chance else None, worth)


def advice(state: State, progress: Progress | None = None) -> Advice:
    """By win chance; or by points, in solitaire and under rules that are too large to solve."""
    _deciding(state)
    evaluator = evaluator_for([state], progress)
    ranked = evaluator.ranked(state) if legal_actions(state) else []
    moves = tuple(
        _option(state, move, worth, by_chance=evaluator.by_chance) for move, worth in ranked
    )
    return Advice(moves, evaluator.exact(state), reason(state, moves))


def points_advice(state: State) -> Advice:
    """By the points expected from this turn alone, whatever the scores."""
    _deciding(state)
    rules = state.rules
    worths = {move: expected_points(state, move) / A_WIN for move in legal_actions(state)}
    ranked = sorted(worths, key=lambda move: (-worths[move], isinstance(move, Keep)))
    moves = tuple(_option(state, move, worths[move], by_chance=False) for move in ranked)
    exact = best_turn(rules, state.minimum).exact and not state.stake % point_step(rules)
    return Advice(moves, exact, reason(state, moves))


def cost(advice: Advice, move: Keep | Bank) -> float:
    """The win chance that a legal move gives away. By points, 10,000 count as a whole win."""
    for option in advice.moves:
        if option.action == move:
            return max(advice.moves[0].worth - option.worth, 0.0)
    raise IllegalAction(f"{spell(move)} is not a legal move here.")


def why_not(state: State, advice: Advice, move: Keep | Bank) -> str:
    """A sentence on why the best move beats this one, or on the best move if this is it."""
    best, played = advice.moves[0], next(each for each in advice.moves if each.action == move)
    return advice.why if played is best else reason_against(state, best, played)


def price(advice: Advice, move: Keep | Bank) -> str:
    """A move's cost, in words."""
    lost = cost(advice, move)
    if advice.moves[0].win is None:
        return f"{lost * A_WIN:,.0f} expected points"
    return f"{'' if advice.exact else 'about '}{lost * 100:.1f} points of win chance"
