"""Policies: bots that can be written as tables, by node and stake.

A policy has two tables, each of which puts the moves in order. `usual` goes by the stake. `closing`
goes by how far the stake is from a goal, such as the target or the leader's score, and comes first.
choosing.py and the simulator's kernel read the same tables. Only the first move loads numpy.
"""

from abc import ABC, abstractmethod
from enum import IntFlag
from typing import TYPE_CHECKING, ClassVar

from ai.players.goals import Goal, goal_for
from farkle.game.actions import Bank, Keep
from farkle.game.state import State
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

if TYPE_CHECKING:
    from ai.players.tables import Table


class Reads(IntFlag):
    """What a usual table depends on, besides the mover's streak and whether they have opened."""

    NOTHING = 0
    SCORE = 1  # the mover's own, and whether reaching the target would win
    LEAD = 2  # how far the best rival is ahead, from 0 up to the bot's `most_behind`
    FOLLOWER = 4  # whether the next player may piggyback, and how many are playing
    EVERYTHING = 8
    PIT = 16  # what it takes to get out of one
    LATEST_BANK = 32  # the mover's own, when a farkle would cost it


class Policy(ABC):
    reads_the_table: ClassVar[bool] = False  # does it chase the leader in a last turn?
    most_behind: ClassVar[int] = 0  # any greater lead of a rival counts as this much

    @abstractmethod
    def reads(self, rules: Rules, loadout: Loadout) -> Reads: ...

    @abstractmethod
    def usual(self, state: State) -> "Table":
        """For this turn, by the stake after a keep."""

    @abstractmethod
    def closing(self, rules: Rules, loadout: Loadout, goal: Goal) -> "Table":
        """By the points still short of the goal after a keep.

        Before a last turn, it has no opinion of a keep that falls short.
        """

    def goal(self, state: State) -> tuple[Goal, int]:
        return goal_for(state, self.reads_the_table)

    def piggyback(self, state: State) -> bool:
        from ai.players.choosing import takes_offer

        return takes_offer(self, state)

    def __call__(self, state: State) -> Keep | Bank:
        from ai.players.choosing import best_move

        return best_move(self, state).move
