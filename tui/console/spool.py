"""Output that never holds up a game: Ctrl-S or a stalled ssh stops the screen, not the table."""

import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, redirect_stdout
from io import TextIOBase
from typing import TextIO, cast

PATIENCE = 0.05  # seconds that a flush waits for a screen that was keeping up


class Spool(TextIOBase):
    """Takes text at once, and passes it on from a thread of its own."""

    def __init__(self, stream: TextIO, writer: ThreadPoolExecutor) -> None:
        self._stream, self._writer = stream, writer
        self._unsent: list[str] = []
        self._sending: Future[None] = writer.submit(stream.flush)

    @property
    def behind(self) -> bool:
        return not self._sending.done()

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, text: str) -> int:
        self._unsent.append(text)
        return len(text)

    def flush(self) -> None:
        """Raises OSError once nobody is reading any more."""
        if not self._unsent:
            return
        parts, self._unsent = self._unsent, []
        was_behind, self._sending = self.behind, self._writer.submit(self._send, "".join(parts))
        if not was_behind and wait([self._sending], PATIENCE).done:
            self._sending.result()

    def _send(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()


@contextmanager
def spooled_stdout() -> Iterator[None]:
    """Leaving the block waits until everything has been written."""
    with (
        ThreadPoolExecutor(1) as writer,
        Spool(sys.stdout, writer) as spool,
        redirect_stdout(cast(TextIO, spool)),
    ):
        yield


def screen_is_behind() -> bool:
    return isinstance(sys.stdout, Spool) and sys.stdout.behind
