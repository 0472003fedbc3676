"""Ctrl-C in a long calculation."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SECONDS_TO_STOP = 4


@contextmanager
def ctrl_c_once() -> Iterator[None]:
    """The first press interrupts. More presses are ignored while the work stops and reports."""
    pressed = False
    timer: threading.Timer | None = None

    def insist() -> None:
        """A press that lands in a finaliser or an import can be swallowed, so it is made again."""
        nonlocal pressed
        pressed = False
        _thread.interrupt_main()

    def interrupt(*_: object) -> None:
        nonlocal pressed, timer
        if not pressed:
            pressed, timer = True, threading.Timer(_SECONDS_TO_STOP, insist)
            timer.daemon = True
            timer.start()
            raise KeyboardInterrupt

    def quietly(unraisable: Any) -> None:
        if unraisable.exc_type is not KeyboardInterrupt:
            usual_hook(unraisable)

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # a background job
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    usual_hook, sys.unraisablehook = sys.unraisablehook, quietly
    try:
        yield
    except (ImportError, RuntimeError, SystemError):
        if pressed:  # an extension that is interrupted as it loads raises an error of its own
            raise KeyboardInterrupt from None
        raise
    finally:
        if timer:
            timer.cancel()
        sys.unraisablehook = usual_hook
        signal.signal(signal.SIGINT, signal.SIG_IGN if timer else signal.default_int_handler)
