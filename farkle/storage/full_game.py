"""The classic game is over in two turns. Chosen from a list, it is played to a higher target."""

from dataclasses import replace

from farkle.rulebook.presets import PRESETS
from farkle.rulebook.rules import Rules
from farkle.storage.config import load_config, usual_game
from farkle.storage.rules_file import load_rules

FULL_TARGET = 4000  # it takes about seven rounds


def is_short(rules: Rules) -> bool:
    return rules == PRESETS["classic"]


def full_game(rules: Rules) -> Rules:
    """The short game is played to the target in the settings, or else to `FULL_TARGET`."""
    return replace(rules, target=load_config().target or FULL_TARGET) if is_short(rules) else rules


def chosen_rules(name: str = "") -> Rules:
    """What choosing a set by its name gives, on every screen. With none, the usual rules."""
    return full_game(load_rules(name) if name else usual_game())
