"""Rules as plain data, and back: the form that they take in JSON, in saves and on the wire."""

from collections.abc import Mapping
from typing import Any

from farkle.errors import BadInput
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.in_force import VERSION_1_KEYS, keys_in_force
from farkle.rulebook.rules import FIELDS, Rules, Scoring, value_of
from farkle.text import quoted


def plain_value(rules: Rules, key: str) -> Any:
    value = value_of(rules, key)
    if key == "toxic":
        return spell_dice(value)
    if key == "pits":
        return list(map(list, value))
    if key == "scoring.hands":
        return {spell_dice(dice): pays for dice, pays in value}
    return list(value) if isinstance(value, tuple) else value


def to_plain(rules: Rules, *, every: bool = False) -> dict[str, Any]:
    """Version 1's keys, and the later ones that are in force; or `every` key.

    Version 1's are written even at their defaults, since programs that read saves and the wire
    look them up there. A later key is left out until it is used, so that a release that doesn't
    know it refuses only the games that need it.
    """
    wanted = VERSION_1_KEYS.union(keys_in_force(rules))
    if rules.catalogue != "latest":
        wanted |= {"catalogue"}
    values = {key: plain_value(rules, key) for key in FIELDS if every or key in wanted}
    return nested(values)


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """From dotted keys to a table with `scoring` inside it."""
    outer = {key: value for key, value in values.items() if "." not in key}
    inner = {key.partition(".")[2]: value for key, value in values.items() if "." in key}
    return outer | {"scoring": inner}


def from_plain(plain: Mapping[str, Any]) -> Rules:
    """Raises BadInput, above all for an unknown key: a rule must never be dropped."""
    values = dict(plain)
    scoring = values.pop("scoring", {})
    if not isinstance(scoring, Mapping):
        raise BadInput("scoring must be a table of hands.")
    unknown = [key for key in values if key not in FIELDS or "." in key]
    unknown += [f"scoring.{key}" for key in scoring if f"scoring.{key}" not in FIELDS]
    if unknown:
        raise BadInput(f"This farkle does not know the rule {quoted(unknown[0])}. Upgrade it.")
    if "scoring" in plain:
        values["scoring"] = Scoring(**scoring)
    return Rules(**values)
