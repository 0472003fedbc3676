"""From a name, a rules file and `--set` to one checked rule set, and back to a file."""

import json
import os
import re
import textwrap
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, SupportsFloat

from farkle.errors import BadInput, blaming
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.effect import check_effect
from farkle.rulebook.plain import from_plain, nested, plain_value
from farkle.rulebook.playable import playable
from farkle.rulebook.presets import ALIASES, PRESETS, preset_called
from farkle.rulebook.rules import FIELDS, TARGETS, Rules, with_target
from farkle.rulebook.values import (
    HANDS,
    MOST_PITS,
    ZERO_IS_A_RULE,
    as_faces,
    hand_in,
    hand_key,
    is_win,
)
from farkle.storage.files import changing, saving, write_whole
from farkle.storage.folders import config_file
from farkle.storage.toml import known_key, leaves, once_each, plain_key, read_toml, unquoted
from farkle.storage.typed_paths import HERE, named_file, typed_path
from farkle.text import (
    LIKE_A_NUMBER,
    did_you_mean,
    listed,
    looks_like_a_number,
    must_be,
    number,
    number_pattern,
    numbers,
    quoted,
    whole,
    yes_or_no,
)

KEYS = tuple(FIELDS)
EDIT = "edit"  # after `farkle rules` it opens the editor, so no set may be called that

_OFF_BY_DEFAULT = ("toxic", "pits", HANDS)
_SCORE = rf"(\d{{1,3}}(?:,\d{{3}})+|{number_pattern()})"  # a comma may also part two scores
_UP_TO = r"\s*(?:[-–]|to)\s*"
# The look-ahead tells a comma between two pits from one inside a number.
_PIT = re.compile(rf"{_SCORE}(?:{_UP_TO}|\s*,\s*|\s+){_SCORE}(?![\w.]|{_UP_TO})")
_NAME = re.compile(r"\w[\w '-]{0,39}")


def load_rules(
    source: Rules | str | os.PathLike[str] = "classic",
    settings: Iterable[str] | Mapping[str, Any] = (),
    *,
    target: int | None = None,
    rounds: int | None = None,
) -> Rules:
    """A preset, a saved set or a rules file, with changes: `KEY=VALUE` texts, or a mapping."""
    changes = _changes_in(settings, target, rounds)
    before = _source(source)
    if any(rule_key(key) == "target" for key, _ in changes):
        before = with_target(before, TARGETS[1])  # until the changes give theirs
    return playable(with_changes(before, changes))


def keys_given(settings: Iterable[str], target: int | None, rounds: int | None) -> set[str]:
    """The rules that these arguments of `load_rules` would change."""
    return {rule_key(key) for key, _ in _changes_in(settings, target, rounds)}


def _changes_in(
    settings: Iterable[str] | Mapping[str, Any], target: int | None, rounds: int | None
) -> list[tuple[str, Any]]:
    if isinstance(settings, Mapping):
        changes = list(leaves(settings))
    else:
        several = isinstance(settings, Iterable) and not isinstance(settings, str)
        texts = settings if several else [settings]
        changes = [setting_in(text) for text in texts]
    if target is not None:
        changes.insert(0, ("target", target))
    if rounds is not None:
        changes.append(("rounds", rounds))
    return changes


def typed_rules(
    source: Rules | str,
    settings: Iterable[str],
    *,
    target: int | None = None,
    rounds: int | None = None,
) -> Rules:
    """`load_rules` for what a person has just typed: a change with no effect is refused.

    A stored file must go on opening, and a program may vary keys that only sometimes matter.
    """
    before = _source(source)
    rules = load_rules(before, settings, target=target, rounds=rounds)
    check_effect(before, rules)
    return rules


def with_changes(rules: Rules, changes: Iterable[tuple[str, Any]]) -> Rules:
    """Keys and values as people type them. Each is checked, but not whether they go together."""
    values = _values(rules)
    for key, value in changes:
        _change(values, rule_key(key), value)
    return from_plain(nested(values))


def saved_rules() -> list[str]:
    """The names of the sets in the rules folder, where the editor saves them."""
    return sorted(saved_files())


def set_names() -> list[str]:
    """The presets, and then the saved sets."""
    return [*PRESETS, *saved_rules()]


def set_completions() -> list[str]:
    """What Tab offers for a set of rules, in a shell or in a game."""
    return [*set_names(), *ALIASES]


def setting_completions() -> list[str]:
    return [f"{key}=" for key in KEYS]


def usual_name(name: str) -> str:
    return " ".join(name.lower().split())


def names_a_set(name: str) -> bool:
    """Is it the name of a preset or a saved set, however it is typed?"""
    return bool(preset_called(name)) or usual_name(name) in saved_rules()


def rules_file(source: str, folder: Path = HERE) -> Path | None:
    """The file that `source` names, as seen from `folder`. None if it is a name."""
    return named_file(source, folder, known=names_a_set(source))


def name_and_target(text: str, whole: Container[str] = ()) -> tuple[str, int | None]:
    """From `box`, `5000`, `box to 5000` or `5000 box`. A set or a file may be called `game 2`,
    and so may a new one, if that is among the words that are known to be `whole`."""
    name, target = _split_off_target(text.strip(), whole)
    if target and _split_off_target(name, whole)[1]:
        raise BadInput("Give one target.")
    return name, number(target) if target else None


def _split_off_target(text: str, whole: Container[str]) -> tuple[str, str]:
    if re.fullmatch(LIKE_A_NUMBER, text):
        return "", text
    if text in whole or names_a_set(text) or os.path.isfile(typed_path(text)):
        return text, ""
    if last := re.fullmatch(rf"(.+?)(?: to)? +({LIKE_A_NUMBER})", text):
        return last[1], last[2]
    first = re.fullmatch(rf"({LIKE_A_NUMBER}) +(.+)", text)
    return (first[2], first[1]) if first else (text, "")


def rules_name(name: str) -> str:
    """A name for a set of one's own, in its usual form, or BadInput."""
    name = usual_name(name)
    if not _NAME.fullmatch(name) or looks_like_a_number(name) or name == EDIT:
        raise BadInput(f"A name is up to 40 letters, digits and spaces; not {quoted(name)}.")
    if preset_called(name):
        raise BadInput(f"{name} is a preset. Give your own rules another name.")
    return name


def save_rules(name: str, rules: Rules) -> Path:
    """Keep a set under a name, in place of any that has it."""
    name = rules_name(name)
    path = saved_files().get(name) or _folder() / f"{name}.toml"
    with saving(path), changing(path) as real:
        write_whole(real, to_toml(playable(rules)).encode())
    return path


def to_toml(rules: Rules) -> str:
    """A rules file that gives every key, and says what it means."""
    lines = ["# Farkle house rules. Play them with: farkle play --rules FILE"]
    for key, value in _values(rules).items():
        if key == "scoring.single_one":
            lines += ["", "[scoring]  # a hand that pays 0 does not exist"]
        meaning = FIELDS[key].metadata["meaning"]
        lines += ["", *textwrap.wrap(meaning, 78, initial_indent="# ", subsequent_indent="# ")]
        if key == HANDS:
            given = [f'"{dice}" = {json.dumps(pays)}' for dice, pays in value.items()]
            lines += [f"[{HANDS}]", *(given or ['# "1 1 1 1" = 2000'])]
        else:
            words = FIELDS[key].metadata["words"]
            choices = f"  # {listed(words, 'or')}" if len(words) > 1 else ""
            lines.append(f"{key.removeprefix('scoring.')} = {json.dumps(value)}{choices}")
    return "\n".join(lines) + "\n"


def _folder() -> Path:
    return config_file().with_name("rules")


def saved_files() -> dict[str, Path]:
    """By their names in the usual form, since a file may have been put there as Mine.toml."""
    with suppress(OSError):
        files = sorted(_folder().glob("*.toml"))
        return {usual_name(file.stem): file for file in files if not preset_called(file.stem)}
    return {}


def _values(rules: Rules) -> dict[str, Any]:
    return {key: plain_value(rules, key) for key in KEYS}


def _no_preset(name: str, others: Iterable[str] = ()) -> str:
    advice = did_you_mean(name.lower(), [*PRESETS, *ALIASES, *others])
    return f"called {quoted(name)}. " + (advice or f"The presets are {listed(list(PRESETS))}.")


def _source(source: Rules | str | os.PathLike[str]) -> Rules:
    if isinstance(source, Rules):
        return source
    if not isinstance(source, (str, os.PathLike)):
        raise must_be("rules", "a Rules, a name or a path", source)
    if file := rules_file(source) if isinstance(source, str) else typed_path(source):
        return _read(file)
    if preset := preset_called(name := str(source)):
        return preset
    if file := (saved := saved_files()).get(usual_name(name)):
        return _read(file)
    raise BadInput(f"There is no preset or rules file {_no_preset(name, saved)}")


def _read(path: Path) -> Rules:
    written = read_toml(path)
    with blaming(path):
        given = once_each((rule_key(key, "base"), value) for key, value in leaves(written))
        base = str(given.pop("base", "classic"))
        if not (preset := preset_called(base)):
            raise BadInput(f"There is no preset {_no_preset(base)}")
        return with_changes(preset, given.items())


def setting_in(text: object) -> tuple[str, str]:
    key, equals, value = str(text).partition("=")
    if not equals:
        raise BadInput(f"A rule is set as KEY=VALUE, like opening=500; not {quoted(str(text))}.")
    return key, unquoted(value)


def rule_key(key: str, *others: str) -> str:
    """Every key's last part is unique, so one under the wrong heading is understood too."""
    groups, _, last = plain_key(key).rpartition(".")
    known = {name.rpartition(".")[2]: name for name in (*KEYS, *others)}
    if groups in ("", "scoring", "hands", HANDS) and last in known:
        return known[last]
    if groups in ("hands", HANDS):
        return hand_key(as_faces(HANDS, re.sub("[_\"']", " ", last).strip()))
    return known_key(key, (*KEYS, *others))


def _change(values: dict[str, Any], key: str, value: Any) -> None:
    if key.startswith("scoring.") and str(value).startswith("+") and "bonus" not in key:
        if key != "scoring.full_house":
            raise BadInput(f"{key} is all that the hand pays, not a bonus: leave out the +.")
        values |= {key: 0, "scoring.full_house_bonus": _number(key, value)}
    elif dice := hand_in(key):
        pays = (
            "win" if is_win(value) else 0 if yes_or_no(str(value)) is False else _number(key, value)
        )
        values[HANDS] = values[HANDS] | {spell_dice(dice): pays}
    else:
        values[key] = _value(key, value)


def _value(key: str, value: Any) -> Any:
    """From a value as people type it to one that `Rules` checks."""
    about, text = FIELDS[key], str(value).strip().lower()
    takes_number, said = about.metadata["span"], yes_or_no(text)
    if isinstance(about.default, bool):
        return value if said is None else said
    off = said is False
    if key in ZERO_IS_A_RULE and (off or not text):
        return 0 if text == "0" else False
    if key in _OFF_BY_DEFAULT and (off or not text):
        return plain_value(Rules(), key)
    if key == "pits":
        return _pits(value)
    if key == "bump" and not re.search(r"\d", text):
        return text
    if key == "scoring.alike" and off:
        return "none"
    if key == "scoring.alike" and re.search(r"\d", text):
        return _three(key, value)
    if takes_number and text not in about.metadata["words"]:
        return 0 if off else _number(key, value)
    return value


def _pits(value: Any) -> Any:
    """From `[[500, 1000], [1500, 2000]]`, or `500-1,000, 1,500-2,000` and the like."""
    if isinstance(value, (list, tuple)):
        pairs = value if all(isinstance(each, (list, tuple)) for each in value) else [value]
    else:
        text = str(value).lower()[: 100 * MOST_PITS]
        if re.sub(r"and|[\s,;/()\[\]]", "", _PIT.sub("", text)):
            raise must_be("pits", "pairs of scores, like 500-1000, 1500-2000", value)
        pairs = _PIT.findall(text)
    return [[_number("pits", score) for score in pair] for pair in pairs]


def _three(key: str, value: Any) -> list[int]:
    if isinstance(value, (list, tuple)):
        return [_number(key, part) for part in value]
    with blaming(key):
        return numbers(str(value), 3)


def _number(key: str, value: Any) -> int:
    """In text, a file's included, 1.125 is 1,125 as much of Europe writes it. A number that a
    program passes, of any type, means only itself."""
    if isinstance(value, SupportsFloat) and not isinstance(value, int):
        value = whole(key, value)
    with blaming(key):
        return number(str(value))
