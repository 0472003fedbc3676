"""Every player's win chance at once."""

import numpy as np

from ai import Progress
from ai.chances.plans import plan, shared_out
from farkle.game.actions import Farkle
from farkle.game.engine import apply
from farkle.game.state import State
from farkle.game.turn_order import contenders


def win_chances(state: State, progress: Progress | None = None) -> tuple[float, ...]:
    """By seat. A shared win is shared out. Raises BadInput if the game is too large to solve."""
    seats = range(len(state.players))
    playing = state.winners or contenders(state)
    if state.over or len(playing) == 1:
        return tuple((seat in playing) / len(playing) for seat in seats)
    turn, first = plan(state, progress), playing.index(state.seat)
    order = [*playing[first:], *playing[:first]]
    if state.phase == "chance":
        chances = turn.chances(state)
    else:  # the rivals share the rest as they will after the best move
        best, mine = next(iter(turn.ranked(state)), (Farkle(), turn.farkle))
        rivals = np.ones(1)
        if len(order) > 2:
            rivals = np.take(win_chances(apply(state, best)[0], progress), order[1:])
        chances = shared_out(mine, rivals)
    by_seat = dict(zip(order, chances.tolist(), strict=True))
    return tuple(by_seat.get(seat, 0.0) for seat in seats)
