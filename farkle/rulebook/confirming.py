"""The hands that `confirm` can name: a player who keeps one must throw again."""

import re
from functools import lru_cache

from farkle.rulebook.shapes import ALIKE, shapes_in
from farkle.text import listed, must_be, yes_or_no

NAMES = {"alike": "three or more alike", "straight": "a straight", "three_pairs": "three pairs"}
HANDS_TO_CONFIRM = listed(list(NAMES))
_SHAPES = {
    "alike": {ALIKE[3]},
    "straight": {"low straight", "high straight"},
    "three_pairs": {"three pairs"},
}
_SPELLINGS = {
    "alike": r"((three|3) (or more )?)?(alike|of a kind)|triple(t)?s?",
    "straight": r"((a|any) )?straights?",
    "three_pairs": r"(three|3) ?pairs?",
}


@lru_cache(maxsize=1 << 12)  # it saves a sixth of a short simulation
def to_confirm(confirm: tuple[str, ...], faces: tuple[int, ...]) -> str | None:
    """The name of a hand in `confirm` that these faces hold, if there is one."""
    held = shapes_in(faces)
    return next((NAMES[hand] for hand in confirm if held & _SHAPES[hand]), None)


def hands_to_confirm(given: object) -> tuple[str, ...]:
    """From a list or a text that names them in any order, or says all or none. Raises BadInput."""
    text = " ".join(re.findall(r"[^\W_]+", str(given).lower()))
    if not text or yes_or_no(text) is False:
        return ()
    if text in ("all", "all three") or yes_or_no(text):
        return tuple(NAMES)
    named = []
    for hand, spelling in _SPELLINGS.items():
        text, count = re.subn(rf"\b({spelling})\b", "", text)
        named += [hand] * bool(count)
    if not named or set(text.split()) - {"and", "or"}:
        raise must_be("confirm", f"one or more of {HANDS_TO_CONFIRM}", given)
    return tuple(named)
