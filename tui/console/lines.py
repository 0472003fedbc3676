"""Standard input as lines of text, whether it is typed or piped in from a file."""

import codecs
import sys
from collections import deque
from functools import cache
from io import IncrementalNewlineDecoder
from typing import TextIO

from farkle.storage.files import encoding_of

LONGEST_LINE = 8192  # characters; the rest of a longer line is dropped
_CHUNK = 1 << 16


def read_line() -> str | None:
    """One line of input, or None at its end."""
    try:
        return _lines_of(sys.stdin).next()
    except (OSError, ValueError, AttributeError):  # closed, or never there
        return None


class _Lines:
    """Bytes become text before they are cut into lines, since in UTF-16 a line end is two bytes."""

    def __init__(self, stream: TextIO) -> None:
        # Unbuffered: a thread blocked on a buffered stdin would crash Python as it exits.
        self._raw = stream.buffer.raw  # type: ignore[attr-defined]
        self._ready = deque[str]()
        self._begun = ""
        self._line_ends = IncrementalNewlineDecoder(None, translate=True)
        self._use(stream.encoding if stream.isatty() else "ascii")

    def next(self) -> str | None:
        while not self._ready:
            chunk = self._raw.read(_CHUNK) or b""
            if chunk and self._encoding == "ascii":  # all that came before fits any encoding
                self._use(encoding_of(chunk) or "utf-8")
            text = self._line_ends.decode(self._decoder.decode(chunk, not chunk), not chunk)
            *ended, self._begun = (line[:LONGEST_LINE] for line in (self._begun + text).split("\n"))
            self._ready += ended
            if not chunk and not ended:
                last, self._begun = self._begun, ""
                return last or None
        return self._ready.popleft()

    def _use(self, encoding: str) -> None:
        self._encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")


_lines_of = cache(_Lines)
