"""What each way of ending a turn is worth, read from solutions, in many games at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.chances.many_rivals import against_all
from ai.compute.arrays import Array, Floats, Ints
from ai.solver.grid import ceil_div
from ai.solver.scores import after_farkles, least_banks
from ai.solver.solution import Pairs, Solution
from ai.solver.turn import FORBIDDEN
from farkle.game.state import State
from farkle.rulebook.rules import Rules

NOISE = 1e-6  # the tables can't tell apart two chances that are closer than this
A_STEP = 1e-12  # what points are worth in themselves, so that a decided game is played for them


class Endings(NamedTuple):
    """The mover's win chance after each way that the turn can end."""

    banks: Floats  # [offer left to the next player, game, steps banked]
    farkle: Floats
    least: Ints  # the smallest bank allowed, in steps

    def scaled(self) -> Floats:
        """The banks, on a scale where the farkle is 0 and a win 1."""
        stakes, farkle = np.arange(self.banks.shape[-1]), self.farkle[:, None]
        scaled: Floats = self.banks - farkle
        alike = (scaled > -NOISE) & (scaled < NOISE)
        scaled *= 1 / np.maximum(1 - farkle, NOISE)
        np.copyto(scaled, A_STEP * stakes, where=alike)
        np.copyto(scaled, 1.0, where=self.banks >= 1)
        np.copyto(scaled, FORBIDDEN, where=stakes < self.least[:, None])
        return scaled


def last_stakes(scaled: Floats) -> Ints:
    """By game, the last stake worth telling apart: the first from which every bank wins."""
    short, last = (scaled != 1).any(axis=0), scaled.shape[-1] - 1  # short of a win
    first = (last + 1 - short[:, ::-1].argmax(axis=1)) * short.any(axis=1)
    return np.asarray(np.minimum(first, last), np.int64)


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
    """`solved` is the mover's game against each rival, in playing order."""

    def __init__(self, rules: Rules, solved: Sequence[Solution]) -> None:
        self.rules, self.solved, self.players = rules, solved, len(solved) + 1
        self.grid = grid = solved[0].grid  # all of them have the same rules and step
        self.horizon = max(game.horizon for game in solved)
        self._offers = solved[0].offers.shape[1]
        self._minimum = np.array([grid.minimum(mode) for mode in range(grid.modes)])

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
        """How many rivals are yet to have their last turn; -1 before the last round."""
        rules = self.rules
        end = np.maximum(at.closer, 0) if rules.ending == "last-turn" else 0
        last = (at.closer >= 0) | (at.round >= rules.rounds) if rules.rounds else at.closer >= 0
        return np.where(last, (end - at.seat - 1) % self.players, -1)

    def situations(self, at: Positions) -> Ints:
        """A key for each game. Games with the same key have the same plan."""
        rivals = self._pairs(at)
        me = rivals[0]
        base = me.score * ((at.closer >= 0) | bool(self.rules.rounds))  # where only leads count
        seat = at.seat * (self.grid.sides > 1 or bool(self.rules.rounds))
        facts = [me.score - base, me.mode, me.rounds_left, seat, self._to_come(at)]
        facts += [fact for pair in rivals for fact in (pair.rival_score - base, pair.rival_mode)]
        if self.rules.farkle_penalty:  # which the floor may soften
            facts.append(self._farkled(me.score, me.mode)[0] - base)
            facts += [self._farkled(p.rival_score, p.rival_mode)[0] - base for p in rivals]
        key = np.zeros(len(at.seat), np.uint64)
        for fact in facts:
            key = (key + fact.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        return key.view(np.int64)

    def endings(self, at: Positions, held: int = 0) -> Endings:
        """The banks are counted from `held` points, which are at stake already."""
        rivals = self._pairs(at)
        me, to_come = rivals[0], self._to_come(at)
        minimum = np.maximum(least_banks(self.grid, me.score, me.mode), 1)
        least = np.maximum(-((held - minimum) // self.grid.step), 0)
        rows = self.horizon
        if not self.grid.chased:
            needed = ceil_div(self.rules.target - held - int(me.score.min()), self.grid.step)
            far = needed if self.rules.exact_finish else max(min(rows, needed), int(least.max()))
            rows = max(far, 1)
        stakes = held + self.grid.step * np.arange(rows + 1)
        if (to_come < 0).all():
            return Endings(*self._open_game(rivals, stakes), least)
        banks, farkle = np.empty((self._offers, len(least), rows + 1)), np.empty(len(least))
        for last in (True, False):
            if (games := (to_come >= 0) == last).any():
                some = self._pairs(at.take(games))
                banks[:, games], farkle[games] = (
                    self._last_round(some, to_come[games], stakes)
                    if last
                    else self._open_game(some, stakes)
                )
        return Endings(banks, farkle, least)

    def _farkled(self, score: Ints, mode: Ints) -> tuple[Ints, Ints]:
        """The score and the mode after a farkle."""
        return after_farkles(self.grid, score, mode)

    def _open_game(self, rivals: list[Pairs], stakes: Ints) -> tuple[Floats, Floats]:
        me, games = rivals[0], list(zip(self.solved, rivals, strict=True))
        score, mode = self._farkled(me.score, me.mode)
        banks = [game.banking(pair, len(stakes), int(stakes[0])) for game, pair in games]
        farkles = [game.chance(pair._replace(score=score, mode=mode)) for game, pair in games]
        banks[0] = banks[0][None]
        if self.rules.piggyback:  # which counts only against the next player
            taken = self.solved[0].taken(me, stakes // self.grid.step)
            banks[0] = np.minimum(banks[0], 1 - taken.transpose(2, 0, 1))
        if self.rules.rounds:  # how nearly final my score is: see many_rivals.py
            settled = 1 / (1 + me.rounds_left)
            return against_all(banks, settled[:, None]), against_all(farkles, settled)
        final = stakes >= (self.rules.target - me.score)[:, None]
        return against_all(banks, final), against_all(farkles, 0)

    def _last_round(
        self, rivals: list[Pairs], to_come: Ints, stakes: Ints
    ) -> tuple[Floats, Floats]:
        """I must top those who have played, and then each of the rest must fail to top me."""
        me = rivals[0]
        scores = np.column_stack([me.score[:, None] + stakes, self._farkled(me.score, me.mode)[0]])
        chances: Array = np.ones((self._offers, *scores.shape))
        for n, (game, pair) in enumerate(zip(self.solved, rivals, strict=True)):
            turns, lead = game.last_turns, scores - pair.rival_score[:, None]
            side, waiting = pair.second[:, None], n < to_come
            chances[:, ~waiting] *= turns.final(side[~waiting], lead[~waiting])
            if not waiting.any():
                continue
            score, mode = pair.rival_score[waiting], pair.rival_mode[waiting]
            penalty = (score - self._farkled(score, mode)[0])[:, None]
            minimum = self._minimum[mode][:, None]
            caught = turns.afresh(1 - side[waiting], lead[waiting], minimum, penalty)
            chances[:, waiting] *= 1 - caught
            if n == 0 and self.rules.piggyback:
                may = waiting & (pair.rival_mode < self.grid.streaks)
                taken = turns.taking(1 - pair.second[may], (me.score - pair.rival_score)[may])
                chances[:, may, :-1] = np.minimum(chances[:, may, :-1], 1 - taken.T[..., None])
        return chances[..., :-1], chances[0, :, -1]
