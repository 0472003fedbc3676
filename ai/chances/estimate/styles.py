"""A few hundred styles of playing one turn, from timid to all-or-nothing, and how each ends.

A style has a goal, under which it never banks, and some greed for points beyond that. Any likely
turn is close to one of them, so choosing the best style stands in for working the turn out.
"""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ai.chances.estimate.turn_ends import turn_ends
from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import ceil_div
from ai.solver.grid import MOST_STAKES, Grid
from ai.solver.last_turn import usual_steps, within_reach
from ai.solver.turn import FORBIDDEN, Mover, mover, work_back
from ai.turn.graph import FULL
from farkle.rulebook.banking import highest_minimum
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules

_RARELY = 1e-4  # a stake that is reached less often than this is out of reach
# In units; and in pairs of a mode and a score. Beyond these, a unit is several steps.
_MOST_IN_A_TURN, _MOST_IN_A_GAME, _MOST_STANDINGS = 400, 600, 2400
# What reaching the goal is worth; over how many usual turns more points make up the rest; and how
# many of the lowest goals are all tried. Higher goals are tried at growing gaps.
_GREEDS = ((1, 0, 64), (0.7, 3, 24), (0.35, 4, 24), (0, 2, 4), (0, 4, 4), (0, 8, 4), (0, 20, 4))
_OVERSHOOT = 12  # usual turns: how far a turn is followed once it has all that it wants
# Under an exact finish, a bank that falls short is worth the chance of landing from there: in so
# many tries, if the game lasts for them so often, and less the chance that the player has already.
_NEAR_MISSES = ((0, 0, 0), (1, 0.4, 0), (1, 0.9, 0.15), (2, 0.9, 0.35), (3, 0.8, 0.05))


def _plain(rules: Rules, loadout: Loadout) -> Mover:
    return mover(replace(rules, exact_finish=False), loadout)


@lru_cache(maxsize=32)
def _reach(rules: Rules, loadout: Loadout) -> Floats:
    """[n, offer]: the best chance of banking n steps, for as far as that matters."""
    grid = Grid(rules, point_step(rules))
    most = MOST_STAKES if rules.rounds else min(4 * grid.size + 200, MOST_STAKES)
    least = max(ceil_div(highest_minimum(rules), grid.step), 2)
    return within_reach(_plain(rules, loadout), _RARELY, most, least).T


@lru_cache(maxsize=32)
def _landing(rules: Rules, loadout: Loadout, most: int) -> Floats:
    """The best chance of banking exactly n steps, up to `most`."""
    player = mover(replace(rules, exact_finish=True), loadout)
    banks = np.full((most + 1, len(player.takers)), FORBIDDEN)
    banks[-1] = 1
    return np.append(0, work_back(player, banks, win=0)[-2::-1, FULL])


def usual_turn(rules: Rules, loadout: Loadout = ()) -> int:
    """In steps, the most that a turn averages by aiming for one sum: the scale of all else."""
    return max(round(usual_steps(_reach(rules, loadout)[:, 0])), 1)


def unit_of(rules: Rules) -> int:
    """The points that the estimate counts in. It is one step, unless the game is very long."""
    grid = Grid(rules, point_step(rules))
    turn = ceil_div(len(_reach(rules, ())), _MOST_IN_A_TURN)
    most = min(_MOST_IN_A_GAME, _MOST_STANDINGS // grid.modes)
    return grid.step * max(turn, 0 if rules.rounds else ceil_div(grid.size, most))


def _goals(every: int, most: int) -> Ints:
    gaps = np.log(max(most / every, 1)) / np.log1p(2 / every)
    rungs = np.append(np.arange(1, every), np.geomspace(every, most, int(gaps) + 2).round())
    return np.unique(np.minimum(rungs, most)).astype(np.int64)


class Styles:
    """By style, from the lowest goal up. The last never banks, so that every need has a style."""

    def __init__(self, rules: Rules, loadout: Loadout) -> None:
        self.reach, self.unit = _reach(rules, loadout), unit_of(rules)
        self._steps = self.unit // point_step(rules)
        self.most = most = min(ceil_div(len(self.reach) - 1, self._steps), _MOST_IN_A_GAME)
        usual, player, found = usual_turn(rules, loadout), _plain(rules, loadout), []
        for reached, turns, every in _GREEDS:
            past = np.arange((turns + _OVERSHOOT) * usual) + 1
            worths = reached + (1 - reached) * np.minimum(past / max(turns * usual, 1), 1)
            goals = _goals(every, most)
            banks = np.append(np.full(most * self._steps, FORBIDDEN), worths + 1e-9 * past)
            found.append((goals, self._played(player, banks, most - goals)))
        self._landing = partial(_landing, rules, loadout, most * self._steps)
        for tries, patience, held in _NEAR_MISSES if rules.exact_finish else ():
            later, goals = 1 - (1 - self._landing()[::-1]) ** tries, _goals(64, most)
            banks = np.append((patience * later[:-1] - held) / (1 - held), 1)
            banks[banks <= 0] = FORBIDDEN
            ends = self._played(mover(rules, loadout), banks, most - goals)
            found.append((np.where(ends.any(axis=1), (ends > 0).argmax(axis=1), goals), ends))
        found.append((np.array([most + 1]), np.zeros((1, most + 2))))
        goals, ends = map(np.concatenate, zip(*found, strict=True))
        order = goals.argsort(kind="stable")
        self.goals: Ints = goals[order]  # the least that each banks, in units
        self.ends: Floats = ends[order]  # [style, units banked], and last a winning hand
        self.farkles: Floats = np.maximum(1 - self.ends.sum(axis=1), 0)
        self._firsts = self.goals.searchsorted(np.arange(most + 2))

    def _played(self, player: Mover, worths: Floats, starts: Ints) -> Floats:
        """The ends of turns that begin so many units up one list of what banks are worth."""
        banks, stakes = np.tile(worths[:, None], len(player.takers)), starts * self._steps
        ends = turn_ends(player, banks, work_back(player, banks), stakes, FULL)
        # A bank between two units is shared between them, which keeps the mean.
        units = ((np.arange(len(worths)) - stakes[:, None]) / self._steps).clip(0, self.most)
        below, part = np.divmod(units, 1)
        out, styles = np.zeros((len(starts), self.most + 2)), np.arange(len(starts))[:, None]
        np.add.at(out, (styles, below.astype(int)), ends[:, :-1] * (1 - part))
        np.add.at(out, (styles, below.astype(int) + 1), ends[:, :-1] * part)
        out[:, -1] = ends[:, -1]
        return out

    def first_for(self, needs: Ints) -> Ints:
        """The first style that banks nothing under so many units. All later ones do likewise."""
        return np.asarray(self._firsts[np.clip(needs, 0, self.most + 1)])

    def reaching(self, needs: Ints) -> Floats:
        """The best chance of banking so many units."""
        best = np.maximum.accumulate(1 - self.farkles[::-1])[::-1]
        return np.asarray(best[self.first_for(needs)])

    def landing(self, points: Ints) -> Floats:
        """The best chance of banking exactly so many points."""
        best = np.append(self._landing(), 0)
        return np.asarray(best[(points * self._steps // self.unit).clip(0, len(best) - 1)])


styles = lru_cache(maxsize=32)(Styles)
