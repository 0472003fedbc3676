"""Dice by name: Kingdom Come's, the user's own, and a list of them as people type it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import lcm
from pathlib import Path
from typing import Any

from farkle.errors import BadInput, blaming
from farkle.rulebook.dice import LONGEST_DIE_NAME, Die, Loadout, badge_of, wearing
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import GAME_TITLES, Rules
from farkle.storage.folders import config_file
from farkle.storage.toml import read_own_toml, read_toml
from farkle.text import (
    did_you_mean,
    number,
    one_line,
    quoted,
    same_name,
    without_apostrophes,
)

GAMES = tuple(GAME_TITLES)
MOST_LISTED = 1000  # dice in one list

_ORDINARY = ("fair", "normal", "regular", "standard", "plain", "basic")
_WEIGHT = r"\d{1,7}(?:\.\d{1,4})?"
_RATIO = rf"{_WEIGHT}(?: ?: ?{_WEIGHT}){{5,6}}"
_ENDS = re.compile(r"[,;\t+#，；＋＃]")  # an entry in a list
_COUNT = r"(?P<count>\d{1,6})(?:[.,]0{1,2})?(?:e\+00)?"  # a spreadsheet may write 3 as 3.00
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<name>.+?)(?: ?[x×*=] ?|:? |\s?\(x? ?){_COUNT}[x×]?\)?",
        rf"{_COUNT}(?: ?[x×*] ?| )(?P<name>.+)",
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
        return _corrected(known, _read(path, game, own=True))
    return known


def _corrected(dice: list[Listed], later: list[Listed]) -> list[Listed]:
    """A later die takes the place of any with its name. The rest are added."""
    by_key: dict[str, list[Listed]] = {}
    for each in later:
        by_key.setdefault(_key(each.die.name), []).append(each)
    replaced, merged = set(by_key), list[Listed]()
    for each in dice:
        key = _key(each.die.name)
        merged += by_key.pop(key, []) if key in replaced else [each]
    return merged + [each for added in by_key.values() for each in added]


def parse_loadout(text: str | Die | Iterable[str | Die], rules: Rules) -> Loadout:
    """A seat's dice from a list like `weighted x2, lucky`. Empty if they are all fair."""
    badge = badge_of(text) if isinstance(text, tuple) else None  # a player's own keeps its badge
    return playable_with(rules, wearing(parse_dice_list(text, rules), badge))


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


def count_in(cell: str) -> int | None:
    """If a cell holds only a count, as people or spreadsheets write one: 3, x3, 3× or 3.00.

    Unlike `_COUNTED` it takes no brackets: alone in a cell, 3) or (3) numbers a line."""
    found = re.fullmatch(rf"(?i)[x×]? ?{_COUNT} ?[x×]?", cell.strip())
    return int(found[1]) if found else None


def _counted(text: str, known: list[Listed]) -> Iterator[tuple[str, int]]:
    for line in unicodedata.normalize("NFC", text).splitlines():
        cells = _cells(line, known)
        numbers = {
            n: count for n, cell in enumerate(cells) if (count := count_in(cell)) is not None
        }
        if len(cells) == 2 and len(numbers) == 1:  # a spreadsheet's row: a name and a count
            place, count = numbers.popitem()
            del cells[place]
            if re.search(r"\d,\d", line) and re.fullmatch(_RATIO, cells[0]):
                raise BadInput(
                    f"In {quoted(line.strip())} the comma may be part of a weight, or come "
                    "before a count. Write a weight like 37.5, and a count like x2."
                )
            yield cells[0], count
            continue
        for cell in cells:
            counts = (pattern.fullmatch(cell[:200]) for pattern in _COUNTED)
            found = None if _find(cell, known) else next(filter(None, counts), None)
            yield (found["name"], int(found["count"])) if found else (cell, 1)


def _cells(line: str, known: list[Listed]) -> list[str]:
    """A line's entries. A mark in a die's own name, as in `Lucky+`, does not end the entry."""
    names = sorted((each.die.name for each in known if each.own), key=len, reverse=True)
    whole = "".join(rf"(?<!\w){re.escape(name)}(?!\w)|" for name in names if _ENDS.search(name))
    cells = []
    for found in re.findall(rf"(?:{whole}(?!{_ENDS.pattern}).)+|[#＃].*", line, re.IGNORECASE):
        cell = one_line(found)
        if not _named(cell, known):
            cell = unicodedata.normalize("NFKC", cell).strip('"•*- ')
            if cell.startswith("#") and not re.match(f"{whole}$", cell, re.IGNORECASE):
                break
        cells.append(cell)
    return [cell for cell in cells if cell]


def _die(name: str, known: list[Listed]) -> Die:
    if die := _find(name, known):
        return die
    if ":" in name and name[0].isdigit():
        return _from_ratio(name)
    names = {_key(each.die.name): each.die.name for each in known}
    advice = did_you_mean(_key(name), names, cutoff=0.5) or "`farkle dice` lists them."
    raise BadInput(f"There is no die called {quoted(name)}. {advice}")


def _find(name: str, known: list[Listed]) -> Die | None:
    """By its name, or by the first words of just one name, such as `devil`."""
    if re.fullmatch(_RATIO, name):
        return _from_ratio(name)
    if die := _named(name, known):
        return die
    # Signs that no die has in its name are only decoration.
    return _by_key(_key(name), known) or _by_key(_key(re.sub(r"[^\w'’`´]", " ", name)), known)


def _from_ratio(ratio: str) -> Die:
    return Die(ratio.replace(" ", "")[:LONGEST_DIE_NAME], _weights(ratio))


def _named(name: str, known: list[Listed]) -> Die | None:
    """The user's own die with just this name."""
    own = [each.die for each in known if each.own]
    alike = [die for die in own if same_name(die.name, name)]
    return next((die for die in alike if die.name == name), alike[0] if alike else None)


def _by_key(key: str, known: list[Listed]) -> Die | None:
    if not key:
        return None
    other = "ordinary" if key in _ORDINARY else key
    found = (
        [each.die for each in known if key == _key(each.die.name)]
        or [each.die for each in known if other in (_key(each.die.name), _key(each.also))]
        or [each.die for each in known if key in _beginnings(each.die.name)]
    )
    return found[0] if len(found) == 1 else None


def _beginnings(name: str) -> set[str]:
    words = name.split()
    starts = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    return {_key(start) for start in starts} | {
        _key(re.sub(r"'s\b", "", start)) for start in starts
    }


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """A name less its case, spaces, punctuation and small words. Signs like + and 🎲 count."""
    text = without_apostrophes(name[:200].casefold())
    text = re.sub(
        r"(?<=\w)[-‐‑–](?=\w)|(?<!\d)\.|\.(?!\d)", " ", unicodedata.normalize("NFKC", text)
    )
    words = re.findall(r'[^\s_,:"“”()]+', text)
    spelt = {"favorable": "favourable", "saint": "st"}
    return "".join(
        spelt.get(word, word) for word in words if word not in ("die", "dice", "the", "of")
    )


def _weights(given: Any) -> tuple[int, ...]:
    """Whole numbers in the same ratio as `10:1:1:1:1:1`, or as a list of numbers or percentages."""
    parts = _numbers(":".join(map(str, given)) if isinstance(given, list) else str(given))
    if len(parts) not in (6, 7) or not all(re.fullmatch(_WEIGHT, part) for part in parts):
        raise BadInput(
            "A die's weights are six numbers like 10:1:1:1:1:1, and a seventh for a joker; "
            f"not {quoted(str(given))}."
        )
    from fractions import Fraction  # slow to load, and seldom wanted

    shares = [Fraction(part) for part in parts]
    scale = lcm(*(share.denominator for share in shares))
    return tuple(int(share * scale) for share in shares)


def _numbers(text: str) -> list[str]:
    """A comma parts the numbers, unless something else does: then it is a decimal comma."""
    parts = [part.strip(",") for part in re.split(r"[\s:;%]+", text) if part.strip(",")]
    by_commas = [piece for part in parts for piece in part.split(",") if piece]
    if any(part.count(",") > 1 for part in parts) or parts == by_commas:
        return by_commas
    percent = text.count("%") == len(parts)
    listed = re.search(r",\s", text) and len(by_commas) in (6, 7) and not percent
    if listed and len(parts) < 6:
        return by_commas
    if listed or (not percent and re.search(r"(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)", text)):
        raise BadInput(
            f"The commas in {quoted(text)} can be read in two ways. Write weights like 37.5 or "
            "1000, with a colon between them."
        )
    return [part.replace(",", ".") for part in parts]


def _read(path: Path, game: str, *, own: bool) -> list[Listed]:
    """The dice under no heading, and those under the game's, which correct them."""
    general, for_game = list[Listed](), list[Listed]()
    written = read_toml(path) if own else read_own_toml(path)
    with blaming(path):
        for name, about in written.items():
            heading = name.strip().lower()
            if heading not in GAMES:
                general.append(_listed(name, about, own))
            elif heading == game:
                if not isinstance(about, Mapping):
                    raise BadInput(f"{game} is a heading, written [{game}].")
                for_game += [_listed(*entry, own) for entry in about.items()]
    return _corrected(general, for_game)


def _listed(name: str, about: Any, own: bool) -> Listed:
    given = dict(about) if isinstance(about, Mapping) else {"weights": about}
    if stray := given.keys() - {"weights", "disputed", "also"}:
        raise BadInput(
            f"{quoted(name)} has the key {quoted(min(stray))}. Write a die like "
            '"Lucky die" = "6:1:2:3:4:6", under [kcd1], [kcd2] or no heading.'
        )
    die = Die(one_line(unicodedata.normalize("NFC", name)), _weights(given.get("weights", "")))
    return Listed(die, one_line(str(given.get("disputed") or "")), str(given.get("also", "")), own)
