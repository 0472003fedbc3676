"""What each way of ending a turn is worth, in many games at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import bank_steps, ceil_div
from ai.solver.grid import Grid
from ai.solver.reading import Seats
from ai.solver.scores import after_farkles, equalled, least_banks
from ai.solver.turn import FORBIDDEN, Mover, scaled
from farkle.game.falls import after_bank
from farkle.game.state import Player, State
from farkle.rulebook.arithmetic import is_last_turn, penalty_due, replies, undone
from farkle.rulebook.rules import Rules

NOISE = 1e-6  # the tables can't tell apart two chances that are closer than this
A_STEP = 1e-12  # what points are worth in themselves, so that a decided game is played for them


class Endings(NamedTuple):
    """The mover's win chance after each way that the turn can end."""

    banks: Floats  # [offer left to the next player, game, steps banked]
    farkle: Floats
    least: Ints  # the smallest bank allowed, in steps

    def scaled(self, held: int = 0) -> Floats:
        """The banks, on a scale where the farkle is 0 and a win 1. They start from `held` steps."""
        stakes, farkle = np.arange(self.banks.shape[-1]), self.farkle[:, None]
        alike = (self.banks > farkle - NOISE) & (self.banks < farkle + NOISE)
        worths: Floats = scaled(self.banks, farkle)
        np.copyto(worths, A_STEP * (held + stakes), where=alike)
        np.copyto(worths, 1.0, where=self.banks >= 1)
        low = slice(self.least.max(initial=0))
        np.copyto(worths[..., low], FORBIDDEN, where=stakes[low] < self.least[:, None])
        return worths


def last_stakes(worths: Floats) -> Ints:
    """By game, the last stake worth telling apart: the first from which every bank wins."""
    short, last = (worths != 1).any(axis=0), worths.shape[-1] - 1  # short of a win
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
    latest: Ints  # [game, seat]: the latest bank that still stands, under rules that undo banks

    @classmethod
    def of(cls, states: Sequence[State]) -> "Positions":
        return cls(
            np.array([[player.score for player in s.players] for s in states], np.int64),
            np.array([[player.opened for player in s.players] for s in states], np.bool_),
            np.array([[player.farkles for player in s.players] for s in states], np.int64),
            np.array([s.seat for s in states], np.int64),
            np.array([s.round for s in states], np.int64),
            np.array([s.closer_number for s in states], np.int64),
            np.array([[player.latest_bank for player in s.players] for s in states], np.int64),
        )

    def take(self, games: Ints | NDArray[np.bool_] | slice) -> "Positions":
        return Positions._make(column[games] for column in self)


@dataclass(frozen=True, slots=True, eq=False)
class Turn:
    """One turn, worked out: the scaled worths that decide its moves."""

    at: Positions  # just one
    player: Mover
    stakes: Ints  # in points
    banks: Floats  # [stake, offer]
    throws: Floats  # [stake, node]


class Planner(ABC):
    """Says what the ends of a turn are worth, to the mover in some game."""

    horizon: int  # the stake, in steps, past which no turn need be followed

    def __init__(self, rules: Rules, grid: Grid, players: int) -> None:
        self.rules, self.grid, self.players = rules, grid, players

    @abstractmethod
    def worths(self, at: Positions, stakes: Ints) -> tuple[Floats, Floats]:
        """The mover's chance after each bank, by [offer, game, stake], and after a farkle."""

    @abstractmethod
    def rivals(self, turn: Turn, row: int, node: int) -> Floats:
        """In proportion to each rival's chance, as the mover throws from here."""

    def plan_from(self, stake: int) -> int:
        """The stake to plan a turn from. A plan reaches only so far above where it starts."""
        grid = self.grid
        if not grid.chased and self.horizon * grid.stride >= grid.size:  # that is, to the target
            return stake % grid.step
        return stake - stake // grid.step % max(self.horizon // 8, 1) * grid.step

    def _order(self, at: Positions) -> Ints:
        return np.asarray((at.seat[:, None] + np.arange(self.players)) % self.players)

    def seats(self, at: Positions) -> Seats:
        rules, grid = self.rules, self.grid
        modes = grid.mode(at.farkles, at.opened)
        games, order = np.arange(len(at.seat))[:, None], self._order(at)
        # Under rules with no last turns, only a play-off has a closer.
        later = replies(rules, at.seat, self.players, at.closer, play_off=not grid.chased)
        to_come = np.where(is_last_turn(rules, at.closer, at.round), later, -1)
        return Seats(at.scores[games, order], modes[games, order], at.seat, to_come)

    def rounds_left(self, at: Positions) -> Ints:
        """After this one, where rounds are fixed."""
        return np.maximum(self.rules.rounds - at.round, 0)

    def _by_leads(self, at: Positions) -> NDArray[np.bool_]:
        """In which games do only the leads count, and not the scores themselves?"""
        return np.zeros(len(at.seat), np.bool_)

    def situations(self, at: Positions) -> Ints:
        """A key for each game. Games with the same key have the same plan.

        It leaves out more than the kernel's `_usual_key`, so that games that differ may share one.
        """
        scores, modes, seat, to_come = self.seats(at)
        base = (scores[:, 0] * self._by_leads(at))[:, None]
        seat = seat * (self.grid.sides > 1 or bool(self.rules.rounds))
        facts = [*(scores - base).T, *modes.T, self.rounds_left(at), seat, to_come]
        if self.rules.farkle_penalty:  # which the floor may soften
            facts += [*(after_farkles(self.grid, scores, modes)[0] - base).T]
        if self.rules.undoes_banks:
            facts += [*np.take_along_axis(at.latest, self._order(at), 1).T]
        key = np.zeros(len(at.seat), np.uint64)
        for fact in facts:
            key = (key + fact.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        return key.view(np.int64)

    def endings(self, at: Positions, held: int = 0) -> Endings:
        """The banks are counted from `held` points, which are at stake already."""
        seats, step = self.seats(at), self.grid.step
        score, mode = seats.scores[:, 0], seats.modes[:, 0]
        least = np.maximum(bank_steps(least_banks(self.grid, score, mode), step, held), 0)
        rows = self.horizon
        if not self.grid.chased:
            needed = ceil_div(self.rules.target - held - int(score.min()), step)
            far = needed if self.rules.exact_finish else max(min(rows, needed), int(least.max()))
            rows = max(far, 1)
        banks, farkle = self.worths(at, stakes := held + step * np.arange(rows + 1))
        games, columns, fallen = self.bumps(at, stakes)
        if len(games):
            banks[:, games, columns] = self.worths(fallen, stakes)[0][:, range(len(games)), columns]
        if self.rules.farkle_penalty == "last":
            farkle = self.worths(self._before_penalty(at), stakes[:1])[1]
        return Endings(banks, farkle, least)

    def _misses_bumps(self) -> bool:
        """Does `worths` take no bump into account, or another kind than the real one?"""
        return self.rules.bump == "last"

    def bumps(self, at: Positions, stakes: Ints) -> tuple[Ints, Ints, Positions]:
        """The banks whose bump `worths` misses: each one's game and place among the stakes, and
        its position with the rivals fallen already."""
        if not self._misses_bumps():
            return np.zeros(0, np.int64), np.zeros(0, np.int64), at
        games, columns = np.nonzero(equalled(self.seats(at).scores, stakes).any(axis=-1))
        fallen = at.take(games)
        for row, latest, seat, points in zip(
            fallen.scores, fallen.latest.tolist(), fallen.seat, stakes[columns], strict=True
        ):
            seated = zip(row.tolist(), latest, strict=True)
            players = tuple(Player("", score, banks=(bank,)) for score, bank in seated)
            row[:] = [player.score for player in after_bank(self.rules, players, seat, points)[0]]
            row[seat] -= points
        return games, columns, fallen

    def _before_penalty(self, at: Positions) -> Positions:
        """With the mover moved, so that the grid's flat penalty undoes their latest bank."""
        mover, scores = (np.arange(len(at.seat)), at.seat), at.scores.copy()
        due = penalty_due(self.rules, at.farkles[mover])
        fallen = undone(scores[mover], at.latest[mover])
        scores[mover] = np.where(due, fallen + self.grid.rules.flat_penalty, scores[mover])
        return at._replace(scores=scores)
