"""The rules of a room's next game. A target that its players chose outlasts a change of preset."""

from dataclasses import replace
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.rulebook.presets import preset_called, preset_name
from farkle.rulebook.rules import Rules
from farkle.storage.full_game import FULL_TARGET, chosen_rules, is_short
from farkle.storage.rules_file import load_rules, names_a_set, usual_name
from farkle.text import number, quoted


class NextRules(NamedTuple):
    rules: Rules
    target_chosen: bool  # or the number of rounds; otherwise it only came with a preset

    def after(self, picked: Rules, *, preset: bool) -> "NextRules":
        """Any rules but a bare `preset` say how long the game is, and that is then a choice."""
        if preset and self.target_chosen:
            picked = load_rules(picked, target=self.rules.target, rounds=self.rules.rounds)
        return NextRules(picked, self.target_chosen or not preset)

    def after_set(self, name: str, target: str = "") -> "NextRules":
        """Either may be empty. A phone may name a set of rules, but never a file."""
        if name and not names_a_set(name):
            raise BadInput(f"There are no rules called {quoted(name)}.")
        picked = chosen_rules(usual_name(name)) if name else self.rules
        if target:
            return self.after(load_rules(picked, target=number(target)), preset=False)
        return self.after(picked, preset=bool(preset_called(name))) if name else self


def seems_chosen(rules: Rules) -> bool:
    """For a room that was never told: is this a target that no preset brought with it?"""
    preset = preset_called(preset_name(rules) or "")
    usual = preset and is_short(preset) and rules == replace(preset, target=FULL_TARGET)
    return rules != preset and not usual
