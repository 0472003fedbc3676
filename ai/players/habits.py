"""Bots with one plain habit, which a person can notice and play against.

Whatever its habit, each banks what reaches the target, and in a last turn chases the lead.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ai.players.builtin import Simple
from ai.players.goals import counted_lead
from ai.players.policy import Reads
from ai.turn.measures import MOST_STEPS
from farkle.game.state import State
from farkle.game.turn_order import behind
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

if TYPE_CHECKING:
    from ai.compute.arrays import Array
    from ai.players.tables import Keeps


@dataclass(frozen=True)
class Chaser(Simple):
    """Throws until a bank would put it in the lead, and then stops at once."""

    most_behind = 2000  # or, far behind, it would never bank again
    reads_the_table, counts_its_score = True, False

    def reads(self, rules: Rules, loadout: Loadout) -> Reads:
        return super().reads(rules, loadout) | Reads.LEAD

    def handicap(self, state: State) -> int:
        return -counted_lead(behind(state), self.most_behind)

    def enough(self, keeps: "Keeps") -> "Array":
        return keeps.at_risk > 0


@dataclass(frozen=True)
class Fussy(Simple):
    """Sets aside one die at a time, passing over any small hand, until it has enough to bank."""

    ENOUGH = 500
    reads_the_table, counts_its_score = True, False

    def liking(self, keeps: "Keeps") -> "Array":
        enough = self.enough(keeps)
        liking: Array = (keeps.left * ~enough + 7 * enough) * MOST_STEPS + keeps.steps
        return liking

    def enough(self, keeps: "Keeps") -> "Array":
        return keeps.at_risk >= self.ENOUGH
