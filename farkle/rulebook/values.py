"""The kinds of value that a rule can take. Each function gives the usual form, or BadInput."""

import re
from dataclasses import Field
from typing import Any, Literal

from farkle.errors import BadInput
from farkle.rulebook.confirming import hands_to_confirm
from farkle.rulebook.shapes import MOST_DICE
from farkle.rulebook.typed_dice import faces_in, squeezed
from farkle.text import listed, must_be, quoted, whole

MOST_POINTS = 1_000_000
MOST_FOR_A_HAND = 100_000
MOST_HANDS = 200  # in scoring.hands
MOST_PITS = 50
HANDS = "scoring.hands"

Dice = tuple[int, ...]  # faces, sorted
Pits = tuple[tuple[int, int], ...]  # each from one score up to another
HandValues = tuple[tuple[Dice, int | Literal["win"]], ...]
# Under these, 0 is a rule of its own, such as a bump to 0. A word turns them off.
ZERO_IS_A_RULE = ("bank_dice", "bump")


def checked(name: str, key: Field[Any], value: Any) -> Any:
    """The value in its usual form, or BadInput."""
    span, words = key.metadata["span"], key.metadata["words"]
    if name == "scoring":
        return of_type(name, value, type(key.default), "a Scoring")
    lists = {HANDS: _as_hands, "confirm": hands_to_confirm, "pits": _as_pits}
    if name in lists:
        return lists[name](value)
    if name in ZERO_IS_A_RULE and (value is None or value is False):  # neither means 0
        return key.default
    if name in ZERO_IS_A_RULE and value is True:
        raise must_be(name, listed(["a number", *words], "or"), "true")
    if name == "toxic":
        return as_faces(name, value) if value else ()
    if name == "scoring.alike" and isinstance(value, (list, tuple)):
        if len(value) != 3:
            raise BadInput(f"{name} takes three numbers: for four, five and six of a kind.")
        return tuple(whole(name, each, 0, MOST_FOR_A_HAND) for each in value)
    if isinstance(key.default, bool):
        return of_type(name, value, bool, "true or false")
    if words and (isinstance(value, str) or not span):
        word = re.sub(r"[\s_]+", "-", str(value).strip().lower()).replace("playoff", "play-off")
        if word not in words:
            raise must_be(name, listed(["a number", *words] if span else words, "or"), value)
        return word
    return whole(name, value, *span)


def of_type(name: str, value: Any, kind: type, wanted: str) -> Any:
    if not isinstance(value, kind):
        raise must_be(name, wanted, value)
    return value


def hand_key(dice: Dice) -> str:
    """The key of one hand of one's own, such as `scoring.hands.1111`."""
    return f"{HANDS}.{''.join(map(str, dice))}"


def hand_in(key: str) -> Dice:
    """The dice that such a key names. Empty for any other key."""
    return as_faces(HANDS, key.removeprefix(f"{HANDS}.")) if key.startswith(f"{HANDS}.") else ()


def as_faces(name: str, value: Any) -> Dice:
    dice = faces_in(squeezed(str(value)).replace("-", ""))  # a dash can mean nothing else here
    if not 1 <= len(dice) <= MOST_DICE:
        raise BadInput(
            f'{name} takes one to six dice, each 1 to 6, like "2 2 2 2"; not {quoted(str(value))}.'
        )
    return dice


def is_win(pays: Any) -> bool:
    return str(pays).strip().lower() == "win"


def _as_pits(given: Any) -> Pits:
    try:
        pairs = [(start, end) for start, end in given]
    except (TypeError, ValueError):
        raise must_be("pits", "pairs of scores, like [[500, 1000], [1500, 2000]]", given) from None
    if len(pairs) > MOST_PITS:
        raise BadInput(f"There may be up to {MOST_PITS} pits.")
    pits = {
        (whole("pits", start, 0, MOST_POINTS), whole("pits", end, 0, MOST_POINTS))
        for start, end in pairs
    }
    for start, end in sorted(pits):
        if end <= start:
            raise BadInput(
                f"A pit must go from a lower score to a higher one; not from {start:,} to {end:,}."
            )
    return tuple(sorted(pits))


def _as_hands(given: Any) -> HandValues:
    """From pairs or a mapping. Of two values for one hand, the later counts."""
    try:
        pairs = dict(given).items()
    except (TypeError, ValueError):
        raise BadInput('scoring.hands gives each hand a value, like "1 1 1 1" = 2000.') from None
    if len(pairs) > MOST_HANDS:
        raise BadInput(f"scoring.hands may have up to {MOST_HANDS} hands.")
    values: dict[Dice, Any] = {}
    for hand, pays in pairs:
        dice = as_faces(HANDS, hand)
        values[dice] = "win" if is_win(pays) else whole(hand_key(dice), pays, 0, MOST_FOR_A_HAND)
    return tuple(sorted(values.items()))
