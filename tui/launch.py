"""Opens a room on a screen, and however the visit ends, saves and gives the terminal back."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from ai.compute.cores import staying_responsive
from farkle.errors import FarkleError
from farkle.rooms.bot_runner import MakeBot
from farkle.rooms.replay import ReplayRoom
from farkle.rooms.room import Room
from farkle.rooms.ticker import run_loop
from farkle.storage import store
from farkle.storage.config import load_config
from farkle.text import printable, shell_words
from farkle.words import narration
from tui import unfinished
from tui.console.interrupts import catch_signals
from tui.console.output import Output, at_a_terminal, drop_output
from tui.console.spool import spooled_stdout
from tui.phones import PhonePage
from tui.session import lobby
from tui.session.coaching import Coach
from tui.session.screen import Screen
from tui.session.session import Session


def sit_in(room: Room, out: Output, coach: Coach, make_bot: MakeBot, usual_bot: str) -> None:
    async def visit() -> None:
        session = Session(
            room,
            out.look,
            coach,
            make_bot,
            _screen_for(room, out),
            newcomer=not (store.any_saves() or ((mode := room.status.mode) and mode.practice)),
            usual_bot=usual_bot,
            at_terminal=at_a_terminal(),
            bell=load_config().bell,
        )
        await _visit(session, out)

    logging.getLogger().addHandler(logging.NullHandler())  # or logs would spoil the screen
    with staying_responsive(), spooled_stdout():
        run_loop(visit())


def _screen_for(room: Room, out: Output) -> Callable[[Session], Screen]:
    if out.look.plain:
        from tui.screens.plain import PlainScreen

        return partial(
            PlainScreen, listening=sys.stdin.isatty() or not isinstance(room, ReplayRoom)
        )
    from tui.screens.full import FullScreen

    return FullScreen


async def _visit(session: Session, out: Output) -> None:
    room, caught = session.room, _leave_on_signals(session)
    _report_background_errors(session)
    page = PhonePage(room, session.coach, session.usual_bot)
    opened = leaving = False
    try:
        if opened := await _open(session):
            await page.open()
            if session.network and not out.look.plain:  # to be found again in the scrollback
                for line in lobby.codes(session.network.status.lobby, session.network.page_url):
                    out.console.print(line.plain, soft_wrap=True)
            gc.freeze()  # so that no keystroke waits while imported objects are collected
            gc.set_threshold(50_000)  # smaller collections than at start-up, for shorter pauses
            await session.run(until_done=isinstance(room, ReplayRoom) and out.look.plain)
        leaving = caught <= {signal.SIGINT}
    finally:
        await room.close(leaving=leaving)
        await page.close()
        if opened:
            _say_goodbye(session, out, resumable=not isinstance(sys.exception(), FarkleError))


async def _open(session: Session) -> bool:
    """False if the player left while a slow join was under way."""
    opening = asyncio.ensure_future(session.room.open())
    await asyncio.wait((opening, session.finished), return_when=asyncio.FIRST_COMPLETED)
    if opening.done():
        opening.result()
        return True
    opening.cancel()
    await asyncio.gather(opening, return_exceptions=True)
    return False


def _report_background_errors(session: Session) -> None:
    """Tell of each in one line. asyncio would print a traceback over the game."""
    warn_once = cache(partial(session.say, role="warning"))

    def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if error and not isinstance(error, OSError):  # a broken link is the room's to tell of
            warn_once(f"Something went wrong inside farkle, and the game goes on: {error!r}")

    asyncio.get_running_loop().set_exception_handler(report)


def _leave_on_signals(session: Session) -> set[int]:
    caught = set[int]()

    def catch(number: int) -> None:
        caught.add(number)
        # Only in plain mode is it Ctrl-C: the full screen reads that as a key.
        if number == signal.SIGINT and session.look.plain:
            session.quit()
        else:
            session.leave()

    catch_signals(asyncio.get_running_loop(), catch)
    return caught


def _say_goodbye(session: Session, out: Output, *, resumable: bool) -> None:
    try:
        for line in _parting_words(session, resumable=resumable):
            sys.stdout.write(out.look.spelt(printable(line)) + "\n")
        sys.stdout.flush()
    except OSError:  # the terminal is gone
        with suppress(OSError):
            drop_output()


def _parting_words(session: Session, *, resumable: bool) -> list[str]:
    room, lines = session.room, list[str]()
    if room.table is None:
        waits = resumable and room.status.on_a_server
        return ["The table stays open on its server. Go back with: farkle resume"] if waits else []
    state = room.table.state
    if (mode := room.status.mode) and mode.practice:
        return [*mode.ending] if state.over and not session.look.plain else []
    if summed_up := state.over and not session.look.plain:
        lines += [narration.result(state), *(line.plain for line in session.view.ending)]
    # The places give every score, as does the result of a game alone. A mode's ending has none.
    if not summed_up or (mode and not state.alone):
        lines.append(narration.tell_scores(state))
    if path := room.status.saved_at:
        latest = False  # is it the game that the command would find by itself?
        with suppress(FarkleError):
            if state.over:
                latest = path.absolute() == store.latest(lambda skipped: None)[0]
            elif resumable:
                latest = path.absolute() == unfinished.latest(lambda skipped: None)
        file = "" if latest else f" {shell_words(str(path))}"
        then = (
            "To see if it was luck or skill: farkle review"
            if state.over
            else "Go on with: farkle resume"
        )
        lines += [f"Saved in {path}", then + file] if resumable else [f"Saved in {path}"]
    elif not isinstance(room, ReplayRoom):
        lines.append("This game is not saved.")
    return lines
