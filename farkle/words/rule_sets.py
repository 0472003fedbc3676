"""The rules that there are to choose from by name, each in plain words."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.rulebook.rules import PRESETS, Rules
from farkle.storage.config import load_config
from farkle.storage.rules_file import load_rules, saved_rules
from farkle.words.rule_card import summary

LASTING = 4000  # a target that takes about seven rounds
ABOUT = {
    "classic": "the basic rules, and the dice game of Kingdom Come: Deliverance",
    "party": "more ways to score; any four of a kind scores 1,000",
    "box": "the boxed game: 500 to start scoring, three 1s score 300",
    "facebook": "bank 300 or more; three farkles in a row cost 500",
    "zilch": "like facebook, but six dice with no score give 500",
    "greed": "five dice, 300 to start scoring",
    "minimal": "only 1s, 5s and three of a kind",
    "kcd1": "classic, with the special dice of Kingdom Come: Deliverance",
    "kcd2": "classic, with the special dice of Kingdom Come: Deliverance 2",
}


class RuleSet(NamedTuple):
    about: str
    rules: Rules


def lasting(rules: Rules) -> Rules:
    """Lengthen a classic game, whose 1,000 takes two turns, unless its target was chosen."""
    short = rules == PRESETS["classic"] and load_config().target is None
    return replace(rules, target=LASTING) if short else rules


def rule_sets() -> dict[str, RuleSet]:
    """This computer's saved sets that can be read, and then the presets."""
    saved = {}
    for name in saved_rules():
        with suppress(BadInput):
            rules = load_rules(name)
            saved[name] = RuleSet(summary(rules), rules)
    return saved | {name: RuleSet(ABOUT[name], rules) for name, rules in PRESETS.items()}
