"""Why the engine says no, in a player's words."""

from farkle.game.state import State
from farkle.rulebook.odds import dice_after, point_step
from farkle.rulebook.playable import can_gain
from farkle.rulebook.rules import MOST_POINTS
from farkle.rulebook.scoring import Dice, keeps, without
from farkle.text import listed


def bad_keep(state: State, dice: Dice) -> str:
    """What is wrong with setting these dice aside, given that something is."""
    if not state.showing:
        return "No dice are showing yet."
    if not dice:
        return "Set aside at least one scoring die."
    if missing := without(dice, state.showing):
        face = missing[0]
        count = state.showing.count(face)
        have = [f"There is no {face}", f"There is only one {face}"]
        there = have[count] if count < 2 else f"There are only {count} {face}s"
        return f"{there} in this throw ({' '.join(map(str, state.showing))})."
    dead = without(dice, max(keeps(state.rules, dice), key=len, default=()))
    faces = [str(face) for face in dead]
    named = listed([f"the {face}" for face in faces]) if len(dead) < 3 else f"the {listed(faces)}"
    verb = "doesn't" if len(dead) == 1 else "don't"
    useful = {face for keep in keeps(state.rules, state.showing) for face in keep}
    alone = " without the rest of the hand" if useful.issuperset(dead) else ""
    if alone and dice == state.showing:
        alone = " along with the others"
    return f"T{named[1:]} {verb} score{alone}."


def hot_dice_must_roll() -> str:
    return "Hot dice must be thrown again under these rules: keep them, or bank fewer dice."


def below_minimum(state: State, points: int) -> str | None:
    least = state.minimum
    if points >= least:
        return None
    purpose = "to bank" if least == state.rules.bank_minimum else "to open"
    return f"You need {least:,} {purpose}; this is {points:,}, which is {least - points:,} short."


def bad_total(state: State, points: int) -> str | None:
    """Why a turn can't end with this total from here, if it can't."""
    rules = state.rules
    if points <= 0:
        return "A banked turn is worth more than 0. For a lost turn, type farkle."
    if points > MOST_POINTS:
        return f"A turn can be worth {MOST_POINTS:,} at most."
    if points % (step := point_step(rules)):
        return f"No turn makes {points:,}: every score under these rules is a multiple of {step}."
    if refusal := below_minimum(state, points):
        return refusal
    if _can_end_on(state, points - state.stake):
        return None
    if state.showing:
        return f"The dice entered for this turn can't lead to a total of {points:,}."
    if state.stake:
        return f"With {state.stake:,} already kept, this turn can't total {points:,}."
    return f"No turn makes exactly {points:,} under these rules."


def _can_end_on(state: State, gain: int) -> bool:
    rules, count = state.rules, state.dice_left
    if not state.showing:
        # With real dice, a player who has kept may still decide not to throw.
        may_stop = rules.hot_dice == "may" or bool(state.kept)
        return can_gain(rules, count, gain) if gain else may_stop
    return any(
        (paid.points == gain and (rules.hot_dice == "may" or len(dice) < count))
        or can_gain(rules, dice_after(rules, count, len(dice)), gain - paid.points)
        for dice, paid in keeps(rules, state.showing).items()
    )
