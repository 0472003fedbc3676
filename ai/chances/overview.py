"""A solved game at a glance: the fairest head start, and win chances across the board."""

from dataclasses import dataclass, replace

import numpy as np

from ai import Progress
from ai.chances.fetch import solution
from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import ceil_div, round_number_from
from ai.solver.grid import FAIR, Loadouts, starting_grid
from ai.solver.solution import Pairs, Solution
from farkle.game.state import seems_opened
from farkle.rulebook.badges import at_one_table, head_start
from farkle.rulebook.rules import Rules

MOST_TICKS = 10


@dataclass(frozen=True, slots=True)
class Map:
    """The first player's chance as their turn starts: by the two scores, or by round and lead."""

    rows: list[int]
    columns: list[int]
    chances: list[list[float]]


def _first_seat(
    solved: Solution, scores: tuple[Ints, Ints], modes: tuple[Ints, Ints], rounds_left: Ints
) -> Floats:
    """It is the other side of the second seat's chance, as that player ends a turn."""
    facts = np.broadcast_arrays(scores[1], modes[1], scores[0], modes[0], 1, rounds_left)
    return 1 - solved.chance(Pairs._make(fact.ravel() for fact in facts)).reshape(facts[0].shape)


def fair_head_start(
    rules: Rules, progress: Progress | None = None, loadouts: Loadouts = FAIR
) -> tuple[int, float]:
    """The second player's head start that makes the game most even, and the first's chance then.

    It comes on top of any that their badges give.
    """
    first, second = (head_start(rules, dice) for dice in at_one_table([*loadouts, (), ()])[:2])
    grid, nothing = starting_grid(rules, 2, loadouts), np.array(0)
    while True:
        solved, most = solution(grid, progress), rules.target
        if rules.rounds:
            most = solved.horizon * grid.step
        elif grid.rules.opening:
            most -= (grid.size - grid.unopened) * grid.unit
        starts, new = (
            np.arange(max(ceil_div(most - second, grid.step), 1)) * grid.step,
            grid.mode(0, nothing),
        )
        chances = _first_seat(
            solved, (nothing + first, starts + second), (new, new), np.array(rules.rounds)
        )
        if chances[-1] <= 1 / 2 or grid.unopened in (0, grid.size):
            fairest = int(np.abs(chances - 1 / 2).argmin())
            return int(starts[fairest]), float(chances[fairest])
        grid = replace(grid, unopened=grid.size)


def _spacing(span: int, unit: int = 1) -> int:
    """The least round number that cuts a span into few enough parts."""
    return round_number_from(max(ceil_div(span, MOST_TICKS), unit), (1, 2, 3, 4, 5))


def win_table(rules: Rules, loadouts: Loadouts = FAIR) -> tuple[Floats, int]:
    """The first seat's chance as a fresh turn starts, and the step in points between cells.

    It is by [my score, their score]; for fixed rounds by [round - 1, my lead], level in the middle.
    """
    solved = solution(grid := starting_grid(rules, 2, loadouts))
    if rules.rounds:
        reach = solved.horizon
        leads = np.arange(-reach, reach + 1) * grid.step
        return _by_lead(solved, rules, np.arange(rules.rounds) + 1, leads), grid.step
    return _by_scores(solved, np.arange(0, rules.target, grid.step)), grid.step


def _by_lead(solved: Solution, rules: Rules, rounds: Ints, leads: Ints) -> Floats:
    """Both players are taken to have opened, once they have had a turn."""
    modes, left = solved.grid.mode(0, rounds[:, None] > 1), rules.rounds + 1 - rounds[:, None]
    return _first_seat(solved, (leads, np.array(0)), (modes, modes), left)


def _by_scores(solved: Solution, scores: Ints) -> Floats:
    modes = solved.grid.mode(0, seems_opened(scores))
    return _first_seat(solved, (scores[:, None], scores), (modes[:, None], modes), np.array(0))


def win_map(rules: Rules, loadouts: Loadouts = FAIR) -> Map:
    solved = solution(grid := starting_grid(rules, 2, loadouts))
    if rules.rounds:
        spacing = _spacing(solved.horizon * grid.step // 4)
        rounds = np.array(sorted({*range(1, rules.rounds, _spacing(rules.rounds)), rules.rounds}))
        leads = np.arange(-5, 6) * spacing
        chances = _by_lead(solved, rules, rounds, leads)
        return Map(rounds.tolist(), leads.tolist(), chances.tolist())
    last = (rules.target - 1) // grid.step * grid.step
    scores = np.array(sorted({*range(0, last, _spacing(rules.target, grid.step)), last}))
    return Map(scores.tolist(), scores.tolist(), _by_scores(solved, scores).tolist())
