"""From what was typed after `keep` or `bank` to a move."""

from farkle.errors import FarkleError
from farkle.game.actions import Bank, Keep, Total
from farkle.game.notation import parse_dice, spell_dice
from farkle.game.state import State
from farkle.rulebook.scoring import best_keep


def keep_from(state: State, typed: str) -> Keep:
    if typed.lower() == "all" or not state.showing:
        return Keep(best_keep(state.rules, state.showing))
    if not typed:
        example = spell_dice(best_keep(state.rules, state.showing))
        raise FarkleError(f"Say which dice to keep, like keep {example}, or keep all.")
    return Keep(parse_dice(typed))


def bank_from(state: State, typed: str) -> Bank | Total:
    if not typed and not state.showing and state.stake:  # real dice: kept, then thought better
        return Total(state.stake)
    return Bank(keep_from(state, typed or "all").dice)
