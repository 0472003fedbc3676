"""What `farkle solve --json` prints, and `solve` returns."""

from collections.abc import Sequence
from dataclasses import field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai import USUAL_PLAYERS, Progress
from ai.chances.contest import check_size
from ai.chances.everyone import win_chances
from ai.chances.exactness import why_not_exact
from ai.chances.fetch import prepare
from ai.chances.overview import fair_head_start, win_table
from ai.solver.grid import starting_grid
from farkle.errors import BadInput
from farkle.game.state import State, nameless_game
from farkle.results import Result
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules


class Outlook(Result):
    first_player_wins: float
    win: float
    fair_head_start: int
    exact: bool
    chances: list[float]  # for each seat, from the player to move
    approximation: str | None = field(repr=False)  # why they are not exact
    first_wins_with_head_start: float = field(repr=False)
    start: State = field(repr=False)  # of the game, which `first_player_wins` is about
    start_exact: bool = field(repr=False)
    rules: Rules = field(repr=False)
    loadouts: tuple[Loadout, Loadout] = field(repr=False)

    @cached_property
    def _table(self) -> tuple[NDArray[np.float64], int]:
        table, step = win_table(self.rules, self.loadouts)
        table.flags.writeable = False
        return table, step

    @property
    def table(self) -> NDArray[np.float64]:
        """The first player's chance as their turn starts, by [my score, their score] in steps.

        Like the head start, it is for a game of two, between the first two seats.
        For fixed rounds it is by [round - 1, my lead], with a level game in the middle column.
        """
        return self._table[0]

    @property
    def step(self) -> int:
        return self._table[1]

    @property
    def seat_matters(self) -> bool:
        """Would the second player's table differ from the first's?"""
        return bool(self.rules.rounds) or starting_grid(self.rules, 2, self.loadouts).sides > 1

    def rows(self) -> list[dict[str, Any]]:
        """A row for each cell of the table."""
        table, step = self._table
        cells = ((n, m, win) for n, row in enumerate(table.tolist()) for m, win in enumerate(row))
        if self.rules.rounds:
            level = table.shape[1] // 2
            return [{"round": n + 1, "lead": (m - level) * step, "win": win} for n, m, win in cells]
        return [{"score": n * step, "rival_score": m * step, "win": win} for n, m, win in cells]


def outlook(
    rules: Rules,
    at: State | None = None,
    loadouts: Sequence[Loadout] = (),
    *,
    players: int | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
) -> Outlook:
    """From the start of a game, and from `at` if it is given. By default, two play."""
    if at:  # whose mover may not sit first
        if at.alone:
            raise BadInput("--scores needs your score and then your rival's, like 3000,4500.")
        if players not in (None, len(at.players)):
            raise BadInput(
                f"That is {players} players, and {len(at.players)} scores: give one each."
            )
        players, loadouts = len(at.players), [player.loadout for player in at.players]
    start = nameless_game(rules, players or USUAL_PLAYERS, loadouts)
    asked, dice = at or start, (start.players[0].loadout, start.players[1].loadout)
    check_size(start)
    check_size(asked)
    prepare(start, progress, patient=True, fresh=fresh)
    prepare(asked, progress, patient=True)
    head_start, evened = fair_head_start(rules, progress, dice)
    why, chances = why_not_exact(asked), win_chances(asked)
    return Outlook(
        first_player_wins=win_chances(start)[0],
        win=chances[asked.seat],
        fair_head_start=head_start,
        exact=why is None,
        chances=[*chances[asked.seat :], *chances[: asked.seat]],
        approximation=why,
        first_wins_with_head_start=evened,
        start=start,
        start_exact=why_not_exact(start) is None,
        rules=rules,
        loadouts=dice,
    )
