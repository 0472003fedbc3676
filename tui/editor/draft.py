"""The rules being edited, as rows that arrows step through. It needs no terminal."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from farkle.errors import BadInput
from farkle.rulebook.confirming import NAMES
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.playable import playable
from farkle.rulebook.presets import PRESETS, preset_name
from farkle.rulebook.rules import FIELDS, Rules, identity_of, value_of
from farkle.rulebook.values import HANDS, ZERO_IS_A_RULE, hand_in, hand_key
from farkle.rulebook.verdicts import Check
from farkle.storage.rules_file import (
    load_rules,
    save_rules,
    saved_rules,
    set_names,
    with_changes,
)
from farkle.storage.toml import unquoted
from farkle.words.rule_card import sentence

BASE = "base"

_HAND_SUMS = (0, 250, 500, 750, 1000, 1200, 1500, 2000, 2500, 3000)
_STEPS: dict[str, tuple[Any, ...]] = {
    "dice": (1, 2, 3, 4, 5, 6),
    "target": (500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 8000, 10_000, 15_000, 20_000),
    "rounds": (0, 1, 3, 5, 10, 15, 20),
    "opening": (0, 250, 300, 350, 400, 500, 600, 750, 1000),
    "bank_minimum": (0, 200, 250, 300, 350, 400, 500),
    "confirm": ((), *((hand,) for hand in NAMES), ("alike", "straight"), tuple(NAMES)),
    "bank_dice": ("any", 0, 1, 2, 3, 4),
    "throws": (0, 1, 2, 3, 4, 5),
    "pits": ((), ((500, 1000),), ((500, 1000), (1500, 2000)), ((4500, 5000), (9000, 10_000))),
    "bump": ("none", 0, 500, 1000, "swap", "last"),
    "farkle_penalty": (0, 100, 250, 500, 1000, "last", "all"),
    "farkle_streak": (1, 2, 3, 4, 5),
    "score_floor": (-5000, -2500, -1000, -500, 0),
    "head_start": (0, 50, 100, 200, 300, 500),
    "toxic": ((), (2, 2, 2, 2), (2, 2, 2), (2, 2, 2, 2, 2, 2)),
    "scoring.single_one": (0, 50, 100, 150, 200),
    "scoring.single_five": (0, 50, 100),
    "scoring.three_ones": (300, 500, 700, 750, 1000, 1500),
    "scoring.alike": (*FIELDS["scoring.alike"].metadata["words"], (2000, 3000, 10_000)),
    "scoring.full_house_bonus": (0, 100, 200, 250, 500),
}
_LABELS = {
    BASE: "Start from",
    HANDS: "Add a hand",
    "toxic": "Toxic dice",
    "opening": "First bank",
    "confirm": "Throw again after",
    "throws": "Limit on throws",
    "bank_dice": "Dice left to bank",
    "catalogue": "Kingdom Come dice",
    "scoring.single_one": "A 1",
    "scoring.single_five": "A 5",
    "scoring.three_ones": "Three 1s",
    "scoring.alike": "Four or more alike",
    "scoring.four_and_pair": "Four and a pair",
    "scoring.no_score": "Nothing at all",
}
_EXAMPLES = {
    HANDS: "1 1 1 1 = 2000, or 1 1 1 1 1 1 = win",
    "toxic": "2 2 2 2",
    "confirm": "alike, straight",
    "scoring.alike": "2000 3000 10000",
}


@dataclass(frozen=True, slots=True)
class RuleRow:
    key: str
    label: str
    value: str
    changed: bool  # from the rules that were started from
    meaning: str  # empty for a switch that is on, whose effect says it all
    effect: str  # what the rule card says of it now
    example: str  # of what may be typed


@dataclass(frozen=True, slots=True)
class Draft:
    """It may hold rules that don't go together, as one change is often on the way to another."""

    base: str
    start: Rules
    rules: Rules

    @classmethod
    def of(cls, rules: Rules, saved_as: str | None = None) -> Self:
        """These rules, as changes to a saved set or else to the nearest preset."""
        names = [saved_as] if saved_as else [preset_name(rules) or "classic", *PRESETS]
        drafts = (cls(name, load_rules(name), rules) for name in names)
        return min(
            drafts,
            key=lambda draft: sum(row.changed for row in draft.rows() if row.key != "target"),
        )

    @property
    def fault(self) -> str | None:
        return Check(playable, (self.rules,)).fault() or None

    def save(self, name: str) -> str:
        """Gives the name as its file spells it. Ask `before_saving` first."""
        return save_rules(name, self.rules).stem

    def rows(self) -> list[RuleRow]:
        base = RuleRow(BASE, _LABELS[BASE], self.base, False, "The rules to begin with.", "", "box")
        own = [hand_key(dice) for dice, _ in self.rules.scoring.hands]
        keys = [key for key in FIELDS if key not in (HANDS, "catalogue")]
        return [base, *map(self._row, [*keys, *own, HANDS, "catalogue"])]

    def stepped(self, key: str, by: int) -> Self:
        """With the next or the previous of a row's usual values."""
        if key == BASE:
            return self._rebased(_neighbour(set_names(), self.base, by))
        if key == HANDS:
            return self
        value = _neighbour(_steps(key), _value(self.rules, key), by)
        return replace(self, rules=with_changes(self.rules, [(key, value)]))

    def typed(self, key: str, text: str) -> Self:
        """With a typed value. Raises BadInput."""
        if key == BASE:
            return self._rebased(unquoted(text))
        if key == HANDS:
            if not (parts := re.fullmatch(r"(.+?)\s*(?:[=:]|\s(?=\S+$))\s*(\S+)", text.strip())):
                raise BadInput(f"Give the dice and what they pay, like {_EXAMPLES[HANDS]}.")
            key, text = f"{HANDS}.{parts[1]}", parts[2]
        return replace(self, rules=with_changes(self.rules, [(key, unquoted(text))]))

    def reset(self, key: str) -> Self:
        """With one row as it was at the start. A hand of one's own is taken out."""
        if dice := hand_in(key):
            kept = tuple(hand for hand in self.rules.scoring.hands if hand[0] != dice)
            scoring = replace(self.rules.scoring, hands=kept)
            return replace(self, rules=replace(self.rules, scoring=scoring))
        if key in (BASE, HANDS):
            return self
        return replace(self, rules=with_changes(self.rules, [(key, _value(self.start, key))]))

    def _rebased(self, base: str) -> Self:
        """Another start, with the changes made so far."""
        start = load_rules(base)
        changed = [row.key for row in self.rows() if row.changed]
        rules = with_changes(start, [(key, _value(self.rules, key)) for key in changed])
        return replace(self, base=base, start=start, rules=rules)

    def _row(self, key: str) -> RuleRow:
        field = HANDS if key.startswith(HANDS) else key
        if dice := hand_in(key):
            label = f"The hand {spell_dice(dice)}"
        else:
            label = _LABELS.get(key, key.rpartition(".")[2].replace("_", " ").capitalize())
        value, effect = _value(self.rules, key), sentence(self.rules, field)
        return RuleRow(
            key,
            label,
            "" if key == HANDS else _shown(key, value),
            key != HANDS and value != _value(self.start, key),
            "" if value is True and effect else FIELDS[field].metadata["meaning"],
            effect,
            _EXAMPLES.get(key) or _shown(key, _steps(key)[-1]),
        )


def _value(rules: Rules, key: str) -> Any:
    if dice := hand_in(key):
        return dict(rules.scoring.hands).get(dice)
    return value_of(rules, key)


def _steps(key: str) -> list[Any]:
    if key.startswith(HANDS):
        return [*_HAND_SUMS, "win"]
    if isinstance(FIELDS[key].default, bool):
        return [False, True]
    return list(_STEPS.get(key) or FIELDS[key].metadata["words"] or _HAND_SUMS)


def _neighbour(values: list[Any], now: Any, by: int) -> Any:
    """Numbers stop at their ends, and words go round."""
    if type(values[0]) is not int:
        return values[(values.index(now) + by) % len(values)] if now in values else values[0]
    if now not in values:
        values.insert(sum(type(value) is int and value < now for value in values), now)
    return values[min(max(values.index(now) + by, 0), len(values) - 1)]


def _shown(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if key == "confirm":
        return "all three" if len(value) == 3 else ", ".join(value).replace("_", " ") or "none"
    if key == "toxic":
        return spell_dice(value) or "none"
    if key == "pits":
        return ", ".join(f"{start:,}-{end:,}" for start, end in value) or "none"
    if isinstance(value, tuple):
        return " / ".join(f"{each:,}" for each in value)
    if value == 0 and key not in ("score_floor", *ZERO_IS_A_RULE):
        return "none"
    return f"{value:,}" if isinstance(value, int) else str(value)


def before_leaving(draft: Draft) -> str | None:
    """What to ask before leaving, if that would lose any change."""
    changed = identity_of(draft.rules) != identity_of(draft.start)
    return "Leave without saving? (y/n)" if changed else None


def before_saving(name: str, own: str) -> str | None:
    """What to ask before saving under this name, if a set other than the one opened has it."""
    taken = name != own and name in saved_rules()
    return f"Replace your rules called {name}? (y/n)" if taken else None
