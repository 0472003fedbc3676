"""From a preset's name, a rules file and `--set` to one checked rule set, and back to a file."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from os.path import expanduser
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from farkle.errors import BadInput
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import ALIASES, PRESETS, Rules, Scoring
from farkle.storage.toml import flattened, known_key, plain_key, read_toml
from farkle.text import listed, nearest, number, quoted

_TYPES = {
    **{key: kind for key, kind in get_type_hints(Rules).items() if key != "scoring"},
    **{f"scoring.{key}": kind for key, kind in get_type_hints(Scoring).items()},
}
KEYS = tuple(_TYPES)


def load_rules(
    source: str = "classic",
    settings: Iterable[str] = (),
    *,
    target: int | None = None,
    rounds: int | None = None,
) -> Rules:
    """A preset or a rules file, with `KEY=VALUE` changes. Raises BadInput."""
    values = _preset_values(source) or _file_values(source)
    if target is not None:
        values |= {"target": target, "rounds": 0}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"--set takes KEY=VALUE, like opening=500; not {quoted(setting)}.")
        key = known_key(key, KEYS)
        values[key] = _value(key, value.strip().strip("\"'"))
    if rounds is not None:
        values["rounds"] = rounds
    return playable(_built(values))


def to_toml(rules: Rules) -> str:
    """A rules file that gives every key."""
    lines = ["# Farkle house rules. Play them with: farkle play --rules FILE"]
    for key, value in _values(rules).items():
        if key == "scoring.single_one":
            lines += ["", "[scoring]  # a hand that pays 0 does not exist"]
        words = get_args(_TYPES[key])
        written = f'"{value}"  # {listed(words, "or")}' if words else value
        lines.append(f"{key.removeprefix('scoring.')} = {written}")
    return "\n".join(lines) + "\n"


def _values(rules: Rules) -> dict[str, Any]:
    values = asdict(rules)
    scoring = values.pop("scoring")
    return values | {f"scoring.{key}": value for key, value in scoring.items()}


def _built(values: Mapping[str, Any]) -> Rules:
    nested: dict[str, Any] = {"scoring": {}}
    for key, value in values.items():
        group, _, name = key.rpartition(".")
        (nested[group] if group else nested)[name] = value
    return msgspec.convert(nested, Rules)


def _preset_values(name: str) -> dict[str, Any] | None:
    name = name.strip().lower()
    rules = PRESETS.get(ALIASES.get(name, name))
    return _values(rules) if rules else None


def _no_preset(name: str) -> str:
    guess = nearest(name.lower(), [*PRESETS, *ALIASES])
    advice = f"Did you mean {guess}?" if guess else f"The presets are {listed(list(PRESETS))}."
    return f"called {quoted(name)}. {advice}"


def _file_values(source: str) -> dict[str, Any]:
    path = Path(expanduser(source))
    if source.isalnum() and len(source) < 100 and not path.exists():
        raise BadInput(f"There is no preset or rules file {_no_preset(source)}")
    written = read_toml(path)
    try:
        given = flattened(written, ("base", *KEYS))
        base = str(given.pop("base", "classic"))
        if not (values := _preset_values(base)):
            raise BadInput(f"There is no preset {_no_preset(base)}")
        values |= {key: _value(key, value) for key, value in given.items()}
        _built(values)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return values


def _value(key: str, value: object) -> int | str:
    if words := get_args(_TYPES[key]):
        word = plain_key(str(value)).replace("_", "-")
        if word not in words:
            raise BadInput(f"{key} must be {listed(words, 'or')}; not {quoted(str(value))}.")
        return word
    try:
        return number(str(value))
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
