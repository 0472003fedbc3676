"""A position as the solutions see it: who can still win, and whether their game is solved.

Nothing here loads numpy.
"""

from importlib.util import find_spec
from itertools import combinations
from typing import Literal

from ai.solver.grid import (
    MOST_SEATS,
    Grid,
    check,
    estimate,
    fits,
    grid_for,
    has_kingmakers,
    holds_points,
)
from farkle.game.state import Player, State, changed, stake_or_offer
from farkle.game.turn_order import contenders

WAIT_IN_A_GAME, WAIT_FOR_A_COMMAND = 2, 15  # seconds of one core


def _contending(state: State) -> tuple[Player, ...]:
    return tuple(state.players[seat] for seat in contenders(state))


def turn_start(state: State) -> State:
    """The start of this turn with nothing on offer, and with only the contenders, in order."""
    seats = contenders(state)
    players = tuple(state.players[seat] for seat in seats)
    start = State(state.rules, players, state.rules.dice, seats.index(state.seat), state.round)
    if state.play_off:  # a last round, which ends as it comes back to the first seat
        return changed(start, closer=0, play_off=tuple(range(len(seats))))
    return start if state.closer is None else changed(start, closer=seats.index(state.closer))


def grid_of(state: State) -> Grid | None:
    """The solved game that the position's win chances are read from; None if they are estimated.

    Four are solved only in a game so short that nobody would mind the wait.
    """
    players = _contending(state)
    if len(players) == 2:
        return grid_for(state.rules, players)
    some_are_out = len(players) < len(state.names_in_order)  # of a play-off
    if not 3 <= len(players) <= MOST_SEATS or some_are_out:
        return None
    if state.rules.undoes_banks:  # the solution would be an estimate too
        return None
    grid = grid_for(state.rules, players, range(len(players)))
    return grid if fits(grid) and (grid.seats == 3 or not is_long(grid, playing=True)) else None


def is_long(grid: Grid, *, playing: bool) -> bool:
    """Should the estimate serve, rather than anyone wait for this solve? Two always wait."""
    most = WAIT_IN_A_GAME if playing else WAIT_FOR_A_COMMAND
    # Where scores fall, it is hard to foresee how many sweeps the chances will take to settle.
    unforeseen = grid.falls if playing else grid.rules.bumps
    return grid.seats > 2 and (unforeseen or estimate(grid).seconds > most)


def check_size(state: State) -> None:
    """Raises BadInput, with the estimate, if the game would be too large to solve even for two."""
    players = _contending(state)
    pairs = combinations(range(len(players)), 2)
    # Pairs with the same dice share a grid, so 20 players with fair dice need one call, not 190.
    by_dice = {(players[one].loadout, players[other].loadout): (one, other) for one, other in pairs}
    for seats in by_dice.values():
        check(grid_for(state.rules, players, seats))


def why_estimated(state: State) -> str | None:
    """Why the position's win chances are not exact, even once its game is solved; None if they are.

    It follows "Approximate: ".
    """
    rules, players = state.rules, _contending(state)
    offer = state.offer or state.taken
    if rules.undoes_banks:
        return "these rules can take back banked points, so later banks are taken as typical ones"
    if len(players) > 2 and not grid_of(state):
        return f"with {len(players)} players, this game is too large to solve exactly"
    if rules.rounds:
        return "with a fixed number of rounds, only the gap between the scores is counted"
    if has_kingmakers(rules, len(players)):
        return "under these rules, best play for three or more can't be worked out exactly"
    if offer and offer.uncounted:
        return "nobody entered how many dice are left for this piggyback"
    if len(players) > 1 and holds_points(rules, players, stake_or_offer(state)):
        return None
    if rules.exact_finish or rules.piggyback:
        return "the dice can't make these exact scores, so they are rounded"
    return "the dice can't make these exact scores, so a tie can't be judged exactly"


def when_solved(grid: Grid, *, playing: bool) -> Literal["now", "later", "never"]:
    """For a game that is not solved yet. Unless that is `now`, the estimate serves meanwhile."""
    if grid.seats == 2:
        return "now"
    from ai.solver.solve import needs_numba

    # It is only looked for, since loading it would hold up the game that asks. If it is there but
    # does not load, the solve fails at once, and the estimate serves then.
    if needs_numba(grid) and find_spec("numba") is None:
        return "never"
    return "later" if is_long(grid, playing=playing) else "now"
