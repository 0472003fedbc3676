"""The last round of a game for three, in which only the leads matter, and its play-offs.

The last player's chances have a closed form. The turns of the player before them are played out
and stored. Columns run from one player on, in playing order, and scores are in points.

With two players one number says all, and last_turn.py is enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from ai import Progress
from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import ceil_div
from ai.solver.grid import Grid
from ai.solver.last_turn import drawing_level, play_off, steps_to_catch
from ai.solver.scores import after_farkles
from ai.solver.turn import (
    FORBIDDEN,
    Banks,
    Mover,
    Play,
    TurnBackend,
    Turns,
    movers,
    preferred,
    scaled_shares,
    unscaled_shares,
    with_farkles,
    work_back,
)
from ai.turn.graph import FULL

SEATS = 3
WON = np.array([1.0, 0, 0])
_BITS = 1 << np.arange(SEATS)  # a set of players is the sum of theirs
_EVERYONE = int(_BITS.sum())
_TIED_WITH = np.array([3, 5, 7])  # the first player with the second, the third, or both
_AT_ONCE = 1 << 21  # turns times the stakes that are wanted of each
_MOST_PLAY_OFFS = 50  # iterations on what a tie of three is worth; five are usual


@dataclass(frozen=True, slots=True, eq=False)
class LastRound:
    """Leads in the tables are in units. A gap is my lead over the next player, plus the size."""

    grid: Grid
    ties: Floats  # [side, the set of leaders, column]: the chances when play has run its course
    # [side, the set of leading rivals, offer taken, whether exactly n is a tie, n]: for the last
    # player, who needs n steps, the chance of going ahead and that of drawing level.
    chases: Floats
    # [side, whether I have yet to open, whether the next player has, my deficit, the gap, column]:
    # as the last player but one starts afresh.
    afresh: Array
    # [side, whether the next player has yet to open, my deficit, the gap, my deficit after taking
    # plus the size, offer, column]: as that player takes a piggyback.
    taking: Array

    @property
    def arrays(self) -> list[Array]:
        return [self.ties, self.chases, self.afresh, self.taking]

    def after(
        self, side: int, to_come: int, scores: Ints, modes: Ints, stakes: Ints | None = None
    ) -> Floats:
        """[..., offer, column]: once the first column has played, with so many turns to come.

        `stakes` is what they banked; without it there is nothing to take, and only one offer.
        """
        grid, following = self.grid, (side + 1) % self.grid.sides
        if not to_come:
            return self.final(side, scores)[..., None, :]
        scores, modes = np.roll(scores, -1, axis=-1), np.roll(modes, -1, axis=-1)
        unopened = (~grid.opened(modes)).astype(np.int64)
        if to_come == 1:
            farkled = scores.copy()
            farkled[..., 0] = after_farkles(grid, scores[..., 0], modes[..., 0])[0]
            farkle = self.final(following, farkled)
            chances = self.chasing(following, scores, unopened[..., 0], farkle)[..., None, :]
        else:
            deficit = (scores[..., 2] - scores[..., 0]) // grid.unit
            gap = self._near((scores[..., 0] - scores[..., 1]) // grid.unit)
            place = unopened[..., 1], deficit.clip(0, self.afresh.shape[3] - 1), gap
            chances = self.afresh[following, unopened[..., 0], *place][..., None, :]
        if stakes is not None and grid.rules.piggyback:
            if to_come == 1:
                taken = self.taking_last(following, scores, stakes, farkle)
            else:
                taken = self.taking[following, *place, self._near(deficit - stakes // grid.unit)]
            chances = np.where(unopened[..., None, :1], chances, preferred(taken, chances))
        return np.roll(chances, 1, axis=-1).astype(np.float64)

    def _near(self, lead: Ints) -> Ints:
        """The place of a lead between two players who are both short of the target."""
        return np.asarray(lead + self.grid.size).clip(0, 2 * self.grid.size)

    def final(self, side: int, scores: Ints) -> Floats:
        return np.asarray(self.ties[side, (scores == scores.max(axis=-1, keepdims=True)) @ _BITS])

    def chasing(self, side: int, scores: Ints, unopened: Ints, farkle: Floats) -> Floats:
        """As the last player, in the first column, starts afresh."""
        return self._catching(side, scores, 0, _least(self.grid, unopened), farkle)

    def taking_last(self, side: int, scores: Ints, stakes: Ints, farkle: Floats) -> Floats:
        """[..., offer, column]: as the last player takes over these stakes."""
        held, offers = scores + stakes[..., None] * (_BITS == 1), range(self.chases.shape[2])
        return np.stack([self._catching(side, held, n, 1, farkle) for n in offers], axis=-2)

    def _catching(
        self, side: int, scores: Ints, offer: int, least: Ints | int, farkle: Floats
    ) -> Floats:
        best = scores[..., 1:].max(axis=-1)
        leaders = (scores[..., 1:] == best[..., None]) @ _BITS[:2] - 1
        most = self.chases.shape[4] - 1
        needed, can_tie = steps_to_catch(best - scores[..., 0], self.grid.step, least, most)
        ahead, level = np.split(self.chases[side, leaders, offer, can_tie * 1, needed], 2, axis=-1)
        tied = _tied(self.grid, self.ties[side])[leaders]
        return with_farkles(ahead * WON + level * tied, farkle)


def _least(grid: Grid, unopened: Ints) -> Ints:
    """The smallest bank, in steps. No pit holds a player who has the target to reach."""
    return np.where(unopened, grid.least(grid.modes - 1), grid.least(0))


def _tied(grid: Grid, ties: Floats) -> Floats:
    """By the set of leading rivals: the chances when a player's bank equals their score."""
    return np.asarray(drawing_level(grid, ties[_TIED_WITH], np.tile(WON, (len(_TIED_WITH), 1))))


@lru_cache(maxsize=SEATS)
def _chases(player: Mover, rows: int, ties: tuple[float, ...]) -> Floats:
    """One side's table, from what each kind of tie is worth to them."""
    worths = np.array([1, *ties])  # in the first lane, exactly enough is to go ahead
    banks = np.zeros((rows + 2, len(player.takers), len(worths), 2))
    banks[rows, ..., 0], banks[rows, :, 1:, 1], banks[rows + 1, ..., 0] = worths, 1, 1
    chances = work_back(player, banks, shared=True)[rows::-1, player.takers]
    chances[..., 0] = np.maximum(chances[..., 0] - worths * chances[..., 1], 0)
    lanes = [[0, lane] for lane in range(1, len(worths))]
    return chances[:, :, lanes].transpose(2, 1, 3, 0, 4)


def _by_side(grid: Grid, ties: Floats) -> Floats:
    """From the ties with the seats as columns."""
    sets = np.arange(len(ties))[:, None] & _BITS > 0
    turned = [np.roll(ties[np.roll(sets, n, axis=1) @ _BITS], -n, 1) for n in range(grid.sides)]
    return np.stack(turned)


class _LastButOne:
    """Plays the turns of a side's last player but one, and stores them in a `LastRound`.

    They have the leader to catch, so they never bank less. The worth of a bank is then looked up
    by the next player's deficit and by how far the bank leads, whatever the turn began on.
    """

    def __init__(self, known: LastRound, side: int, horizon: int, play: Play) -> None:
        self._known, self._side, self._play, grid = known, side, play, known.grid
        self._top = horizon + grid.size // grid.stride * grid.rules.piggyback
        deficits = known.afresh.shape[3] + grid.size
        self._shape = known.afresh.shape[2], deficits, (self._top + 2) * grid.stride
        unopened, behind, lead = np.indices(self._shape, sparse=True)
        table = self._after(lead, -behind, unopened)
        gap, lead = np.ogrid[-grid.size : grid.size + 1, :2]
        # A piggyback leaves the last player as far behind as they were, however large it is.
        far = 2 * grid.size + 2  # as a stake, it puts them behind if they lose it
        scores = self._scores(lead, lead - gap - far)
        farkle = known.final(self._last, scores)
        offers = known.taking_last(self._last, scores, np.array(far * grid.unit), farkle)
        offers = np.roll(offers, 1, axis=-1).reshape(-1, *offers.shape[2:])
        offers = np.concatenate([offers[:1] * 0, offers])
        self._banks = Banks(table.reshape(-1, SEATS), grid.stride, offers.astype(np.float32))

    @property
    def _last(self) -> int:
        return (self._side + 1) % self._known.grid.sides

    def _scores(self, lead: Ints, theirs: Ints) -> Ints:
        """From the last player on, with the old leader on 0, where `lead` is mine. In units."""
        grid = self._known.grid
        leader = (lead == 0) * drawing_level(grid, 0, -1)
        return np.asarray(np.stack(np.broadcast_arrays(theirs, leader, lead), -1) * grid.unit)

    def _after(self, lead: Ints, theirs: Ints, unopened: Ints) -> Array:
        scores, known = self._scores(lead, theirs), self._known
        chances = known.chasing(self._last, scores, unopened, known.final(self._last, scores))
        return np.roll(chances, 1, axis=-1).astype(np.float32)

    def _batches(self, gaps: Ints) -> Iterator[tuple[Ints, ...]]:
        """Whether each of the two has yet to open, the deficit, and the gap."""
        _, modes, _, deficits, _, _ = self._known.afresh.shape
        every = np.meshgrid(range(deficits), gaps, range(modes), range(modes), indexing="ij")
        deficit, gap, mine, theirs = (each.ravel() for each in every)
        possible = np.flatnonzero(deficit + gap >= 0)  # the last player is not ahead of the leader
        wanted = deficits if self._known.grid.rules.piggyback else 64
        for some in np.array_split(possible, ceil_div(len(possible) * wanted, _AT_ONCE)):
            yield mine[some], theirs[some], deficit[some], gap[some]

    def store(self, gaps: Ints) -> None:
        """For every deficit, with these leads over the last player."""
        known, grid = self._known, self._known.grid
        for mine, theirs, deficit, gap in self._batches(gaps):
            level, odd = ceil_div(deficit, grid.stride), deficit % grid.stride > 0
            least = np.maximum(_least(grid, mine), level)
            start = np.ravel_multi_index((theirs, deficit + gap, 0), self._shape) - deficit
            offered = (theirs == 0) & grid.rules.piggyback
            slot = offered * (1 + 2 * (gap + grid.size) + odd - level)
            slots = np.where(offered, level + 2 - odd, 1)
            top = np.maximum(least + 1, self._top)
            turns = Turns.plain(len(gap), self._side, start, least, top, slot, slots)
            farkle = self._after(-deficit, -deficit - gap, theirs).astype(np.float64)
            farkle /= farkle.sum(axis=1, keepdims=True)
            stakes = 1 + min(int(level.max()) + grid.size, int(top.max())) * grid.rules.piggyback
            throws = self._play(self._banks, turns, farkle[:, 0].copy(), stakes, False)
            place = theirs, deficit, gap + grid.size
            known.afresh[self._side, mine, *place] = unscaled_shares(throws[:, 0, 0], farkle)
            if grid.rules.piggyback:
                taken = (deficit[:, None] - np.arange(-grid.size, grid.size + 1)) // grid.stride
                turn = np.flatnonzero(mine == 0)
                throws = throws[turn[:, None], taken[turn].clip(0, stakes - 1)]
                chances = unscaled_shares(throws, farkle[turn, None, None])
                known.taking[self._side, theirs[turn], deficit[turn], gap[turn] + grid.size] = (
                    chances
                )


def _first_of_three(known: LastRound, horizon: int) -> Floats:
    """The chances as a play-off of all three begins."""
    grid, player = known.grid, movers(known.grid)[0]
    stakes = np.arange(horizon + 1) * grid.step
    scores = stakes[:, None] * (_BITS == 1)
    farkle = known.after(0, 2, scores[0], scores[0])[0]
    banks = scaled_shares(known.after(0, 2, scores, scores * 0, stakes), farkle[0])
    banks[: grid.least(0)] = FORBIDDEN * WON
    return unscaled_shares(work_back(player, banks, shared=True)[0, FULL], farkle)


def solve_last_round(
    grid: Grid, horizon: int, backend: TurnBackend, progress: Progress
) -> LastRound:
    players, modes, near = movers(grid), grid.modes // grid.streaks, 2 * grid.size + 1
    leaders = np.arange(_EVERYONE + 1)[:, None] & _BITS > 0
    ties = leaders / np.maximum(leaders.sum(axis=1, keepdims=True), 1)
    deficits, offers = horizon * grid.stride + 2 * grid.size, len(players[0].takers)
    afresh = np.zeros((grid.sides, modes, modes, deficits, near, SEATS), np.float32)
    leads = near if grid.rules.piggyback else 0
    taking = np.zeros((grid.sides, modes, deficits, near, leads, offers, SEATS), np.float32)
    known = LastRound(grid, ties, ties, afresh, taking)
    play = backend(players[: grid.sides], deficits // grid.stride + 2, SEATS)

    def with_ties() -> LastRound:
        turned = _by_side(grid, ties)
        worths = [tuple(_tied(grid, each)[:, 0].tolist()) for each in turned]
        chases = [_chases(players[side], horizon, each) for side, each in enumerate(worths)]
        return replace(known, ties=turned, chases=np.stack(chases))

    if grid.rules.tie == "play-off":
        for pair in map(list, combinations(range(SEATS), 2)):
            first = play_off(grid, [players[seat] for seat in pair], horizon)
            ties[_BITS[pair].sum(), pair] = first, 1 - first
        for _ in range(_MOST_PLAY_OFFS):
            _LastButOne(known := with_ties(), 1, horizon, play).store(np.zeros(1, np.int64))
            before, ties[_EVERYONE] = ties[_EVERYONE].copy(), _first_of_three(known, horizon)
            if np.abs(ties[_EVERYONE] - before).max() < 1e-6:
                break
    known = with_ties()
    sides = [side for side in range(grid.sides) if grid.to_come((side - 1) % SEATS) == 2]
    for done, side in enumerate(sides, 1):
        _LastButOne(known, side, horizon, play).store(np.arange(near) - grid.size)
        progress(done / len(sides))
    return known
