"""The classic game is over in two turns. Chosen from a list, it is played to a higher target."""

from farkle.rulebook.presets import PRESETS, preset_called
from farkle.rulebook.rules import Rules, with_target
from farkle.storage.config import load_config, usual_game
from farkle.storage.rules_file import load_rules

FULL_TARGET = 4000  # it takes about seven rounds


def is_short(rules: Rules) -> bool:
    return rules == PRESETS["classic"]


def full_game(rules: Rules) -> Rules:
    """The short game is played to the target in the settings, or else to `FULL_TARGET`."""
    return with_target(rules, load_config().target or FULL_TARGET) if is_short(rules) else rules


def chosen_rules(name: str = "") -> Rules:
    """What choosing a set by its name gives, on every screen. With none, the usual rules.
    A file or a saved set is played as it is written."""
    if name and not preset_called(name):
        return load_rules(name)
    return full_game(load_rules(name) if name else usual_game())
