"""A position as the solutions see it: who can still win, and which two-player games they make.

Nothing here loads numpy.
"""

from itertools import combinations

from ai.solver.grid import Grid, check, grid_for, holds_exactly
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
    # Pairs with the same dice share a grid, so 20 players with fair dice need one call, not 190.
    by_dice = {(players[one].loadout, players[other].loadout): (one, other) for one, other in pairs}
    return list(dict.fromkeys(grid_for(state.rules, players, seats) for seats in by_dice.values()))


def check_size(state: State) -> None:
    """Raises BadInput, with the estimate, if the position's game is too large to solve."""
    for grid in grids(state):
        check(grid)


def why_estimated(state: State) -> str | None:
    """Why the position's win chances are not exact, to follow "Approximate: "; None if they are."""
    rules, players = state.rules, [state.players[seat] for seat in contenders(state)]
    offer = state.offer or state.taken
    if len(players) > 2:
        return "with more than two players, win chances are estimated from the two-player game"
    if rules.rounds:
        return "a game of fixed rounds is solved by the lead alone"
    if offer and not offer.dice_left:
        return "nobody counted the dice that this piggyback leaves"
    if holds_exactly(rules, players, offer.stake if state.offer and offer else state.stake):
        return None
    if rules.exact_finish or rules.piggyback:
        return "no throw scores points like these, so they are rounded"
    return "no throw scores points like these, so a tie can't be judged exactly"
