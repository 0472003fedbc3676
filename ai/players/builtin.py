"""The built-in bots that need no solution of the game."""

import secrets
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from ai.players.chance import SINGLES, STATES, draw, is_content, is_tempted, overlooks
from ai.players.goals import Goal, score_at_risk
from ai.players.policy import Policy, Reads
from ai.turn.measures import MOST_STEPS
from farkle.game.actions import Bank, Keep
from farkle.game.state import State, options, penalty
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.rulebook.shapes import MOST_DICE

if TYPE_CHECKING:
    from ai.compute.arrays import Array
    from ai.players.tables import Keeps, Table


class Simple(Policy):
    """Takes the keep that it likes best, and banks it if that reaches the target or is `enough`.

    Its methods are given every keep at once, as arrays.
    """

    counts_its_score: ClassVar[bool] = True  # as at stake, when one farkle would cost all of it

    def liking(self, keeps: "Keeps") -> "Array":
        """Under 16 * MOST_STEPS. Of equals it takes the fewest dice, and leaves the best."""
        return keeps.steps

    @abstractmethod
    def enough(self, keeps: "Keeps") -> "Array":
        """Is this a stake to bank?"""

    def handicap(self, state: State) -> int:
        """Points to count as at stake besides those that are."""
        return score_at_risk(state.rules, state.player) if self.counts_its_score else 0

    def reads(self, rules: Rules, loadout: Loadout) -> Reads:
        all_of_it = self.counts_its_score and rules.farkle_penalty == "all"
        weighs_a_penalty = rules.piggyback and rules.farkle_penalty
        if weighs_a_penalty and rules.farkle_penalty == "last":
            return Reads.LATEST_BANK
        return Reads.SCORE if all_of_it or weighs_a_penalty else Reads.NOTHING

    def usual(self, state: State) -> "Table":
        from ai.players.tables import Liked

        lost = penalty(state) if state.rules.piggyback else 0
        return Liked(state.rules, state.player.loadout, self, self.handicap(state), lost)

    def closing(self, rules: Rules, loadout: Loadout, goal: Goal) -> "Table":
        from ai.players.tables import Reaching

        return Reaching(rules, loadout, goal)


@dataclass(frozen=True)
class Threshold(Simple):
    points: int
    dice: int = MOST_DICE

    def enough(self, keeps: "Keeps") -> "Array":
        # Where only hot dice can be banked, waiting for anything else would mean never banking.
        cool = (keeps.left > 0) & (keeps.left <= self.dice) | keeps.always_hot
        return (keeps.at_risk >= self.points) & cool


@dataclass(frozen=True)
class Myopic(Simple):
    def enough(self, keeps: "Keeps") -> "Array":
        return keeps.at_risk >= keeps.break_even


@dataclass(frozen=True)
class Solved(Policy):
    """Plays for the most points, until the game's end is in sight."""

    reads_the_table = True

    def reads(self, rules: Rules, loadout: Loadout) -> Reads:
        by_score = loadout or rules.exact_finish or rules.farkle_penalty == "all"
        return Reads(
            Reads.SCORE * bool(by_score)
            | Reads.FOLLOWER * rules.piggyback
            | Reads.PIT * bool(rules.pits)
            | Reads.LATEST_BANK * (rules.farkle_penalty == "last")
        )

    def usual(self, state: State) -> "Table":
        from ai.players.tables import Worths, points_table

        return Worths(points_table(state, roughly=True))

    def closing(self, rules: Rules, loadout: Loadout, goal: Goal) -> "Table":
        from ai.players.tables import Chasing

        return Chasing(rules, loadout, goal)


@dataclass(unsafe_hash=True)
class Rookie(Simple):
    """Grabs every die that scores, misses a big hand now and then, and banks by mood.

    At a table it must need no numba, so `by_policy` in the kernel takes the same steps again.
    """

    seed: int | None = field(compare=False)  # all rookies share their tables
    reads_the_table = True

    def __post_init__(self) -> None:
        self._state = secrets.randbelow(STATES) if self.seed is None else self.seed % STATES

    def _chance(self) -> float:
        self._state, number = draw(self._state)
        return number

    def liking(self, keeps: "Keeps") -> "Array":
        return (MOST_DICE - keeps.left) * MOST_STEPS + keeps.steps

    def enough(self, keeps: "Keeps") -> "Array":
        return keeps.at_risk < 0  # its table never banks: that is left to its mood

    def piggyback(self, state: State) -> bool:
        from ai.players.choosing import offer_orders

        (_, taking), (_, fresh) = offer_orders(self, state)
        return is_tempted(self._chance(), taking, fresh)

    def __call__(self, state: State) -> Keep | Bank:
        from ai.players.choosing import best_move
        from ai.players.tables import rookies_enough

        if state.must_bank:
            return best_move(self, state).move
        singles = next((keep for keep in options(state) if set(keep) <= set(SINGLES)), None)
        careless = singles and overlooks(self._chance(), len(state.showing) - len(singles))
        chosen = best_move(self, state, singles if careless else None)
        if chosen.closing:
            return chosen.move
        enough = rookies_enough(state.rules, state.player.loadout)[chosen.node]
        content = is_content(self._chance(), chosen.stake + self.handicap(state), enough)
        return chosen.bank if content and chosen.bank else chosen.keep
