"""Ctrl-C, and the other signals that ask the program to stop."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_SECONDS_TO_STOP = 4


def ending_signals() -> list[signal.Signals]:
    """Left to themselves, these would skip every `finally`. One that nohup ignores stays so."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


def catch_signals(loop: "AbstractEventLoop", catch: Callable[[int], None]) -> None:
    """Have the loop call `catch` with the number of Ctrl-C, or of an ending signal."""
    for number in signal.SIGINT, *ending_signals():
        if sys.platform == "win32":
            signal.signal(number, lambda number, _: loop.call_soon_threadsafe(catch, number))
        else:
            loop.add_signal_handler(number, catch, number)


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
