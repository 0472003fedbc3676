"""What may be banked, and taken over. The engine, typed totals and the turn graph all ask here."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from farkle.rulebook.arithmetic import may_piggyback, minimum_bank, way_out
from farkle.rulebook.rules import Dice, Rules, is_in_force
from farkle.rulebook.scoring import Score, unconfirmed
from farkle.rulebook.values import Pits

# Each key that is a condition on banking, and what a last throw that it leaves with no bank has.
BANK_CONDITIONS = {
    "confirm": "only dice that need another throw",
    "bank_dice": "too many dice left",
    "throws": "",
}


def least_bank(rules: Rules, score: int | None = None, *, opened: bool) -> int:
    """From this score; or with none, from outside any pit. Every larger bank is enough too."""
    pit = out_of_pit(rules, score) if rules.pits and score is not None else 0
    return minimum_bank(rules, opened, pit)


def pits_in_play(rules: Rules) -> Pits:
    """A pit ends at the target at the latest: reaching that is always enough."""
    if rules.rounds:
        return rules.pits
    return tuple(
        (start, min(end, rules.target)) for start, end in rules.pits if start < rules.target
    )


def out_of_pit(rules: Rules, score: int) -> int:
    """The bank that gets out of every pit that this score is in; 0 if it is in none."""
    return way_out(pits_in_play(rules), score) if rules.pits else 0


def widest_pit(rules: Rules) -> tuple[int, int]:
    """Its start and its end, which are both 0 if there is none."""
    return max(pits_in_play(rules), key=lambda pit: pit[1] - pit[0], default=(0, 0))


def highest_minimum(rules: Rules, *, opened: bool = False) -> int:
    """The most that any bank may have to be, or any but a first."""
    start, end = widest_pit(rules)
    return max(least_bank(rules, opened=opened), end - start)


def opening_matters(rules: Rules) -> bool:
    """Does a first bank need more than the others?"""
    return least_bank(rules, opened=False) > least_bank(rules, opened=True)


def opening_has_effect(rules: Rules) -> bool:
    """Even an opening that every bank meets holds back a piggyback."""
    return opening_matters(rules) or (rules.piggyback and not may_piggyback(rules, False))


def why_no_bank(rules: Rules, throw: Dice, kept: Dice, paid: Score) -> str | None:
    """Why these dice from this throw may be kept but not banked, whatever is at stake.

    A keep that wins the game on the spot needs no bank, so nothing bars it.
    """
    if paid.wins:
        return None
    if rules.hot_dice == "must" and len(kept) == len(throw):
        return "Hot dice must be thrown again under these rules."
    if hand := unconfirmed(rules, paid):
        return f"You can't bank {hand} until you have thrown again."
    if rules.bank_dice != "any" and (left := len(throw) - len(kept)) > rules.bank_dice:
        return f"You can bank only {with_dice_left(rules)}, and that leaves {left}."
    return None


def with_dice_left(rules: Rules) -> str:
    """When `bank_dice` allows a bank."""
    if rules.bank_dice == 1:
        return "with 1 die left" + (", or with hot dice" if rules.hot_dice == "may" else "")
    return f"with {rules.bank_dice} dice or fewer left" if rules.bank_dice else "with hot dice"


def limits_banks(rules: Rules) -> bool:
    """Is there a condition on banking, besides a least bank and hot dice?"""
    return bool(conditions_on_banks(rules))


def conditions_on_banks(rules: Rules) -> list[str]:
    return [key for key in BANK_CONDITIONS if is_in_force(rules, key)]


def may_bank(rules: Rules, throw: Dice, kept: Dice, paid: Score) -> bool:
    """May this keep be banked, if the stake is enough?"""
    return not why_no_bank(rules, throw, kept, paid)


def might_bank(rules: Rules, kept: Dice, paid: Score, others: Iterable[Dice]) -> bool:
    """`may_bank`, where the dice that were not kept could be showing any of these."""
    return any(may_bank(rules, tuple(sorted(kept + rest)), kept, paid) for rest in others)


class Paid(Protocol):
    """A `Score`, or an edge of the turn graph."""

    @property
    def points(self) -> int: ...

    @property
    def wins(self) -> bool: ...


def is_enough(paid: Paid, short: float) -> bool:
    """On a stake that is `short` of the least bank. A win always is."""
    return paid.wins or paid.points >= short


def is_bankable(rules: Rules, throw: Dice, kept: Dice, paid: Score, short: int) -> bool:
    """On a stake that is `short` of the least bank."""
    return is_enough(paid, short) and may_bank(rules, throw, kept, paid)


def bankable(
    rules: Rules, throw: Dice, legal: Mapping[Dice, Score], short: int
) -> dict[Dice, Score]:
    """Those of a throw's keeps that may be banked, on a stake that is `short` of the least bank."""
    return {
        kept: paid for kept, paid in legal.items() if is_bankable(rules, throw, kept, paid, short)
    }
