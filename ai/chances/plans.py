"""A turn's plan: what each move is worth, from what each way of ending the turn is."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ai import Progress
from ai.chances.contest import turn_start
from ai.chances.endings import Planner, Positions, Turn, last_stakes
from ai.chances.planners import planner_for
from ai.compute.arrays import Floats, Ints
from ai.solver.turn import mover, unscaled, work_back
from ai.turn.choices import best_first
from ai.turn.graph import FULL
from farkle.game.actions import Decision, Fresh, Keep, Take
from farkle.game.engine import safest_first
from farkle.game.state import State


def shared_out(mine: float, rivals: Floats) -> Floats:
    """Everyone's chance, from the mover on: the rivals share the rest, in these proportions."""
    rivals = rivals + 1e-30
    return np.append(mine, rivals * (1 - mine) / rivals.sum())


class Plan:
    """One turn, for every stake from `held` up. Unlike `Batches`, it needs no numba."""

    def __init__(self, start: State, held: int, planner: Planner) -> None:
        self._start, self._held, self._planner = start, held, planner
        grid = planner.grid
        self._mover, self._step = mover(grid.rules, start.player.loadout), grid.step
        self._rivals: dict[tuple[int, int], Floats] = {}
        self._at = Positions.of([start])
        endings = planner.endings(self._at, held)
        scaled = endings.scaled(held // self._step)
        rows = int(last_stakes(scaled)[0]) + 1
        self.farkle = float(endings.farkle[0])  # the win chance after one
        self.banks = endings.banks[:, 0, :rows].T  # and after each bank, by [steps, offer]
        self.scaled = scaled[:, 0, :rows].T

    @cached_property
    def throws(self) -> Floats:
        """[steps, node]: the scaled worth of throwing."""
        return work_back(self._mover, self.scaled)

    @cached_property
    def _turn(self) -> Turn:
        stakes = self._held + self._step * np.arange(len(self.banks))
        return Turn(self._at, self._mover, stakes, self.scaled, self.throws)

    def _row(self, stake: Any) -> Any:
        """Of a stake from `held` up, or of an array of them."""
        return np.minimum((stake - self._held) // self._step, len(self.banks) - 1)

    def by_node(self, stakes: Ints) -> tuple[Floats, Floats]:
        """By [node, stake], the scaled worths of throwing and of banking."""
        rows = self._row(np.maximum(stakes, self._held))
        return np.minimum(self.throws[rows].T, 1), self.scaled[rows].T[self._mover.offers]

    def _from(self, stake: int) -> "Plan":
        return _plan(self._start, self._planner.plan_from(stake), self._planner)

    def _throwing(self, stake: int, node: int) -> tuple[float, float]:
        """The scaled worth, and the win chance."""
        worth = min(float(self.throws[self._row(stake), node]), 1.0)
        return worth, unscaled(worth, self.farkle)

    def throwing(self, state: State) -> float:
        """The win chance when a throw is due."""
        return self._throwing(state.stake, self._mover.graph.node_of(state))[1]

    def chances(self, state: State) -> Floats:
        """Everyone's, from the mover on, when a throw is due."""
        mine, node = self.throwing(state), self._mover.graph.node_of(state)
        if (place := (self._row(state.stake), node)) not in self._rivals:  # a review asks twice
            self._rivals[place] = self._planner.rivals(self._turn, *place)
        return shared_out(mine, self._rivals[place])

    def banked(self, state: State, points: int) -> float:
        """The win chance after a total of so many points, whose dice nobody may have counted."""
        plan = self._from(points)
        banks = plan.banks[plan._row(points)]
        if state.counts_dice(points):
            return float(banks[self._mover.offers[self._mover.graph.node_of(state)]])
        return float(np.median(banks))

    def _judged(self, state: State, move: Decision) -> tuple[float, float]:
        graph = self._mover.graph
        if isinstance(move, (Take, Fresh)):
            if isinstance(move, Take) and state.offer:
                stake = state.offer.stake
                return self._from(stake)._throwing(stake, graph.node_of(state))
            return self._throwing(0, FULL)
        points, node, wins, _ = graph.edge_of(state, move)
        if wins:
            return 1.0, 1.0
        if isinstance(move, Keep):
            return self._throwing(state.stake + points, node)
        place = self._row(state.stake + points), self._mover.offers[node]
        return float(self.scaled[place]), float(self.banks[place])

    def ranked(self, state: State) -> list[tuple[Decision, float]]:
        """Every legal move with its win chance, best first. Ties go to banks, then to points."""
        judged = {move: self._judged(state, move) for move in safest_first(state)}
        order = best_first(state, {move: worth for move, (worth, _) in judged.items()})
        return [(move, judged[move][1]) for move in order]


_plan = lru_cache(maxsize=32)(Plan)


def plan(state: State, progress: Progress | None = None) -> Plan:
    """For the turn in progress, in a game of two or more that is not over."""
    planner = planner_for(state, progress)
    return _plan(turn_start(state), planner.plan_from(state.stake), planner)
