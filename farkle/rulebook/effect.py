"""Settings that the other rules would leave with no effect, and why.

The solver's `essentials` drops those that are idle between turns, and also some that are
allowed but play alike.
"""

from dataclasses import replace

from farkle.errors import BadInput
from farkle.rulebook.banking import pits_in_play
from farkle.rulebook.confirming import to_confirm
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.odds import scoring_keeps, throws
from farkle.rulebook.rules import FIELDS, Rules, Scoring, value_of
from farkle.rulebook.scoring import hands, loose_hands_matter, worth
from farkle.rulebook.values import MOST_FOR_A_HAND, hand_key
from farkle.text import listed


def check_effect(before: Rules, after: Rules) -> None:
    """BadInput if a key was changed to something that the game would not then do."""
    for key in FIELDS:
        value = value_of(after, key)
        if value != value_of(before, key) and (cause := _cause(after, key)):
            raise BadInput(f"{key} would have no effect: {cause}.")


def _cause(rules: Rules, key: str) -> str | None:
    """Why a key has no effect. One at its default, or a hand that is off, needs none."""
    value = value_of(rules, key)
    if key.startswith("scoring.") and type(value) is int:
        return _unpaid(rules, key.removeprefix("scoring."), value) if value else None
    if value == FIELDS[key].default:
        return None
    match key:
        case "ending" if rules.rounds:
            return "a game of fixed rounds has no target to reach"
        case "farkle_streak" | "score_floor" if not rules.farkle_penalty:
            return "there is no penalty. Set farkle_penalty first"
        case "score_floor" if rules.farkle_penalty == "all" and value:
            return "a penalty of all the score stops at 0"
        case "confirm" if not _keeps_one_to_confirm(rules):
            return "no keep under these rules holds such a hand"
        case "bank_dice" if value >= rules.dice - 1:
            return f"a bank never leaves more than {rules.dice - 1} of the {rules.dice} dice"
        case "score_floor" if rules.farkle_penalty == "last" and value:
            return "undoing a bank never takes a score below where it began"
        case "pits" if not pits_in_play(rules):
            return f"the game ends at {rules.target:,}, before the first pit. Raise the target"
        case "scoring.alike" if rules.dice < 4 and value != "none":
            return f"it is for four or more dice, and this game has {rules.dice}"
        case "scoring.loose_hands" if not loose_hands_matter(rules.scoring):
            return "it changes none of your scoring.hands"
    return None


def _keeps_one_to_confirm(rules: Rules) -> bool:
    return any(to_confirm(rules.confirm, dice) for dice, _ in scoring_keeps(rules, rules.dice))


def _unpaid(rules: Rules, name: str, points: int) -> str | None:
    """Tests a hand's key by moving it by a point, and seeing whether any dice's pay changes."""
    nudge = points + 1 if points < MOST_FOR_A_HAND else points - 1
    scoring: Scoring = replace(rules.scoring, **{name: nudge})  # type: ignore[arg-type]
    nudged = replace(rules, scoring=scoring)
    if name == "no_score":
        paid = any(worth(rules, dice) != worth(nudged, dice) for dice, _ in throws(rules.dice))
        return None if paid else "every throw of all the dice has a score, or is toxic"
    known = hands(rules.scoring)
    moved = [dice for dice, hand in hands(scoring).items() if hand != known.get(dice)]
    if not moved:
        return "another key already says what those dice pay"
    size = min(map(len, moved))  # the hand itself, and not those that build on it
    if size > rules.dice:
        return f"that hand takes {size} dice, and this game has {rules.dice}"
    own = [dice for dice in moved if len(dice) == size]
    if any(worth(rules, dice) != worth(nudged, dice) for dice in own):
        return None
    dice = own[0]
    if not (split := worth(rules, dice)):
        return "that hand holds the toxic dice"
    return (
        f"{spell_dice(dice)} pays {split.points:,} as {listed([h.name for h in split.parts])}. "
        f"To pay less than that, set {hand_key(dice)}"
    )
