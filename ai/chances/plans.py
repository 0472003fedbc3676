"""From a position to what each way of ending the turn is worth, and so to each move's worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai import Progress
from ai.chances.contest import turn_start
from ai.chances.fetch import solution
from ai.chances.general_plan import GeneralPlan, general_plan
from ai.chances.many_rivals import against_all
from ai.solution.grid import first_kernels_know, grid_for, starting_grid, steps
from ai.solution.solution import Pairs, Solution
from ai.solution.turn import BANK, Endings, Floats, Ints, turn
from farkle.game.actions import Bank, Decision, Keep
from farkle.game.engine import legal_actions
from farkle.game.state import State, options
from farkle.rulebook.odds import dice_after
from farkle.rulebook.rules import Rules


class Positions(NamedTuple):
    """Many games, each at the start of a turn."""

    scores: Ints  # [game, seat], as are the next two
    opened: NDArray[np.bool_]
    farkles: Ints
    seat: Ints
    round: Ints
    closer: Ints  # -1 until someone reaches the target

    @classmethod
    def of(cls, states: Sequence[State]) -> "Positions":
        return cls(
            np.array([[player.score for player in s.players] for s in states], np.int64),
            np.array([[player.opened for player in s.players] for s in states], np.bool_),
            np.array([[player.farkles for player in s.players] for s in states], np.int64),
            np.array([s.seat for s in states], np.int64),
            np.array([s.round for s in states], np.int64),
            np.array([-1 if s.closer is None else s.closer for s in states], np.int64),
        )

    def take(self, games: Ints | NDArray[np.bool_] | slice) -> "Positions":
        return Positions._make(column[games] for column in self)


class Planner:
    """Reads from a solution what each way of ending a turn is worth, in many games at once."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        progress: Progress | None = None,
        solved: Solution | None = None,
    ) -> None:
        if not first_kernels_know(rules):
            raise ValueError("Only the general solver's plans know these rules.")
        self.rules, self.players = rules, players
        self.solved = solved or solution(starting_grid(rules, players), progress)
        self.grid = grid = self.solved.grid
        self._minimum = np.array([grid.minimum(mode) for mode in range(grid.modes)])
        self._after_farkle = np.array([grid.after_farkle(mode) for mode in range(grid.modes)])

    def modes(self, at: Positions) -> Ints:
        return at.farkles + (~at.opened & bool(self.grid.rules.opening)) * self.grid.streaks

    def _pairs(self, at: Positions) -> list[Pairs]:
        """The mover against each rival, in playing order."""
        games, modes = np.arange(len(at.seat)), self.modes(at)
        left = np.maximum(self.rules.rounds - at.round, 0)
        mine = at.scores[games, at.seat], modes[games, at.seat]
        seats = [(at.seat + n) % self.players for n in range(1, self.players)]
        return [
            Pairs(*mine, at.scores[games, seat], modes[games, seat], (seat < at.seat) * 1, left)
            for seat in seats
        ]

    def _to_come(self, at: Positions) -> Ints:
        """How many rivals are yet to have their last turn; -1 until someone reaches the target."""
        last = at.closer if self.rules.ending == "last-turn" else 0
        return np.where(at.closer < 0, -1, (last - at.seat - 1) % self.players)

    def situations(self, at: Positions) -> Ints:
        """A key for each game. Games with the same key have the same plan."""
        rivals = self._pairs(at)
        me = rivals[0]
        base = me.score * ((at.closer >= 0) | bool(self.rules.rounds))  # where only leads count
        seat = at.seat * (self.grid.sides > 1 or bool(self.rules.rounds))
        facts = [me.score - base, me.mode, me.rounds_left, seat, self._to_come(at)]
        facts.append(self._farkled(me)[0] - base)  # the floor may soften a penalty
        facts += [fact for pair in rivals for fact in (pair.rival_score - base, pair.rival_mode)]
        key = np.zeros(len(at.seat), np.uint64)
        for fact in facts:
            key = (key + fact.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        return key.view(np.int64)

    def endings(self, at: Positions, held: int = 0) -> Endings:
        """The banks are counted from `held` points, which are at stake already."""
        rivals = self._pairs(at)
        me, to_come = rivals[0], self._to_come(at)
        least = np.maximum(-((held - np.maximum(self._minimum[me.mode], 1)) // self.grid.step), 0)
        rows = self.solved.chase.horizon
        if not self.grid.chased:
            needed = steps(self.rules.target - held - int(me.score.min()), self.grid.step)
            rows = min(rows, max(needed, int(least.max())))
        if (to_come < 0).all():
            return Endings(*self._open_game(rivals, held, rows + 1), least)
        banks, farkle = np.empty((len(least), rows + 1)), np.empty(len(least))
        for last in (True, False):
            if (games := (to_come >= 0) == last).any():
                some = self._pairs(at.take(games))
                banks[games], farkle[games] = (
                    self._last_round(some, to_come[games], held, rows + 1)
                    if last
                    else self._open_game(some, held, rows + 1)
                )
        return Endings(banks, farkle, least)

    def _farkled(self, me: Pairs) -> tuple[Ints, Ints]:
        """The score and the mode after a farkle."""
        mode, cost = self._after_farkle[me.mode].T
        return np.maximum(me.score - cost, self.rules.score_floor), mode

    def _open_game(self, rivals: list[Pairs], held: int, rows: int) -> tuple[Floats, Floats]:
        score, mode = self._farkled(rivals[0])
        start = rivals[0].score + held
        banks = [self.solved.banking(pair._replace(score=start), rows) for pair in rivals]
        farkles = [self.solved.chance(pair._replace(score=score, mode=mode)) for pair in rivals]
        if self.rules.rounds:  # how nearly final my score is: see many_rivals.py
            settled = 1 / (1 + rivals[0].rounds_left)
            return against_all(banks, settled[:, None]), against_all(farkles, settled)
        needed = -((start - self.rules.target) // self.grid.step)
        return against_all(banks, np.arange(rows) >= needed[:, None]), against_all(farkles, 0)

    def _last_round(
        self, rivals: list[Pairs], to_come: Ints, held: int, rows: int
    ) -> tuple[Floats, Floats]:
        """I must top those who have played, and then each of the rest must fail to top me."""
        banked = rivals[0].score[:, None] + held + self.grid.step * np.arange(rows)
        scores = np.column_stack([banked, self._farkled(rivals[0])[0]])
        chances = np.ones(scores.shape)
        for n, pair in enumerate(rivals):
            lead, waiting = scores - pair.rival_score[:, None], n < to_come
            minimum = self._minimum[pair.rival_mode[waiting]][:, None]
            chances[waiting] *= 1 - self.solved.chase.chance(lead[waiting], minimum)
            chances[~waiting] *= (np.sign(lead[~waiting]) + 1) / 2
        return chances[:, :-1], chances[:, -1]


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    """One turn, for every stake from `held` up."""

    held: int
    step: int
    farkle: float  # the win chance after one
    banks: Floats  # the win chance after each
    worths: Floats  # [steps, BANK or dice], scaled

    def _worth(self, stake: int, column: int) -> float:
        return float(
            self.worths[min((stake - self.held) // self.step, len(self.worths) - 1), column]
        )

    def win(self, stake: int, column: int) -> float:
        """The win chance on banking this stake, or on throwing so many dice with it."""
        if column == BANK:
            return float(self.banks[min((stake - self.held) // self.step, len(self.banks) - 1)])
        return min(self.farkle + (1 - self.farkle) * self._worth(stake, column), 1.0)

    def throwing(self, state: State) -> float:
        """The win chance when a throw is due."""
        return self.win(state.stake, state.dice_left)

    def banked(self, state: State, points: int) -> float:
        """The win chance after ending this turn with a total of so many points."""
        return _first_plan(turn_start(state), points, None).win(points, BANK)

    def ranked(self, state: State) -> list[tuple[Decision, float]]:
        """Every legal move with its win chance, best first. Ties go to banks, then to points."""
        paid, rows = options(state), []
        moves = [move for move in legal_actions(state) if isinstance(move, (Keep, Bank))]
        for move in sorted(moves, key=lambda move: isinstance(move, Keep)):
            stake = state.stake + paid[move.dice].points
            left = dice_after(state.rules, state.dice_left, len(move.dice))
            column = BANK if isinstance(move, Bank) else left
            # Rounded as the simulator's tables are, so that both break near ties alike.
            rows.append((np.float32(self._worth(stake, column)), move, self.win(stake, column)))
        return [(move, win) for _, move, win in sorted(rows, key=lambda row: -row[0])]


@lru_cache(maxsize=128)
def _plan(solved: Solution, start: State, held: int) -> Plan:
    planner = Planner(start.rules, len(start.players), solved=solved)
    endings = planner.endings(Positions.of([start]), held)
    worths = turn(solved.grid.rules, endings.scaled()[0])
    return Plan(held, solved.grid.step, float(endings.farkle[0]), endings.banks[0], worths)


def _first_plan(start: State, stake: int, progress: Progress | None) -> Plan:
    solved = solution(grid_for(start.rules, start.players), progress)
    return _plan(solved, start, solved.plan_from(stake))


def plan(state: State, progress: Progress | None = None) -> Plan | GeneralPlan:
    """For the turn in progress, in a game of two or more that is not over."""
    start = turn_start(state)
    if not first_kernels_know(state.rules, [player.loadout for player in start.players]):
        return general_plan(start, state.stake, progress)
    return _first_plan(start, state.stake, progress)
