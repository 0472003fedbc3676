"""Dice by name: Kingdom Come's, the user's own, and a list of them as people type it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import lcm
from pathlib import Path
from typing import Any

from farkle.errors import BadInput
from farkle.rulebook.dice import LONGEST_DIE_NAME, Die, Loadout, loadout_of
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.storage.folders import config_file
from farkle.storage.toml import read_toml
from farkle.text import nearest, number, one_line, quoted

GAMES = ("kcd1", "kcd2")
MOST_LISTED = 1000  # dice in one list

_WEIGHT = r"\d{1,7}(?:\.\d{1,4})?"
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<name>.+?)(?: ?[x×*=] ?|:? |\s?\(x? ?)(?P<count>\d{1,6})x?\)?",
        r"(?P<count>\d{1,6})(?: ?[x×*] ?| )(?P<name>.+)",
    )
]


@dataclass(frozen=True, slots=True)
class Listed:
    die: Die
    disputed: str = ""  # what other sources say
    also: str = ""  # another name for it
    own: bool = False  # from the user's file


def own_dice_file() -> Path:
    return config_file().with_name("dice.toml")


def game_of(rules: Rules) -> str:
    """Whose dice these rules' loadouts name."""
    return GAMES[-1] if rules.catalogue == "latest" else rules.catalogue


def catalogue(rules: Rules) -> list[Listed]:
    """The dice that these rules' loadouts can name, with the user's corrections and additions."""
    game = game_of(rules)
    known = _read(Path(__file__).with_suffix(".toml"), game, own=False)
    if (path := own_dice_file()).exists():
        known |= _read(path, game, own=True)
    return list(known.values())


def parse_loadout(text: str | Die | Iterable[str | Die], rules: Rules) -> Loadout:
    """A seat's dice from a list like `weighted x2, lucky`. Empty if they are all fair."""
    return playable_with(rules, loadout_of(rules, parse_dice_list(text, rules)))


def parse_dice_list(text: str | Die | Iterable[str | Die], rules: Rules) -> list[Die]:
    """Dice by name or by weights, parted by commas or lines, each with an optional count.

    A mapping gives each one's count.
    """
    entries = [text] if isinstance(text, (str, Die)) else list(text)
    known = [] if all(isinstance(given, Die) for given in entries) else catalogue(rules)
    dice = list[Die]()
    for given in entries:
        times = number(str(text[given])) if isinstance(text, Mapping) else 1
        for die, count in [(given, 1)] if isinstance(given, Die) else _counted(str(given), known):
            if not 0 <= count * times <= MOST_LISTED - len(dice):
                raise BadInput(f"A list may have from 0 up to {MOST_LISTED:,} dice.")
            dice += [die if isinstance(die, Die) else _die(die, known)] * (count * times)
    return dice


def _counted(text: str, known: list[Listed]) -> Iterator[tuple[str, int]]:
    for line in unicodedata.normalize("NFKC", text).splitlines():
        cells = [
            one_line(cell).strip('"•*- ') for cell in re.split(r"[,;\t+]", line.partition("#")[0])
        ]
        cells = [cell for cell in cells if cell]
        numbers = [cell for cell in cells if re.fullmatch(r"x?\d{1,6}", cell, re.IGNORECASE)]
        if len(cells) == 2 and len(numbers) == 1:  # a spreadsheet's row: a name and a count
            cells.remove(numbers[0])
            yield cells[0], int(numbers[0].lstrip("xX"))
            continue
        for cell in cells:
            counts = (pattern.fullmatch(cell[:200]) for pattern in _COUNTED)
            found = None if _find(cell, known) else next(filter(None, counts), None)
            yield (found["name"], int(found["count"])) if found else (cell, 1)


def _die(name: str, known: list[Listed]) -> Die:
    if die := _find(name, known):
        return die
    if ":" in name and name[0].isdigit():
        return Die(name.replace(" ", "")[:LONGEST_DIE_NAME], _weights(name))
    names = {_key(each.die.name): each.die.name for each in known}
    guess = names.get(nearest(_key(name), names, cutoff=0.5) or "")
    advice = f"Did you mean {guess}?" if guess else "`farkle dice` lists them."
    raise BadInput(f"There is no die called {quoted(name)}. {advice}")


def _find(name: str, known: list[Listed]) -> Die | None:
    """By its name, or by the first words of just one name, such as `devil`."""
    if re.fullmatch(rf"{_WEIGHT}(?: ?: ?{_WEIGHT}){{5,6}}", name):
        return Die(name.replace(" ", "")[:LONGEST_DIE_NAME], _weights(name))
    if not (key := _key(name)):
        return None
    key = "ordinary" if key in ("fair", "normal", "regular") else key
    for each in known:
        if key in (_key(each.die.name), _key(each.also)):
            return each.die
    begun = [each.die for each in known if key in _beginnings(each.die.name)]
    return begun[0] if len(begun) == 1 else None


def _beginnings(name: str) -> set[str]:
    words = name.split()
    starts = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    return {_key(start) for start in starts} | {
        _key(re.sub(r"'s\b", "", start)) for start in starts
    }


def _key(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['’`´]", "", name[:200].casefold()))
    spelt = {"favorable": "favourable", "saint": "st"}
    return "".join(
        spelt.get(word, word) for word in words if word not in ("die", "dice", "the", "of")
    )


def _weights(given: Any) -> tuple[int, ...]:
    """Whole numbers in the same ratio as `10:1:1:1:1:1`, or as a list of numbers or percentages."""
    parts = given if isinstance(given, list) else re.split(r"[\s:,%]+", str(given).strip(" %"))
    if len(parts) not in (6, 7) or not all(re.fullmatch(_WEIGHT, str(part)) for part in parts):
        raise BadInput(
            "A die's weights are six numbers like 10:1:1:1:1:1, and a seventh for a joker; "
            f"not {quoted(str(given))}."
        )
    from fractions import Fraction  # slow to load, and seldom wanted

    shares = [Fraction(str(part)) for part in parts]
    scale = lcm(*(share.denominator for share in shares))
    return tuple(int(share * scale) for share in shares)


def _read(path: Path, game: str, *, own: bool) -> dict[str, Listed]:
    """The dice under the game's heading, and those under none."""
    written = {
        key.strip().lower() if key.strip().lower() in GAMES else key: value
        for key, value in read_toml(path).items()
    }
    try:
        for_game = written.get(game, {})
        if not isinstance(for_game, Mapping):
            raise BadInput(f"{game} is a heading, written [{game}].")
        entries = {name: about for name, about in written.items() if name not in GAMES}
        return {
            _key(name): _listed(name, about, own) for name, about in {**entries, **for_game}.items()
        }
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _listed(name: str, about: Any, own: bool) -> Listed:
    given = dict(about) if isinstance(about, Mapping) else {"weights": about}
    if stray := given.keys() - {"weights", "disputed", "also"}:
        raise BadInput(
            f"{quoted(name)} has the key {quoted(min(stray))}. Write a die like "
            '"Lucky die" = "6:1:2:3:4:6", under [kcd1], [kcd2] or no heading.'
        )
    die = Die(one_line(name), _weights(given.get("weights", "")))
    return Listed(die, one_line(str(given.get("disputed") or "")), str(given.get("also", "")), own)
