"""From a typed move to an action, and to a line that says what it would do."""

from dataclasses import dataclass

from rich.text import Text

from farkle.errors import FarkleError
from farkle.game.actions import Action, Bank, Banked, Keep, Kept, Total
from farkle.game.engine import apply
from farkle.game.history import Move
from farkle.game.notation import parse_dice, spell_dice
from farkle.game.state import State
from farkle.rulebook.scoring import Dice, best_keep
from tui.session.narration import dice_count, named_hands, risk, tell_move


@dataclass(frozen=True, slots=True)
class Preview:
    line: Text
    picked: Dice = ()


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


def preview(state: State, action: Action) -> Preview:
    """Tries the action on the engine, so that the preview and the move can never disagree."""
    picked = action.dice if isinstance(action, (Keep, Bank)) else ()
    try:
        after, events = apply(state, action)
    except FarkleError as refusal:
        return Preview(Text(str(refusal), "warning"), picked)
    if not isinstance(kept := events[0], Kept):
        told = tell_move(Move(action, state, after, events), frozenset({state.seat}))
        return Preview(Text(" ").join(told))
    gain = f"+{kept.score.points:,}"
    if banked := next((event for event in events if isinstance(event, Banked)), None):
        win = " and win" if state.seat in after.winners else ""
        outcome = f": bank {banked.points:,} for a score of {banked.score:,}{win}"
    else:
        hot = "hot dice: " if after.dice_left >= state.dice_left else ""
        throw = f"{hot}{dice_count(after.dice_left)} left"
        outcome = f", {throw}, {risk(state.rules, after.dice_left)} farkle risk"
        outcome += f", {kept.stake:,} at stake" if state.stake else ""
    line = Text.assemble((gain, "bold"), outcome, (named_hands(kept.score), "faint"), style="good")
    return Preview(line, picked)
