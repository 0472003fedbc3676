"""Rules and dice that strain an estimate: odd points, huge hands, and dice that seldom farkle."""

from contextlib import suppress

from hypothesis import strategies as st

from farkle import BadInput, load_rules
from farkle.storage.catalogue import parse_loadout

_KEYS = {
    "dice": (6, 5, 3, 2),
    "hot_dice": ("may", "must"),
    "scoring.single_one": (100, 101, 1, 2000),
    "scoring.single_five": (50, 0, 5),
    "scoring.three_ones": (1000, 100_000),
    "scoring.no_score": (0, 500),
    "scoring.hands": ({}, {"2": 50, "3": 50, "4": 50}, {"6 6": 20_000}, {"6 6 6": "win"}),
    "add_to_triple": (False, False, True),
    "keep_all": (False, False, True),
    "toxic": ("", "", "2 2"),
}
_WEIGHTS = (
    *("10:1:1:1:1:1", "100:1:1:1:1:1", "1000000:1:1:1:1:1", "1:1:1:1:50:1"),
    *("1:30:30:30:1:30", "1:0:0:0:1:0", "0:1:1:1:1:1:20"),
)


@st.composite
def extreme_rules(draw):
    """A change that the rules so far refuse is left out."""
    rules = load_rules("classic")
    for key, values in _KEYS.items():
        with suppress(BadInput):
            rules = load_rules(rules, {key: draw(st.sampled_from(values))})
    return rules


@st.composite
def extreme_games(draw):
    """Rules, and a loadout of which all or all but one of the dice are loaded alike."""
    rules = draw(extreme_rules())
    weights, count = draw(st.sampled_from(_WEIGHTS)), rules.dice - draw(st.integers(0, 1))
    try:
        return rules, parse_loadout(f"{weights} x{count}", rules)
    except BadInput:
        return rules, ()
