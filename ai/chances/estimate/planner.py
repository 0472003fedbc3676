"""The estimate as a `Planner`. It sends each end of a turn to the race, or to the last round."""

from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from ai.chances.endings import Planner, Positions, Turn
from ai.chances.estimate.fixed_rounds import FixedRounds
from ai.chances.estimate.last_round import LastRound
from ai.chances.estimate.race import Race
from ai.chances.estimate.styles import styles, usual_turn
from ai.chances.estimate.turn_ends import turn_ends
from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import bank_steps
from ai.solver.grid import Grid
from ai.solver.reading import Seats
from ai.solver.scores import after_farkles, overshot
from ai.solver.solution import ALMOST
from ai.solver.turn import mover
from farkle.rulebook.arithmetic import closes, leaves_room
from farkle.rulebook.banking import highest_minimum
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

_TOO_RARE = 1e-4  # beside the likeliest end of a turn: a rarer one moves no rival's chance


class Estimate(Planner):
    """`loadouts` are in playing order, from the mover's. Only the grid's rules are read."""

    def __init__(self, rules: Rules, grid: Grid, loadouts: tuple[Loadout, ...]) -> None:
        super().__init__(rules, grid, len(loadouts))
        self._loadouts, self._styles = loadouts, [styles(grid.rules, dice) for dice in loadouts]
        self._last_round = LastRound(grid, self._styles)
        self._race = cache(partial(Race, grid, loadouts))
        least = bank_steps(highest_minimum(rules), grid.step)
        self.horizon = max(len(self._styles[0].reach) - 1, least)

    def _misses_bumps(self) -> bool:
        return self.rules.bumps

    def _stages(self, at: Positions) -> Ints:
        """What sets games apart before the last round: the rounds left, or the mover's seat."""
        if self.rules.rounds:
            return self.rounds_left(at)
        return at.seat * (self.grid.rules.ending == "finish-round")

    def _before_last_round(self, stage: int) -> Race | FixedRounds:
        if self.rules.rounds:
            return FixedRounds(self.grid, self._styles, stage)
        return self._race(stage)

    def _ends(self, at: Seats, stakes: Ints) -> tuple[Ints, Ints, NDArray[np.bool_]]:
        """By [game, bank and then farkle]: the mover's score, mode, and whether they are final."""
        farkled, mode = after_farkles(self.grid, at.scores[:, :1], at.modes[:, :1])
        scores = np.hstack([at.scores[:, :1] + stakes, farkled])
        lost = overshot(self.grid, scores)
        lost[:, -1] = True
        scores, modes = np.where(lost, farkled, scores), lost * mode
        there = closes(self.rules, -1, scores)
        return scores, modes, there | (at.to_come >= 0)[:, None]

    def _afresh(self, at: Positions, stakes: Ints) -> Floats:
        """[game, bank and then farkle]: the mover's chance, if the next player starts afresh."""
        seats, stages = self.seats(at), self._stages(at)
        scores, modes, final = self._ends(seats, stakes)
        worths, goes_on = np.ones(scores.shape), ~final.all(axis=1)
        if self.grid.chased and (games := np.asarray(final.any(axis=1))).any():
            worths[games] = self._last_round.worths(seats.take(games), scores[games])
        for stage in np.unique(stages[goes_on]).tolist():
            games, model = goes_on & (stages == stage), self._before_last_round(stage)
            racing = model.worths(seats.take(games), scores[games], modes[games])
            worths[games] = np.where(final[games], worths[games], racing.clip(0, ALMOST))
        return worths

    def worths(self, at: Positions, stakes: Ints) -> tuple[Floats, Floats]:
        worths = self._afresh(at, stakes)
        banks = worths[None, :, :-1]
        if self.rules.piggyback:
            banks = banks * self._after_offer(at, stakes)
        return banks, worths[:, -1]

    def _after_offer(self, at: Positions, stakes: Ints) -> Floats:
        """[offer, game, stake]: the share of the mover's chance that a piggyback leaves them.

        What the next player gains by taking it comes from all the others alike.
        """
        seats, grid, taker = self.seats(at), self.grid, self._styles[1]
        # With the mover's score final, the taker need only make up the lead that the mover had.
        lead = (seats.scores[:, :1] - seats.scores[:, 1:2]) // grid.step + 1
        taking = taker.reach[lead.clip(1, len(taker.reach) - 1), :].transpose(2, 0, 1)
        fresh = taker.reach[(lead + stakes // grid.step).clip(1, len(taker.reach) - 1), 0]
        final, replies = self._ends(seats, stakes)[2][:, :-1], self._last_round.to_come(seats) > 0
        if not final.all():
            racing = self._taking_in_the_race(at, stakes)
            taking, fresh = np.where(final, taking, racing[0]), np.where(final, fresh, racing[1])
        offered = (grid.opened(seats.modes[:, 1:2])) & (~final | grid.chased & replies[:, None])
        offered = offered & leaves_room(self.rules, seats.scores[:, 1:2], stakes)
        return np.where(offered, np.minimum((1 - taking) / np.maximum(1 - fresh, 1e-9), 1), 1)

    def _taking_in_the_race(self, at: Positions, stakes: Ints) -> tuple[Floats, Floats]:
        """The next player's chance, on taking each offer and throwing once, and on not taking."""
        grid, taker, scores = self.grid, self._styles[1], at.scores.copy()
        mine = np.arange(len(scores)), at.seat
        scores[mine] += usual_turn(grid.rules) * grid.step
        if not self.rules.rounds:
            scores[mine] = np.minimum(scores[mine], self.rules.target - grid.step)
        seat = (at.seat + 1) % self.players
        after = at._replace(scores=scores, seat=seat, round=at.round + (seat == 0))
        player = mover(grid.rules, self._loadouts[1])
        graph, takers = player.graph, player.takers
        scoring = 1 - graph.farkle[takers]
        means = graph.gain[takers] / graph.step / np.maximum(scoring, 1e-9)
        gains = means.round().astype(np.int64)
        own = taker.unit * np.arange(taker.most + 1)
        taken = stakes[0] + grid.step * np.arange(len(stakes) + gains.max())
        theirs = estimate(self.rules, grid, (*self._loadouts[1:], self._loadouts[0]))
        worths = theirs._afresh(after, np.append(own, taken))
        farkle, worths = worths[:, -1:], worths - worths[:, -1:]
        fresh = (worths[:, : len(own)] @ taker.ends[:, :-1].T).max(axis=1, keepdims=True)
        banked = worths[:, len(own) + gains[:, None] + np.arange(len(stakes))].transpose(1, 0, 2)
        return farkle + scoring[:, None, None] * banked, farkle + fresh

    def _chances(self, at: Positions, stakes: Ints, likely: Floats) -> Floats:
        """In one game, from the mover on, when each bank and then a farkle is so `likely`."""
        seats, chances = self.seats(at), np.zeros(self.players)
        (scores,), (modes,), (final,) = self._ends(seats, stakes)
        if self.grid.chased and likely[final].sum() > _TOO_RARE * likely.max():
            chances += self._last_round.chances(seats, scores[final], likely[final])
        if (some := ~final & (likely > _TOO_RARE * likely.max())).any():
            model = self._before_last_round(int(self._stages(at)[0]))
            chances += model.chances(seats, scores[some], modes[some], likely[some])
        return chances

    def rivals(self, turn: Turn, row: int, node: int) -> Floats:
        (ends,) = turn_ends(turn.player, turn.banks, turn.throws, np.array([row]), node)
        likely, chances = np.append(ends[:-1], max(1 - ends.sum(), 0)), np.zeros(self.players)
        _, columns, fallen = self.bumps(turn.at, turn.stakes)
        for n, column in enumerate(columns.tolist()):
            game, stake = fallen.take(slice(n, n + 1)), turn.stakes[column : column + 1]
            chances += self._chances(game, stake, np.array([likely[column], 0]))
            likely[column] = 0
        return (chances + self._chances(turn.at, turn.stakes, likely))[1:]


estimate = lru_cache(maxsize=64)(Estimate)
