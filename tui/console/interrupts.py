"""Ctrl-C in a long calculation."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SECONDS_TO_STOP = 5


@contextmanager
def ctrl_c_once() -> Iterator[None]:
    """The first press interrupts. More presses are ignored while it stops and reports."""
    pressed: float | None = None

    def interrupt(*_: object) -> None:
        nonlocal pressed
        if pressed is None or time.monotonic() - pressed > _SECONDS_TO_STOP:
            pressed = time.monotonic()
            raise KeyboardInterrupt

    def swallowed(unraisable: Any) -> None:
        """The press came inside a finaliser or the compiler's callback, so the next must count."""
        nonlocal pressed
        if unraisable.exc_type is KeyboardInterrupt:
            pressed = None
        else:
            usual_hook(unraisable)

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # a background job
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    usual_hook, sys.unraisablehook = sys.unraisablehook, swallowed
    try:
        yield
    except (ImportError, RuntimeError, SystemError) as error:
        # An extension that is interrupted as it loads reports that as some error of its own.
        raise (error if pressed is None else KeyboardInterrupt) from None
    finally:
        sys.unraisablehook = usual_hook
        signal.signal(signal.SIGINT, signal.SIG_IGN if pressed else signal.default_int_handler)
