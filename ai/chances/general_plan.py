"""A turn's plan under any rules and with any dice, read from the general solver's solutions."""

from functools import cached_property, lru_cache

import numpy as np

from ai import Progress
from ai.chances.contest import grid_between, still_to_play
from ai.chances.fetch import solution
from ai.chances.many_rivals import against_all
from ai.general.solution import GeneralSolution, as_general
from ai.general.turn import mover, work_back
from ai.points.graph import FULL
from ai.solution.grid import steps
from ai.solution.solution import Pairs
from ai.solution.turn import Endings, Floats, Ints
from farkle.game.actions import Bank, Decision, Farkle, Fresh, Keep, Take
from farkle.game.engine import apply, legal_actions
from farkle.game.state import Player, State, changed


def _after_farkle(start: State, seat: int) -> Player:
    return apply(changed(start, seat=seat), Farkle())[0].players[seat]


class GeneralPlan:
    """One turn, for every stake from `held` up. `solved` is the game against each rival in turn."""

    def __init__(self, start: State, held: int, solved: tuple[GeneralSolution, ...]) -> None:
        self._start, self._held, self._solved = start, held, solved
        grid, me = solved[0].grid, start.player
        self._mover, self._step = mover(grid.rules, me.loadout), grid.step
        least = max(steps(max(start.minimum, 1) - held, grid.step), 0)
        top = max(game.chase.horizon for game in solved)
        if not grid.chased:
            top = steps(start.rules.target - me.score - held, grid.step)
        top = max(top, 1 if start.rules.exact_finish else max(least, 1))
        stakes, fallen = held + grid.step * np.arange(top + 1), _after_farkle(start, start.seat)
        rivals = [self._against(n, stakes, fallen) for n in range(len(solved))]
        # How nearly final my score is: see many_rivals.py.
        settled = np.append(me.score + stakes >= start.rules.target, False)[:, None] * 1.0
        if start.last_turn or start.rules.rounds:
            settled[:] = 1 / (1 + max(start.rules.rounds - start.round, 0))
        chances = against_all(rivals, settled)
        self.banks, self.farkle = chances[:-1], float(chances[-1, 0])  # the banks by [steps, offer]
        self._scaled = Endings(self.banks.T, chances[-1], np.array([least])).scaled().T

    def _against(self, n: int, stakes: Ints, fallen: Player) -> Floats:
        """[ending, offer]: my chance against one rival after each bank, and then after a farkle."""
        start, solved, grid = self._start, self._solved[n], self._solved[n].grid
        seat = (start.seat + 1 + n) % len(start.players)
        me, rival, side = start.player, start.players[seat], int(seat < start.seat)
        lead = np.append(me.score + stakes, fallen.score) - rival.score
        left = max(start.rules.rounds - start.round, 0)
        facts = me.score, grid.mode_of(me), rival.score, grid.mode_of(rival), side, left
        pair = Pairs._make(np.array([fact]) for fact in facts)
        may_take = start.rules.piggyback and n == 0 and grid.mode_of(rival) < grid.streaks
        taken = np.zeros((len(lead), len(self._mover.takers)))
        if not start.last_turn:
            banks = solved.banking(pair._replace(score=pair.score + stakes[0]), len(stakes))
            farkled = pair._replace(
                score=np.array([fallen.score]), mode=np.array([grid.mode_of(fallen)])
            )
            afresh = np.append(banks, solved.chance(farkled))
            if may_take:
                taken[:-1] = solved.taken(pair, stakes // self._step)[0]
        elif n < still_to_play(start):
            minimum = grid.minimum(grid.mode_of(rival))
            penalty = rival.score - _after_farkle(start, seat).score
            afresh = 1 - solved.last_turns.afresh(1 - side, lead, minimum, penalty)
            if may_take:
                taken[:-1] = solved.last_turns.taking(1 - side, np.array(me.score - rival.score))
        else:
            afresh = solved.last_turns.final(side, lead)
        worst: Floats = np.minimum(afresh[:, None], 1 - taken)
        return worst

    @cached_property
    def _throws(self) -> Floats:
        """[steps, node], scaled."""
        return work_back(self._mover, self._scaled[..., None])[..., 0]

    def _row(self, stake: int) -> int:
        return min((stake - self._held) // self._step, len(self.banks) - 1)

    def _from(self, stake: int) -> "GeneralPlan":
        return _general_plan(self._start, self._solved[0].plan_from(stake), self._solved)

    def _throwing(self, stake: int, node: int) -> tuple[float, float]:
        """The scaled worth, and the win chance."""
        worth = min(float(self._throws[self._row(stake), node]), 1.0)
        return worth, self.farkle + (1 - self.farkle) * worth

    def throwing(self, state: State) -> float:
        """The win chance when a throw is due."""
        return self._throwing(state.stake, self._mover.graph.node_of(state))[1]

    def banked(self, state: State, points: int) -> float:
        """The win chance after a total of so many points, whose dice nobody may have counted."""
        plan = self._from(points)
        banks = plan.banks[plan._row(points)]
        if points == state.stake:
            return float(banks[self._mover.offers[self._mover.graph.node_of(state)]])
        return float(np.median(banks))

    def _judged(self, state: State, move: Decision) -> tuple[float, float]:
        graph = self._mover.graph
        if isinstance(move, (Take, Fresh)):
            if isinstance(move, Take) and state.offer:
                stake = state.offer.stake
                return self._from(stake)._throwing(stake, graph.node_of(state))
            return self._throwing(0, FULL)
        points, node, wins = graph.edge_of(state, move)
        if wins:
            return 2.0, 1.0  # before any bank that merely looks as safe
        if isinstance(move, Keep):
            return self._throwing(state.stake + points, node)
        place = self._row(state.stake + points), self._mover.offers[node]
        return float(self._scaled[place]), float(self.banks[place])

    def ranked(self, state: State) -> list[tuple[Decision, float]]:
        """Every legal move with its win chance, best first. Ties go to banks, then to points."""
        moves = sorted(legal_actions(state), key=lambda move: not isinstance(move, (Bank, Fresh)))
        judged = [(move, *self._judged(state, move)) for move in moves]
        return [(move, win) for move, _, win in sorted(judged, key=lambda row: -np.float32(row[1]))]


_general_plan = lru_cache(maxsize=16)(GeneralPlan)


def general_plan(start: State, stake: int, progress: Progress | None) -> GeneralPlan:
    """From the start of a turn, as `turn_start` gives it."""
    seats = [(start.seat + n) % len(start.players) for n in range(1, len(start.players))]
    grids = [grid_between(start, start.seat, seat) for seat in seats]
    solved = tuple(as_general(solution(grid, progress)) for grid in grids)
    return _general_plan(start, solved[0].plan_from(stake), solved)
