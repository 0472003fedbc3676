"""The bot that plays for the best chance of winning. Nothing heavy loads until it must move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from ai import Progress
from ai.players.builtin import Solved
from farkle.game.actions import Bank, Decision, Keep, Take
from farkle.game.engine import choose
from farkle.game.state import State, new_game
from farkle.game.turn_order import contenders
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules


def _start(rules: Rules, players: int, loadouts: Sequence[Loadout]) -> State:
    return new_game(rules, [str(seat) for seat in range(players)], loadouts=loadouts)


def is_exact(rules: Rules, players: int, loadouts: Sequence[Loadout] = ()) -> bool:
    """Is such a game solved, rather than approximated?"""
    from ai.chances import contest

    return players == 2 and contest.why_estimated(_start(rules, players, loadouts)) is None


def check_size(rules: Rules, players: int, loadouts: Sequence[Loadout] = ()) -> None:
    """Raises BadInput, with the estimate, if the game is too large to solve."""
    if players > 1:
        from ai.chances import contest

        contest.check_size(_start(rules, players, loadouts))


def prepare(
    rules: Rules, players: int, progress: Progress | None = None, loadouts: Sequence[Loadout] = ()
) -> None:
    """Solve or load the game now, so that no move has to wait."""
    if players > 1:
        from ai.chances.plans import plan

        plan(_start(rules, players, loadouts), progress)


@dataclass(frozen=True)
class Perfect:
    progress: Progress | None = None  # hears of any solve that a move has to wait for

    def _best(self, state: State) -> Decision:
        if len(contenders(state)) == 1:  # with nobody to beat, only points are left to play for
            return choose(Solved(), state)
        from ai.chances.plans import plan

        return plan(state, self.progress).ranked(state)[0][0]

    def piggyback(self, state: State) -> bool:
        return isinstance(self._best(state), Take)

    def __call__(self, state: State) -> Keep | Bank:
        return cast(Keep | Bank, self._best(state))


perfect = Perfect
