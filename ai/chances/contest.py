"""A position as the solutions see it: who can still win, and which two-player games they make."""

from itertools import combinations

from ai.solution.grid import Grid, grid_for
from farkle.game.state import State, changed
from farkle.game.turn_order import contenders


def turn_start(state: State) -> State:
    """The start of this turn with nothing on offer, and with only the contenders, in order."""
    seats = contenders(state)
    players = tuple(state.players[seat] for seat in seats)
    start = State(state.rules, players, state.rules.dice, seats.index(state.seat), state.round)
    if state.play_off:  # a last round, which ends as it comes back to the first seat
        return changed(start, closer=0, play_off=tuple(range(len(seats))))
    return start if state.closer is None else changed(start, closer=seats.index(state.closer))


def still_to_play(start: State) -> int:
    """In the last round: how many rivals are yet to have their last turn."""
    end = start.closer if start.rules.ending == "last-turn" and start.closer else 0
    return (end - start.seat - 1) % len(start.players)


def grid_between(start: State, seat: int, rival: int) -> Grid:
    """Its first side is whichever of the two plays first."""
    return grid_for(start.rules, start.players, (min(seat, rival), max(seat, rival)))


def grids(state: State) -> list[Grid]:
    """Every two-player game that the position's win chances are read from."""
    players = tuple(state.players[seat] for seat in contenders(state))
    pairs = combinations(range(len(players)), 2)
    return list(dict.fromkeys(grid_for(state.rules, players, seats) for seats in pairs))
