"""Reading and changing TOML files as people really write them, for rules, config and boards."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from farkle.errors import BadInput
from farkle.storage.files import (
    changing,
    decode,
    plain_line_ends,
    read_bytes,
    read_text,
    write_whole,
)
from farkle.text import did_you_mean, listed, quoted, shortened

LARGEST_FILE = 256 << 10

# tomllib takes quadratic time and memory over the one, and Python can't print the other.
_TOO_LONG = {
    "a key of more than 32 parts": r"""(?:\.[ \t]*(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){32}""",
    "a number of more than 100 digits": r"\b0[xob][0-9a-fA-F_]{101}",
}
# TOML would read the backslashes of "C:\new\ours.toml" as escapes, and drop the + of a bonus.
_FROM_A_DRIVE = r"""(?:[A-Za-z]:|\.\.?|~)\\(?!\\)[^"'\n]*"""
_TO_A_FILE = r"""(?:[^"'\n\\]|\\\\|\\u[0-9a-fA-F]{4})*+\\[^"'\n]*\.toml"""
_WINDOWS_PATH = rf'(=[ \t]*)"({_FROM_A_DRIVE}|{_TO_A_FILE})"'
_BONUS = re.compile(r"(full[_-]house[ \t]*=[ \t]*)(\+[0-9_]+)", re.IGNORECASE)
# Text pasted from a web page has no-break spaces. TOML allows them only in strings and comments.
_HARD_SPACE = "\xa0"
_STRING_OR_COMMENT = r""""[^"\n]*+"|'[^'\n]*+'|#.*"""


class Written(str):
    """A TOML float as it was written, so that 10.000 is never silently taken for ten."""

    __slots__ = ()


def _mended(text: str, path: Path, *, to_write: bool = False) -> str:
    """A file's text, with the slips that have only one meaning put right. One that is `to_write`
    back keeps its strings and comments as they are."""
    if to_write:
        text = re.sub(f"({_STRING_OR_COMMENT})|{_HARD_SPACE}", lambda kept: kept[1] or " ", text)
    else:
        text = text.replace(_HARD_SPACE, " ")
    for fault, pattern in _TOO_LONG.items():
        if re.search(pattern, text):
            raise BadInput(f"{path} has {fault}.")
    text = re.sub(r"(?m)^(?=```\w*[ \t]*$)", "# ", text)  # copied from a manual, fence and all
    if "\\" in text:  # the pattern takes 1 ms to compile
        text = re.sub(_WINDOWS_PATH, r"\1'\2'", text)
    return _BONUS.sub(r'\1"\2"', text)


def set_key(path: Path, key: str, value: str | float | None) -> None:
    """Change one key, or with None remove it. The file keeps its comments, its line ends and its
    encoding, so a wrong guess at that destroys nothing. Raises OSError or UnicodeError."""
    import tomlkit  # slow to import, and only writing needs it

    with changing(path) as real:
        data = read_bytes(path, LARGEST_FILE) if path.exists() else b""
        text, encoding = decode(data, path, "surrogateescape")
        line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        try:
            document = tomlkit.parse(_mended(plain_line_ends(text), path, to_write=True))
        except ValueError:
            read_toml(path)  # for its advice
            raise BadInput(f"{path} is not valid TOML.") from None
        encoding = "utf-8" if encoding == "ascii" else encoding
        as_written = next((each for each in document if plain_key(each) == key), key)
        if value is None:
            document.pop(as_written, None)
        else:
            document[as_written] = tomlkit.value(_within(encoding, tomlkit.item(value).as_string()))
        text = document.as_string().replace("\n", line_end)
        write_whole(real, text.encode(encoding, "surrogateescape"))


def _within(encoding: str, value: str) -> str:
    """A value in TOML, with an escape for each letter that the encoding lacks."""
    value.encode()  # half of a character has no escape
    return "".join(
        letter if letter.encode(encoding, "ignore") else f"\\U{ord(letter):08X}" for letter in value
    )


def read_own_toml(path: Path) -> dict[str, Any]:
    """A file that comes with farkle. It is UTF-8: detecting that would take 90 ms and 25 MB."""
    return _parsed(path.read_text("utf-8"), path)


def read_toml(path: Path) -> dict[str, Any]:
    return _parsed(_mended(read_text(path, LARGEST_FILE), path), path)


def _parsed(text: str, path: Path) -> dict[str, Any]:
    import tomllib  # a game may start without it, 2 ms sooner

    try:
        return tomllib.loads(text, parse_float=Written)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML. {_toml_fault(text, error)}") from None


def _toml_fault(text: str, error: Exception) -> str:
    fault = shortened(str(error))
    where = re.search(r"line (\d+)", fault)
    line = text.split("\n")[int(where[1]) - 1] if where else text.rstrip().rpartition("\n")[2]
    advice = 'Write numbers like key = 5000, and words like key = "word", with straight quotes.'
    return f"{fault}: {quoted(line.strip())}. {advice}"


def plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def unquoted(typed: str) -> str:
    """A typed value, without the quotes that it would have in a file."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", typed.strip())


def known_key(key: str, known: Collection[str]) -> str:
    """The key in its usual spelling, or BadInput with the nearest one that exists."""
    if (plain := plain_key(key)) in known:
        return plain
    tails = {name.rpartition(".")[2]: name for name in known}
    near = did_you_mean(plain.rpartition(".")[2], tails, cutoff=0.75)
    advice = near or f"The keys are {listed(list(tails))}."
    raise BadInput(f"There is no key {quoted(key)}. {advice}")


def leaves(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A table's values, with their dotted keys of up to three parts."""
    for key, value in table.items():
        if isinstance(value, Mapping) and prefix.count(".") < 2:
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def once_each(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Values by their keys, or BadInput if two spellings have led to one key."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise BadInput(f"The key {key} is given twice.")
        values[key] = value
    return values
