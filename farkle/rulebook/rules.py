"""What a table agrees on before the first throw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import Literal

from farkle.errors import BadInput

MOST_POINTS = 1_000_000
MOST_FOR_A_HAND = 100_000

Ending = Literal["instant", "last-turn", "finish-round"]
Alike = Literal["double", "add", "flat", "none"]


def _within(key: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise BadInput(f"{key} must be from {least:,} to {most:,}, not {value:,}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Scoring:
    """What each hand pays. A hand that pays 0 does not exist."""

    single_one: int = 100
    single_five: int = 50
    three_ones: int = 1000
    alike: Alike = "double"
    straight: int = 0
    low_straight: int = 0
    high_straight: int = 0
    three_pairs: int = 0
    four_and_pair: int = 0
    two_triples: int = 0
    full_house: int = 0
    no_score: int = 0

    def __post_init__(self) -> None:
        for hand in fields(self):
            if hand.name != "alike":
                _within(f"scoring.{hand.name}", getattr(self, hand.name), 0, MOST_FOR_A_HAND)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """One complete rule set. The defaults are the `classic` preset."""

    dice: int = 6
    target: int = 1000
    rounds: int = 0
    ending: Ending = "instant"
    opening: int = 0
    bank_minimum: int = 0
    hot_dice: Literal["may", "must"] = "may"
    farkle_penalty: int = 0
    farkle_streak: int = 3
    score_floor: int = -2500
    head_start: int = 0
    scoring: Scoring = field(default=Scoring(straight=1500, low_straight=500, high_straight=750))

    def __post_init__(self) -> None:
        _within("dice", self.dice, 1, 6)
        _within("rounds", self.rounds, 0, 1000)
        _within("target", self.target, 0 if self.rounds else 1, MOST_POINTS)
        _within("farkle_streak", self.farkle_streak, 1, 20)
        _within("score_floor", self.score_floor, -MOST_POINTS, 0)
        for key in ("opening", "bank_minimum", "farkle_penalty", "head_start"):
            _within(key, getattr(self, key), 0, MOST_POINTS)


_PARTY = Scoring(
    alike="flat", straight=1500, three_pairs=1500, four_and_pair=1500, two_triples=2500
)

PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        "classic": Rules(),
        "party": Rules(target=10_000, ending="last-turn", scoring=_PARTY),
        "box": Rules(
            target=10_000, ending="last-turn", opening=500, scoring=replace(_PARTY, three_ones=300)
        ),
        "facebook": Rules(
            target=10_000,
            bank_minimum=300,
            farkle_penalty=500,
            scoring=Scoring(alike="add", straight=1500, three_pairs=750),
        ),
        "zilch": Rules(
            target=10_000,
            ending="last-turn",
            bank_minimum=300,
            farkle_penalty=500,
            scoring=Scoring(straight=1500, three_pairs=1500, four_and_pair=1500, no_score=500),
        ),
        "greed": Rules(
            dice=5, target=3000, ending="last-turn", opening=300, scoring=Scoring(alike="none")
        ),
        "minimal": Rules(target=10_000, scoring=Scoring(alike="none")),
    }
)
ALIASES = {"kcd": "classic"}


def preset_name(rules: Rules) -> str | None:
    """The preset that these rules are, however long the game is set to run."""
    for name, preset in PRESETS.items():
        if replace(preset, target=rules.target, rounds=rules.rounds) == rules:
            return name
    return None


def title(rules: Rules) -> str:
    """A few words for a heading, such as `classic rules, to 1,000`."""
    rounds = "1 round" if rules.rounds == 1 else f"{rules.rounds} rounds"
    length = rounds if rules.rounds else f"to {rules.target:,}"
    return f"{preset_name(rules) or 'house'} rules, {length}"
