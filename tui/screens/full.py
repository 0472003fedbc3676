"""The full-screen game: the view above, and a prompt with its preview below."""

import asyncio
import sys
import time
from collections.abc import Iterator

from prompt_toolkit import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import BufferControl, CompletionsMenu, Float, Window
from prompt_toolkit.layout.processors import AfterInput, BeforeInput
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import create_output
from rich.text import Text

from farkle.game.state import State
from farkle.rooms.room import pause_before
from farkle.words.line import Line
from farkle.words.prompts import Phase
from tui.console.painter import Painter
from tui.console.picture import Placed, from_row, full_screen
from tui.console.spool import screen_is_behind
from tui.panels.dice_panel import die_at
from tui.screens.footer import button_row, picked_words, solving
from tui.screens.layout import ROOMY, GameLayout
from tui.screens.prompt import Prompt
from tui.session.screen import Page
from tui.session.session import Session

FRAME = 0.075  # seconds
FIRST_SEND = 0.005  # lets a move reach the guests before it is drawn here
REFUSAL_STAYS = 8.0


class FullScreen:
    """Redraws the session's view when it changes, and animates what moves by itself."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._painter = Painter(session.look)
        self._game = GameLayout(session, self._painter)
        self._prompt = Prompt(session, self._game)
        self._shown: tuple[State, Phase] | None = None
        self._since = time.monotonic()
        self._tumble: int | None = None
        self._redraw_at = 0.0
        self._stale = False  # news came while the screen was not reading
        self._refused_at = 0.0
        self._status_was = Line()
        self.app: Application[None] = full_screen(
            self._painter,
            self._draw,
            self._prompt.keys(),
            self._click,
            self._floats(),
            mouse_support=Condition(self._wants_mouse),
            max_render_postpone_time=None,
            # Windows sets the console's mode around each write, so there it can't be put off.
            output=create_output(sys.__stdout__ if sys.platform == "win32" else sys.stdout),
        )

    def say(self, line: Text) -> None:
        self._redraw_soon()

    def refuse(self, line: Text) -> None:
        self._prompt.refusal, self._refused_at = line, time.monotonic()
        self.app.invalidate()

    def show(self, page: Page) -> None:
        self._game.open(page)
        self.app.invalidate()

    def refresh(self) -> None:
        table, view = self._session.room.table, self._session.view
        if view.status != self._status_was:
            self._status_was = view.status
            if view.phase != "wait" or view.status.spans[0].role == "warning":
                self._prompt.refusal = None  # it would hide what is wanted now
        if table and (shown := (table.state, view.phase)) != self._shown:
            self._shown, self._since, self._tumble = shown, time.monotonic(), None
            if self._game.page and self._game.page.fleeting:
                self._game.open(None)
        self._redraw_soon()

    def bell(self) -> None:
        self.app.output.bell()

    async def run(self) -> None:
        self._session.spawn(self._animate())
        try:
            await self.app.run_async(set_exception_handler=False, handle_sigint=False)
        except EOFError:
            self._session.leave()

    def _redraw_soon(self) -> None:
        """A host draws news once a frame at most, or its guests would wait on the redraws.
        Keystrokes don't come this way, and are drawn at once."""
        loop, network = asyncio.get_running_loop(), self._session.network
        if screen_is_behind():
            self._stale = True
        elif not (network and network.status.hosting):
            self.app.invalidate()
        elif self._redraw_at <= (now := loop.time()):
            self._redraw_at = max(now + FIRST_SEND, self._redraw_at + FRAME)
            loop.call_at(self._redraw_at, self.app.invalidate)

    def _floats(self) -> list[Float]:
        painter, look = self._painter, self._session.look
        prompt = BeforeInput(look.glyph(" ❯ ", " > "), painter.style("prompt"))
        line = Window(
            BufferControl(
                self._prompt.line, input_processors=[prompt, AfterInput(self._picked_words)]
            ),
            height=1,
            style=lambda: "reverse" if self._prompt.held else "",
            dont_extend_width=False,
        )
        return [
            Float(line, left=0, right=0, bottom=1, height=1),
            Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True),
        ]

    def _picked_words(self) -> StyleAndTextTuples:
        words = picked_words(self._prompt.picker, self.app.output.get_size().columns)
        return [] if self._prompt.line.text else self._painter.fragments(words)

    def _wants_mouse(self) -> bool:
        """False where an invite may be on show, since a captured mouse can't select its text."""
        game = self._game
        if self._session.network and not game.covered:
            return self._session.room.table is not None and (not game.page or game.page.fleeting)
        return True

    def _draw(self, width: int, height: int) -> Iterator[Placed]:
        """From the bottom up: the buttons, a row for the prompt, the status, and the game."""
        session, game = self._session, self._game
        status = self._prompt.status()
        wrapped = [status] if status.cell_len < width else self._painter.lines(status, width - 1)
        below = [Text(" ") + line for line in wrapped[:3]]
        if (share := session.coach.solving) is not None:
            below.insert(0, Text(" ") + solving(share, int(time.monotonic() / FRAME), session.look))
        if height >= ROOMY + 4:
            below.insert(0, game.divider(width))
        rows = max(0, height - len(below) - 2)
        cursor = None if self._prompt.line.text else self._prompt.picker.cursor
        above = game.draw(width, rows, self._prompt.picked(), self._tumble, cursor)[:rows]
        yield from from_row(0, above)
        if side := game.side_width(width, rows):
            yield from from_row(0, game.side(width, rows)[:rows], width - side)
        yield from from_row(rows, below)
        clock = session.network.status.seconds_left if session.network else None
        buttons, self._prompt.buttons = button_row(
            session.view, self._prompt.picker.button, clock, width
        )
        yield 0, height - 1, buttons

    def _click(self, event: MouseEvent) -> None:
        wheel = {MouseEventType.SCROLL_UP: -3, MouseEventType.SCROLL_DOWN: 3}
        self._game.scroll_by(wheel.get(event.event_type, 0))
        if event.event_type != MouseEventType.MOUSE_DOWN or event.button != MouseButton.LEFT:
            return
        column, row = event.position
        if row == self.app.output.get_size().rows - 1:
            for word in [
                word for word, columns in self._prompt.buttons.items() if column in columns
            ]:
                self._prompt.press(word)
        elif row in self._game.dice_rows:
            self._prompt.click_die(die_at(column, self._game.dice_size))

    async def _animate(self) -> None:
        """Dice tumble through the end of the pause before a throw; clocks and bars move."""
        session, drawn = self._session, None
        while True:
            await asyncio.sleep(FRAME)
            now = time.monotonic()
            frame = int(now / FRAME)
            self._tumble = frame if self._tumbling(now - self._since) else None
            if now - self._refused_at > REFUSAL_STAYS:
                self._prompt.refusal = None
            moving = (
                self._tumble,
                self._prompt.refusal,
                int(now - self._since) if session.network else 0,
                0 if session.coach.solving is None else frame,
            )
            if (moving != drawn or self._stale) and not screen_is_behind():
                drawn, self._stale = moving, False
                self.app.invalidate()

    def _tumbling(self, waited: float) -> bool:
        table, tumble = self._session.room.table, self._session.tumble
        if (
            self._session.shaking
            or self._session.view.phase != "wait"
            or self._session.status.paused
        ):
            return self._session.shaking
        if not (table and tumble) or table.state.phase != "chance":
            return False
        late = waited - pause_before(table, self._session.status.pace, a_throw=True)
        return table.setup.kind != "score" and -tumble <= late < 1
