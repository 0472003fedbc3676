"""Text that people type and read: names and numbers."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import floor, log10
from typing import Any

from farkle.errors import BadInput, IllegalAction

LONGEST_NAME = 20
NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905

_MOST_NAMED = 12  # in a refusal
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}  # controls, bidi overrides, surrogates, line breaks
_JOINERS = "\u200c\u200d"  # invisible, but Persian spelling and emoji need them
_REGION_FLAG = re.compile("\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f")  # such as England's
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"  # letters and symbols with no ink
_NUMBER = re.compile(
    r"([+-]?(?:[0-9]{1,12}|[0-9]{1,3}(?:[,_ '’][0-9]{3}){1,3}))(?:\.00?)?"
    r"|([+-]?[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,3})(?:,00?)?"  # as much of Europe writes it
)
_THOUSANDS = re.compile(r"([+-]?[0-9]{1,9})(?:(?:\.|,(?![0-9]{3}))([0-9]{1,3}))? ?k")
_GROUPING = "._'’\u00a0\u2009\u202f"  # what may stand between a number's digits, besides a comma


def number_pattern(also: str = "") -> str:
    """Finds what `number` should be given, among words; `also` may stand between its digits.

    `Player 2 500` must stay a name and a score, so an ordinary space joins on only digits that
    could not stand alone.
    """
    return rf"\d(?:[\d{also}{_GROUPING}]| (?=0\d\d))*(?: ?[kK]\b)?"


LIKE_A_NUMBER = f"[-+]?{number_pattern(',')}"


def printable(text: str) -> str:
    """The text with everything that a terminal might obey replaced by `?`."""
    if text.isprintable():
        return text
    flags = {at for flag in _REGION_FLAG.finditer(text) for at in range(*flag.span())}
    return "".join(
        c if unicodedata.category(c) not in _UNPRINTABLE or c in _JOINERS or at in flags else "?"
        for at, c in enumerate(text)
    )


def quoted(text: str) -> str:
    """Someone's input, made safe and short enough to repeat in a message."""
    return "'" + printable(text[:40]) + ("...'" if len(text) > 40 else "'")


def shortened(text: str) -> str:
    """What someone's code said, made safe and short enough to repeat in a message."""
    return printable(text[:200])


def cause_of(error: BaseException) -> str:
    """An error from code that is not farkle's."""
    return shortened(f"{type(error).__name__}: {error}")


def must_be(name: str, wanted: str, given: object) -> BadInput:
    return BadInput(f"{name} must be {wanted}; not {quoted(str(given))}.")


def player_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name.strip(_JOINERS):
        raise BadInput("A name can't be empty.")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"The name {quoted(name)} is longer than {LONGEST_NAME} characters.")
    if printable(name) != name:
        raise BadInput(f"The name {quoted(name)} has control characters in it.")
    return name


def new_name(text: str) -> str:
    """A name that is being chosen now. One in an old save need not be visible, but this must."""
    name = player_name(text)
    if all(c in _BLANKS or unicodedata.category(c) in ("Zs", "Cf", "Mn", "Me") for c in name):
        raise BadInput("A name needs a letter or a sign that can be seen.")
    return name


def name_key(name: str) -> str:
    """The same for every spelling of one person's name. Records, progress and seats are stored
    under it, so it can't change without a migration. The page has a copy, to pick a seat's token
    before it dials."""
    return unicodedata.normalize("NFC", name).casefold()


def same_name(one: str, other: str) -> bool:
    return name_key(one) == name_key(other)


def names_meant(
    typed: str, names: Sequence[str], numbered: int = 0, *, by_start: bool = True
) -> list[int]:
    """The places of the names that fit best: by the whole name, by the number of one of the first
    `numbered`, by one word of the name, or by its start."""
    name, folded = name_key(" ".join(typed.split())), list(map(name_key, names))
    parts = list(enumerate(folded)) if name and not name.isdecimal() else []
    return (
        [n for n, each in enumerate(folded) if each == name]
        or [n for n in range(numbered) if name.lstrip("#") == str(n + 1)]
        or [n for n, each in parts if name.isalpha() and name in each.split()]
        or [n for n, each in parts if by_start and each.startswith(name)]
    )


def find_name(typed: str, names: Sequence[str], numbered: int = 0) -> int:
    """The place of the one person who is meant. Raises IllegalAction."""
    if len(found := names_meant(typed, names, numbered)) == 1:
        return found[0]
    if found or not typed.strip():
        choice = [names[n] for n in found] or names
        raise IllegalAction(f"Say who, by name: {first_few(choice, _MOST_NAMED, 'or')}.")
    raise nobody_called(typed, names)


def or_the_only(typed: str, names: Sequence[str]) -> str:
    """The name may be left out where there is only one to choose."""
    return names[0] if len(names) == 1 and not typed.strip() else typed


def nobody_called(name: str, names: Sequence[str]) -> IllegalAction:
    here = first_few(names, _MOST_NAMED)
    return IllegalAction(f"Nobody here is called {quoted(name.strip())}. The names are {here}.")


def names_listed(text: str) -> list[str]:
    """The names in `Ann, Bob and Cy`. With no comma, `Mum and Dad` is one team."""
    if "," in text:
        text = re.sub(r" (and|&) (?=[^,]*$)", ",", text)
    return list(filter(str.strip, text.split(",")))


def without_apostrophes(text: str) -> str:
    return re.sub("['’‘`´]", "", text)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if someone already has it."""
    folded = set(map(name_key, taken))
    free, count = name, 1
    while name_key(free) in folded:
        count += 1
        free = f"{name[: LONGEST_NAME - 3].rstrip()} {count}"
    return free


def number(text: str) -> int:
    """A whole number as people write it: 10000, 10,000, 10.000, 10 000 or 10k."""
    plain = unicodedata.normalize("NFKC", text).strip().lower().replace("\u2212", "-")
    if match := _NUMBER.fullmatch(plain):
        return int(re.sub(r"[^-0-9]", "", match[1] or match[2]))
    if match := _THOUSANDS.fullmatch(plain):
        return int(match[1] + (match[2] or "").ljust(3, "0"))
    if re.fullmatch(r"[0-9]+([,.][0-9]{3})*", plain) and len(plain) > 12:
        raise BadInput(f"{quoted(text)} is too large.")
    raise BadInput(f"{quoted(text)} is not a whole number. Write it like 10000, 10,000 or 10k.")


def numbers(text: str, count: int | None = None) -> list[int]:
    """A list of them. A comma parts two numbers, unless something else does: 1,500/2,500 is two.

    `count` is how many are expected, since 500 750 might be one number or two.
    """
    text = text.strip("[]() ")
    clearly, by_commas = re.split(r",?\s*[/;]\s*|,\s+", text), text.split(",")
    split_a_number = re.search(r",0\d\d(?!\d)", text)
    # Where all that stands before a bare comma could be a score, as in 500,600/700, it is one.
    before = [] if count or split_a_number else re.findall(r"(\d{1,12}),(?!\d+ ?[kK])\d", text)
    if len(clearly) > 1 and before and not any(int(digits) % 25 for digits in before):
        if all(len(digits) == 2 for digits in before):  # 50,100 may be either
            raise BadInput(f"{quoted(text)} can be read in two ways. Write them like 1000,2500.")
        clearly = [part for each in clearly for part in each.split(",")]
    ways = [clearly] if len(clearly) > 1 else []
    ways += [] if split_a_number else [by_commas]
    ways += [re.split(r",?[\s/;]+", text)] if count else []
    for parts in ways:
        with suppress(BadInput):
            if count in (None, len(parts)):
                return list(map(number, parts))
    if split_a_number and len(clearly) == 1:
        raise BadInput(f"Commas separate the numbers in {quoted(text)}: write them like 1000,2500.")
    return list(map(number, ways[0]))


def seconds_in(text: str, least: float, most: float) -> float:
    try:
        seconds = float(text)
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a number of seconds.") from None
    check_range("The seconds", seconds, least, most)
    return seconds


def looks_like_a_number(word: str) -> bool:
    return re.fullmatch(LIKE_A_NUMBER, word.replace(" ", "")) is not None


def whole(name: str, given: Any, least: int | None = None, most: int | None = None) -> int:
    """A whole number that a program gives. numpy's integers will do, and so will 1e6."""
    try:
        exact = bool((value := int(given)) == given)
    except (TypeError, ValueError, OverflowError):
        exact = False
    if not exact:
        raise must_be(name, "a whole number", given)
    if least is not None:
        check_range(name, value, least, most)
    return value


def check_range(name: str, value: float, least: float, most: float | None) -> None:
    if not (value >= least and (most is None or value <= most)):
        wanted = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise BadInput(f"{name} must be {wanted}, not {f'{value:,}'.removesuffix('.0')}.")


def yes_or_no(text: str) -> bool | None:
    """What a word for on or off says. None for any other."""
    word = text.strip().lower()
    if word in ("yes", "y", "on", "true", "1"):
        return True
    return False if word in ("no", "n", "off", "false", "0", "none") else None


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    """In the largest unit of which there are two or more. Hours have their minutes too."""
    units = {"year": 31_557_600, "day": 86_400, "hour": 3600, "minute": 60}
    unit = next((name for name, length in units.items() if seconds >= 2 * length), "second")
    hours, minutes = divmod(round(seconds / 60), 60)
    if unit == "hour" and minutes:
        return f"{plural(hours, unit)} {plural(minutes, 'minute')}"
    return plural(round(seconds / units.get(unit, 1)), unit)


def dice_count(count: int) -> str:
    return plural(count, "die", "dice")


def percent(share: float, places: int | None = None, about: str = "") -> str:
    """Never 0% or 100% for what is only nearly so. By default it is whole, except near those ends.
    Two places or more are for close study, so there a small share gets as many as it needs.
    `about` goes before an estimate, but for one such as >99%, which is rough already."""
    if places is None:
        places = int(0 < share < 0.1 or 0.99 < share < 1)
    elif places >= 2 and 0 < share < 10 ** -(places + 1):
        places = 1 - floor(log10(share * 100))
    least = 10.0 ** -(places + 2)
    if 0 < share < least / 2:
        return f"<{least:.{places}%}"
    if 1 - least / 2 < share < 1:
        return f">{1 - least:.{places}%}"
    return f"{about}{share:.{places}%}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(names: Sequence[str], most: int = 6, last: str = "and") -> str:
    """`a, b, c, d, e, f and 3 more`."""
    more = [f"{len(names) - most} more"] if len(names) > most else []
    return listed([*names[:most], *more], last)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Suggests the nearest known word, or is empty. A mapping says how each one is shown."""
    from difflib import get_close_matches  # 1 ms of every start, and only a slip needs it

    shown = known if isinstance(known, Mapping) else {each: each for each in known}
    near = get_close_matches(word[:40], list(shown), n=1, cutoff=cutoff)
    return f"Did you mean {shown[near[0]]}?" if near else ""


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shell_words(*words: str) -> str:
    """Words as they must be typed at this system's command line."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:/\\=+-]+", word) else f'"{word}"' for word in words)
