"""Which rules are in force, for code that knows only some of them."""

from collections.abc import Collection
from dataclasses import fields, replace

from farkle.rulebook.banking import pits_in_play
from farkle.rulebook.rules import FIELDS, Rules, is_in_force

# The keys of format version 1, in which `alike` is a word and `farkle_penalty` a number.
VERSION_1_KEYS = frozenset(
    [
        *("dice", "target", "rounds", "ending", "opening", "bank_minimum", "hot_dice"),
        *("farkle_penalty", "farkle_streak", "score_floor", "head_start"),
        *("scoring.single_one", "scoring.single_five", "scoring.three_ones", "scoring.alike"),
        *("scoring.straight", "scoring.low_straight", "scoring.high_straight"),
        *("scoring.three_pairs", "scoring.four_and_pair", "scoring.two_triples"),
        *("scoring.full_house", "scoring.no_score"),
    ]
)


def keys_in_force(rules: Rules) -> list[str]:
    """The keys that are not at their default. A newer kind of value has a name of its own."""
    keys = [key for key, about in FIELDS.items() if about.compare and is_in_force(rules, key)]
    if isinstance(rules.scoring.alike, tuple):
        keys.append("scoring.alike=sums")
    if isinstance(rules.farkle_penalty, str):
        keys.append(f"farkle_penalty={rules.farkle_penalty}")
    if rules.bump == "last":
        keys.append("bump=last")
    if rules.scoring.winning_hands:
        keys.append("scoring.hands=win")
    return keys


def unknown_to(rules: Rules, known: Collection[str]) -> list[str]:
    """The keys in force that are not `known`. Code that handles only some rules asks this first."""
    return [key for key in keys_in_force(rules) if key not in known]


def house_rules_in(rules: Rules) -> list[str]:
    """The keys in force that go beyond the basic game, which is all that version 1 could hold."""
    return unknown_to(rules, VERSION_1_KEYS)


_IN_TURN = tuple(key.name for key in fields(Rules) if key.metadata.get("in_turn"))


def within_a_turn(rules: Rules) -> Rules:
    """Only the keys that shape a turn, so that games of any length share their tables."""
    return Rules(**{key: getattr(rules, key) for key in _IN_TURN})


def unknown_between_turns(rules: Rules, known: Collection[str]) -> list[str]:
    """`unknown_to`, for code that takes its keeps and banks from the turn graph."""
    return [key for key in unknown_to(rules, known) if key.partition(".")[0] not in _IN_TURN]


# Under only these, a turn is played alike whatever the scores, and whatever the turn before it.
_LONE_TURN_KEYS = {
    *("target", "rounds", "ending", "head_start", "opening", "bank_minimum"),
    *("farkle_penalty", "farkle_penalty=all", "farkle_streak", "score_floor"),
}


def turns_stand_alone(rules: Rules, *but_for: str) -> bool:
    """Does a turn touch only the mover's own score and streak? A new rule is taken to do more."""
    return not unknown_between_turns(rules, {*_LONE_TURN_KEYS, *but_for})


# Points either count these or need no warning of them. A new rule between turns does need one.
_NO_WARNING = {
    *("target", "rounds", "ending", "tie", "exact_finish", "head_start", "bank_minimum"),
    *("farkle_streak", "score_floor", "farkle_penalty=all", "farkle_penalty=last", "bump=last"),
}


def left_out_of_points(rules: Rules, *counted: str) -> list[str]:
    """The keys in force that matter to the chance of winning, but not to a turn's points."""
    in_play = replace(rules, pits=pits_in_play(rules))
    return unknown_between_turns(in_play, {*_NO_WARNING, *counted})
