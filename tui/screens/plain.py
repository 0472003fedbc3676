"""The game in append-only lines of words: for screen readers, pipes and dumb terminals."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from rich.text import Text

from farkle.game.table import Table
from farkle.rooms.bot_runner import in_background
from farkle.rulebook.presets import title
from farkle.words.prompts import admitted
from farkle.words.throw import whose_turn
from tui.console.lines import read_line
from tui.console.output import console_for
from tui.prompt import commands
from tui.session import lobby
from tui.session.screen import Page
from tui.session.session import Session

QUIT_PATIENCE = 2.0  # seconds that a piped quit waits for the table to come to rest


class PlainScreen:
    """Says each thing once, as it becomes true, and reads whole lines."""

    def __init__(self, session: Session, *, listening: bool = True) -> None:
        self._session = session
        self._listening = listening
        self._console = console_for(session.look)
        self._said: dict[str, object] = {}
        self._opened = False  # until then, the room may hold a table that is not yet filled in

    def say(self, line: Text) -> None:
        self._write(line.plain + "\n")

    def refuse(self, line: Text) -> None:
        self.say(line)

    def show(self, page: Page) -> None:
        with self._console.capture() as drawn:
            # Sentences are left whole, for the terminal or the screen reader to break.
            self._console.print(page.draw(self._console.width), soft_wrap=page.from_end)
        lines = [f"{page.title}:", *drawn.get().splitlines()]
        self._write("".join(line.rstrip() + "\n" for line in lines))
        if page.picture:  # the terminal's own scrolling leaves any number of rows
            self._draw(page.picture(self._console.width, sys.maxsize))

    def _draw(self, picture: list[Text]) -> None:
        """A picture keeps its backgrounds on a terminal, since a camera needs them."""
        look = self._session.look
        console = console_for(replace(look, plain=not look.backgrounds, colour=True))
        with console.capture() as drawn:
            for line in picture:
                console.print(line, soft_wrap=True)
        self._write(drawn.get())

    def bell(self) -> None:
        if sys.stdout.isatty():
            self._write("\a")

    def refresh(self) -> None:
        session, room = self._session, self._session.room
        if not self._opened:
            return
        if network := session.network:
            for line in lobby.ways_in(session.status, room.page_url):
                self._once(line.plain, line.plain)
        if room.table:
            self._tell_game(room.table)
        elif network and admitted(None, session.status):
            about = f"{title(room.status.rules)}. {lobby.summary(room.status.rules)}"
            self._once("rules", f"The lobby is open: {about}")
            # Not `roll_call`, which a screen reader would hear again whenever a link slowed.
            names = ", ".join(each.name for each in session.view.players)
            seated = f"{lobby.seats_filled(network)}{names and ': '}{names}."
            self._once("seated", f"{seated} {session.view.status.plain}")
        elif room.keeps_score:
            self._once("blank", session.view.status.plain)

    def _tell_game(self, table: Table) -> None:
        session = self._session
        state, coach = table.state, session.coach
        if coach.live and coach.charted is state and (session.my_move or not state.stake):
            players = [session.view.players[seat] for seat in session.view.order]
            told = [f"{each.name} {coach.chance_in_words(each.chance or 0)}" for each in players]
            self._once("chances", f"Win chances: {', '.join(told)}.", state)
        if session.records is None:
            return
        if state.over and (session.status.mine or session.network) and session.view.ending:
            ending = "\n".join(line.plain for line in session.view.ending)
            self._once("ending", ending, state)
            for n, line in enumerate(session.view.next_game):
                self._once(f"next {n}", line.plain, state)
        if session.status.mine and not session.auto and (session.my_move or state.over):
            facts = f"{state.player.score:,} banked", f"{state.stake:,} at stake"
            whose, note = whose_turn(state, session.status.mine, *facts)
            turn = "" if state.over else f"{whose} {note}. "
            moment = table, table.number, session.view.phase
            self._once("turn", turn + session.view.status.plain, moment)

    async def run(self) -> None:
        self._opened = True
        self.refresh()
        if not self._listening:
            return
        await (self._read_typing() if sys.stdin.isatty() else self._read_script())

    async def _read_typing(self) -> None:
        session = self._session
        while not session.finished.done():
            if (line := await in_background(read_line)) is None:  # Ctrl-D
                await session.until(lambda: session.records is not None)
                session.quit()
            else:
                session.spawn(commands.obey(session, line))

    async def _read_script(self) -> None:
        session = self._session
        if sys.platform == "win32":
            await in_background(_load_libraries)  # it takes seconds, and guests may be knocking
        while (line := await in_background(read_line)) is not None:
            await self._its_turn(line)
            await session.until(lambda: session.records is not None)
            await commands.obey(session, line)
            if session.finished.done():
                return
        if session.auto:
            await session.until(lambda: session.over)
        else:
            await self._its_turn("quit")
        await session.until(lambda: session.records is not None)
        session.leave()

    async def _its_turn(self, line: str) -> None:
        """A piped line waits until it would have been typed, so a script always plays alike."""
        session = self._session
        command = commands.command_in(session, line)
        name, move = (command.name, command.move) if command else ("", None)
        if session.auto:
            if name in ("again", "next", "review"):
                await session.until(lambda: session.over)
        elif session.room.keeps_score:
            return  # nothing on a score sheet moves by itself
        elif move or not session.network:
            with suppress(TimeoutError):
                async with asyncio.timeout(QUIT_PATIENCE if name == "quit" else None):
                    await session.until(
                        lambda: not session.awaiting_dice and session.room.table is not None
                    )

    def _once(self, topic: str, words: str | None, moment: object = None) -> None:
        """Said again only when the words, or the moment that they are about, have changed."""
        if self._said.get(topic) != (words, moment):
            self._said[topic] = words, moment
            if words:
                self._write(words + "\n")

    def _write(self, text: str) -> None:
        try:
            sys.stdout.write(self._session.look.spelt(text))
            sys.stdout.flush()
        except OSError:  # nobody is reading any more
            self._session.leave()


def _load_libraries() -> None:
    """Windows hangs if one of their DLLs is first loaded while a thread waits on a pipe."""
    for name in ("numpy", "numba"):
        with suppress(ImportError):
            import_module(name)
