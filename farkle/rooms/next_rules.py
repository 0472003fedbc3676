"""The rules of a room's next game. A target that its players chose outlasts a change of preset."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.game.table import Table
from farkle.rulebook.presets import preset_called, preset_name
from farkle.rulebook.rules import Rules
from farkle.storage.config import load_config
from farkle.storage.full_game import FULL_TARGET, chosen_rules, is_short
from farkle.storage.rules_file import keys_given, load_rules, names_a_set, typed_rules, usual_name
from farkle.text import number, quoted


def chooses_length(
    name: str | None,
    target: int | None = None,
    settings: Sequence[str] = (),
    rounds: int | None = None,
) -> bool:
    """Any rules but a bare preset say how long the game is. The `name` is None for the usual
    rules, and empty for those that a room has now."""
    if name is None:
        usual = load_config()
        name, target = usual.rules, target or usual.target
    given = keys_given(settings, target, rounds) & {"target", "rounds"}
    return bool(given or (name and not preset_called(name)))


def pick(name: str, target: int | None = None, now: Rules | None = None) -> "NextRules":
    """With no name, the target is for the rules as they are `now`, or else the usual ones."""
    if target is None:
        rules = chosen_rules(name) if name or now is None else now
    else:
        rules = load_rules(name or now or chosen_rules(), target=target)
    return NextRules(rules, chooses_length(name if name or now else None, target))


class NextRules(NamedTuple):
    rules: Rules
    target_chosen: bool  # or the number of rounds; otherwise it only came with a preset

    def after(self, picked: "NextRules") -> "NextRules":
        rules, chosen = picked
        if self.target_chosen and not chosen and rules != self.rules:
            rules = load_rules(rules, target=self.rules.target, rounds=self.rules.rounds)
        return NextRules(rules, self.target_chosen or chosen)

    def after_target(self, target: int | None) -> "NextRules":
        return self.after(pick("", target, self.rules))

    def after_settings(self, settings: Sequence[str]) -> "NextRules":
        rules = typed_rules(self.rules, settings)
        return NextRules(rules, self.target_chosen or chooses_length("", settings=settings))

    def after_set(self, name: str, target: str = "") -> "NextRules":
        """Either may be empty. A phone may name a set of rules, but never a file."""
        if name and not names_a_set(name):
            raise BadInput(f"There are no rules called {quoted(name)}.")
        return self.after(pick(usual_name(name), number(target) if target else None, self.rules))


def rules_after(table: Table, target_chosen: bool | None) -> NextRules:
    """By what its room was told, if anything. A sheet's `target N` is a choice too."""
    first, rules = table.setup.rules, table.state.rules
    return NextRules(rules, was_chosen(first, target_chosen) or rules != first)


def was_chosen(rules: Rules, told: bool | None) -> bool:
    return seems_chosen(rules) if told is None else told


def seems_chosen(rules: Rules) -> bool:
    """For a room that was never told: is this a target that no preset brought with it?"""
    preset = preset_called(preset_name(rules) or "")
    usual = preset and is_short(preset) and rules == replace(preset, target=FULL_TARGET)
    return rules != preset and not usual
