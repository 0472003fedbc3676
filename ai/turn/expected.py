"""The points that a move can be expected to bank. Under plain rules, it loads no numpy."""

from ai.turn.turn import THOROUGH, best_turn, is_plain
from farkle.game.actions import Bank, Decision, Keep
from farkle.game.state import State
from farkle.rulebook.odds import dice_after
from farkle.rulebook.scoring import keeps


def expected_points(state: State, move: Decision) -> float:
    """The points banked this turn, on average, after a legal move and best play for points."""
    if not is_plain(state):
        from ai.turn.choices import plain_points, worths

        return worths(plain_points(state), state, [move])[move]
    assert isinstance(move, (Keep, Bank))
    points = keeps(state.rules, state.showing)[move.dice].points
    if isinstance(move, Bank):
        return float(state.stake + points)
    left = dice_after(state.rules, state.dice_left, len(move.dice))
    turn = best_turn(state.rules, state.minimum)
    if not turn.exact:
        turn = best_turn(state.rules, state.minimum, 0, THOROUGH // 8)
    return turn.look_ahead(state.stake + points, left)
