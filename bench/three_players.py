"""Three players solved outright: the time, the memory, and what anyone could gain by other play."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ai.chances.fetch import Solutions
from ai.solver.grid import grid_for, has_kingmakers
from ai.solver.kernel import play_compiled
from ai.solver.race import Race
from ai.solver.turn import Banks, after_banks, movers, play_on_numpy
from bench.measure import FARKLE, Result, run
from bench.solver import middling, yardstick
from farkle import load_rules, new_game

SETTLED = 1e-6
_MOST_REPLIES = 100
GAINS = (
    ("classic", 4000, ""),
    ("box", 1500, ""),
    ("classic", 2000, "pits=500-1000,1500-2000"),
    ("classic", 1000, "dice=3 farkle_penalty=500 score_floor=0 farkle_streak=1"),
    ("classic", 1000, "bump=0"),
    ("classic", 1000, "bump=swap"),
    ("classic", 500, "dice=2 bump=0"),
)


class Deviations:
    """Plays a solved game again, with no piggyback, for two more tables like its own.

    `usual` has the chances when all three play by the solution, as `perfect` does. `best` has each
    one's when they alone play as well as they can against that.
    """

    def __init__(self, solved):
        self.race = race = Race(solved.grid, solved.last_turns, solved.last_round, play_on_numpy)
        race.chances[...] = solved.table
        self.usual, self.best = race.cells.astype(float), race.cells.astype(float)
        players, top = list(dict.fromkeys(movers(solved.grid))), race.layout.width
        self._follow, self._reply = (play_compiled(players, top, shares) for shares in (6, 1))
        self._carried, self._own = (
            np.empty((len(race.cells), 6), np.float32),
            self.best[:, :1].copy(),
        )
        self._note(slice(None))

    def _note(self, cells):
        """The solution decides the rivals' moves, and the two tables are carried along as further
        shares. The last makes those add up as the rivals' own do."""
        table, both = (
            self.race.cells[cells],
            np.hstack([self.usual[cells, 1:], self.best[cells, 1:]]),
        )
        rest = table[:, 1:].sum(axis=1) - both.sum(axis=1)
        self._carried[cells] = np.column_stack([table[:, 0], both, rest])
        self._own[cells, 0] = self.best[cells, 0]

    def _played(self, play, table, turns, farkles):
        banks = Banks(table, self.race.grid.stride, np.zeros((1, 1, table.shape[1]), np.float32))
        return play(banks, turns, farkles, 1, False)[:, 0, 0].astype(float)

    def _settle(self, wave):
        farkles, results = wave.farkles, wave.results
        before, table = self.best[results], self.race.cells[farkles].astype(float)
        mine = table[:, 0] / table.sum(axis=1)
        shares = self._played(self._follow, self._carried, wave.turns, mine)
        banked = after_banks(np.column_stack([shares[:, 0], shares[:, 1:].sum(axis=1)]), mine)
        unended, replied, played = 1 - banked.sum(axis=1, keepdims=True), mine * 0, mine * 0 - 1
        for _ in range(_MOST_REPLIES):
            own = self.best[farkles, 0]
            if len(again := np.flatnonzero(np.abs(own - played) > SETTLED)):
                played[again] = own[again]
                turns = wave.turns.take(again)
                share = self._played(self._reply, self._own, turns, own[again])[:, 0]
                replied[again] = own[again] + (1 - own[again]) * share
            moved = 0
            for _ in range(10):
                usual = shares[:, 1:3] + unended * self.usual[farkles, 1:]
                best = shares[:, 3:5] + unended * self.best[farkles, 1:]
                for kept, new in (
                    (self.usual, (1 - usual.sum(1), usual)),
                    (self.best, (replied, best)),
                ):
                    new = np.roll(np.column_stack(new), 1, axis=1)
                    moved, kept[results] = max(moved, np.abs(new - kept[results]).max()), new
            if moved < SETTLED or self.race.grid.falls:  # which takes many sweeps anyway
                break
        self._note(results)
        return np.abs(self.best[results] - before).max()

    def most_to_gain(self):
        """Over every position and player; and then as the game starts."""
        race = self.race
        while max(map(self._settle, race.waves(lambda share: None))) > 2e-5 and race.grid.falls:
            pass
        gains = (self.best - self.usual).reshape(race.table.shape)
        start = race.layout.standings(np.array(0), race.grid.modes - race.grid.streaks)
        return gains.max(), gains[-1, start, start, start].max()


def most_to_gain(preset, target, settings):
    start = new_game(load_rules(preset, settings.split(), target=target), "ABC")
    return Deviations(
        Solutions().get(grid_for(start.rules, start.players, range(3)))
    ).most_to_gain()


def measure():
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, FARKLE_HOME=name):
        stick, solve = yardstick(Path(name)), [FARKLE, "solve", "--players", 3, "--fresh", "--json"]
        run(*solve, 2000)  # compiles the kernel
        for target, runs, at_most, megabytes in (4000, 3, 1, None), (10_000, 1, 20, 1024):
            done = middling(runs, *solve, target)
            what, note = (
                f"Solve three players to {target:,}",
                f"{done.seconds:.1f} s; yardstick {stick:.2f} s",
            )
            yield Result(what, done.seconds / stick, "x yardstick", at_most, note=note)
            yield Result("Its memory", done.megabytes, "MB", megabytes)
        for preset, target, settings in GAINS:
            anywhere, at_first = most_to_gain(preset, target, settings)
            what = f"Most to gain by playing otherwise, {preset} to {target:,} {settings}"
            note = f"{1000 * at_first:.3f} from the start"
            exact = not has_kingmakers(load_rules(preset, settings.split()), 3)
            yield Result(
                what.strip(), 1000 * anywhere, "thousandths", 1 if exact else None, note=note
            )
