"""What may be banked, and taken over. The engine, typed totals and the turn graph all ask here."""

from farkle.rulebook.odds import throws
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Score


def least_bank(rules: Rules, *, opened: bool) -> int:
    return rules.bank_minimum if opened else max(rules.opening, rules.bank_minimum)


def opening_matters(rules: Rules) -> bool:
    """Does a first bank need more than the others?"""
    return least_bank(rules, opened=False) > least_bank(rules, opened=True)


def may_piggyback(rules: Rules, *, opened: bool) -> bool:
    return opened or not rules.opening


def why_no_bank(rules: Rules, throw: Dice, kept: Dice, *, wins: bool = False) -> str | None:
    """Why these dice from this throw may be kept but not banked, whatever is at stake.

    A keep that `wins` the game on the spot is asked about too, so each condition says whether it
    is exempt. Merely keeping those dice wins, whatever is said here.
    """
    if rules.hot_dice == "must" and len(kept) == len(throw) and not wins:
        return "Hot dice must be thrown again under these rules: keep them, or bank fewer dice."
    return None


def may_bank(rules: Rules, throw: Dice, kept: Dice, paid: Score) -> bool:
    """May this keep be banked, if the stake is enough?"""
    return not why_no_bank(rules, throw, kept, wins=paid.wins)


def might_bank(rules: Rules, kept: Dice, left: int) -> bool:
    """Could this keep be banked, if nobody knows what the dice that it left were showing?"""
    possible = (tuple(sorted(kept + rest)) for rest, _ in throws(left))
    return any(not why_no_bank(rules, throw, kept) for throw in possible)
