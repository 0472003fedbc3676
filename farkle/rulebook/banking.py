"""Which keeps may end a turn. The engine and the turn graph both ask here."""

from farkle.rulebook.rules import Dice, Rules


def why_no_bank(rules: Rules, throw: Dice, kept: Dice) -> str | None:
    """Why these dice from this throw may be kept but not banked, whatever is at stake.

    A keep that wins the game on the spot is never asked about.
    """
    if rules.hot_dice == "must" and len(kept) == len(throw):
        return "Hot dice must be thrown again under these rules: keep them, or bank fewer dice."
    return None
