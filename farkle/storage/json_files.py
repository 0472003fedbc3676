"""Small files that each hold one JSON value."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from farkle.errors import BadInput
from farkle.storage.files import changing, read_bytes, read_text, write_whole
from farkle.text import shortened

UNREADABLE = (msgspec.MsgspecError, RecursionError, UnicodeError)  # what decoding JSON may raise
_LARGEST, _LARGEST_OF_RECORDS = 1 << 20, 8 << 20

T = TypeVar("T")


class Damaged(BadInput):
    """The file is there, but does not hold what it should."""


def damaged(path: Path, advice: str, cause: Exception) -> Damaged:
    more = f" {advice} ({shortened(str(cause))})" if advice else ""
    return Damaged(f"{path} is damaged.{more}")


def read_json(path: Path, shape: type[T], advice: str = "") -> T:
    """Raises BadInput. With `advice` on mending it, the file is one that people may have edited."""
    written = read_text(path, _LARGEST_OF_RECORDS) if advice else read_bytes(path, _LARGEST)
    try:
        return msgspec.json.decode(written, type=shape, strict=not advice)
    except UNREADABLE as error:
        raise damaged(path, advice, error) from None


def json_or_none(path: Path, shape: type[T]) -> T | None:
    """For a file that can be done without, if it is missing or damaged."""
    with suppress(BadInput):
        return read_json(path, shape)
    return None


def write_json(path: Path, value: object) -> None:
    """Raises OSError."""
    write_whole(path, msgspec.json.encode(value))


@contextmanager
def editing(path: Path, load: Callable[[], T]) -> Iterator[T]:
    """Yields what the file holds by now, and writes it back as it was changed. Raises OSError."""
    with changing(path) as real:
        yield (value := load())
        write_json(real, value)


class JsonWriter:
    """Writes a value only when it is not the one that was written last."""

    def __init__(self, put: Callable[[bytes], None]) -> None:
        self._put, self._written = put, b""

    def write(self, value: object) -> None:
        """Raises what `put` does."""
        if (data := msgspec.json.encode(value)) != self._written:
            self._put(data)
            self._written = data

    def forget(self) -> None:
        self._written = b""
