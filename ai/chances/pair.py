"""What the ends of a turn are worth in a game of two, read from its solution.

One number says all here. several.py reads a share for each player.
"""

import numpy as np
from numpy.typing import NDArray

from ai.chances.endings import Planner, Positions, Turn
from ai.compute.arrays import Array, Floats, Ints
from ai.solver.grid import by_the_score
from ai.solver.scores import after_farkles, least_banks
from ai.solver.solution import Pairs, Solution
from ai.solver.turn import after_offer, unscaled
from farkle.rulebook.rules import Rules


class Pair(Planner):
    def __init__(self, rules: Rules, solved: Solution) -> None:
        super().__init__(rules, solved.grid, 2)
        self.solved, self.horizon = solved, solved.horizon

    def _by_leads(self, at: Positions) -> NDArray[np.bool_]:
        return ((at.closer >= 0) | bool(self.rules.rounds)) & (not by_the_score(self.rules))

    def rivals(self, turn: Turn, row: int, node: int) -> Floats:
        return np.ones(1)

    def worths(self, at: Positions, stakes: Ints) -> tuple[Floats, Floats]:
        scores, modes, seat, to_come = self.seats(at)
        facts = scores[:, 0], modes[:, 0], scores[:, 1], modes[:, 1], seat, self.rounds_left(at)
        pairs = Pairs(*facts)
        if (to_come < 0).all():
            return self._open_game(pairs, stakes)
        banks = np.empty((self.solved.offers.shape[1], len(seat), len(stakes)))
        farkle = np.empty(len(seat))
        for last in (True, False):
            if (games := (to_come >= 0) == last).any():
                some = pairs.take(games)
                banks[:, games], farkle[games] = (
                    self._last_round(some, to_come[games] > 0, stakes)
                    if last
                    else self._open_game(some, stakes)
                )
        return banks, farkle

    def _open_game(self, pair: Pairs, stakes: Ints) -> tuple[Floats, Floats]:
        score, mode = after_farkles(self.grid, pair.score, pair.mode)
        banks = self.solved.banking(pair, len(stakes), int(stakes[0]))[None]
        if self.rules.piggyback:
            taken = self.solved.taken(pair, stakes // self.grid.step)
            banks = after_offer(banks, taken.transpose(2, 0, 1))
        return banks.astype(np.float64), self.solved.chance(pair._replace(score=score, mode=mode))

    def _last_round(
        self, pair: Pairs, waiting: NDArray[np.bool_], stakes: Ints
    ) -> tuple[Floats, Floats]:
        """I must top a rival who has played, and one who is `waiting` must fail to top me."""
        grid, turns, rival = self.grid, self.solved.last_turns, pair.rival_score[:, None]
        if self.rules.bumps:
            game, bank, fallen = self.solved.bumps(pair, stakes)
            rival = rival.repeat(len(stakes) + 1, axis=1)
            rival[game, bank] = fallen.rival_score
        farkled = after_farkles(grid, pair.score, pair.mode)[0]
        lead = np.column_stack([pair.score[:, None] + stakes, farkled]) - rival
        chances: Array = np.ones((self.solved.offers.shape[1], *lead.shape))
        chances[:, ~waiting] = turns.final(pair.second[~waiting, None], lead[~waiting])
        if waiting.any():
            side, lead = 1 - pair.second[waiting, None], lead[waiting]
            score, mode = rival[waiting], pair.rival_mode[waiting, None]
            penalty = score - after_farkles(grid, score, mode)[0]
            afresh = turns.holding(1 - side, lead, least_banks(grid, score, mode), penalty)
            chances[:, waiting] = afresh
            if self.rules.piggyback:
                banks = turns.taking(side, pair.score[waiting, None] - score).transpose(2, 0, 1)
                taken = unscaled(banks, turns.final(side, -penalty - lead)) * grid.opened(mode)
                chances[:, waiting, :-1] = after_offer(afresh, taken)[..., :-1]
        return chances[..., :-1], chances[0, :, -1]
