"""The full-screen game: the view above, and a prompt with its preview below."""

import asyncio
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Float,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import AfterInput, BeforeInput
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, create_output
from rich.text import Text

from farkle.errors import FarkleError
from farkle.game.state import State
from farkle.rooms.room import pause_before_throw
from farkle.text import printable
from farkle.words.line import Line
from farkle.words.preview import Preview
from farkle.words.prompts import Phase
from farkle.words.view import View
from tui.console.canvas import NARROWEST, Painter
from tui.console.picture import Picture, Placed
from tui.console.spool import screen_is_behind
from tui.console.theme import styled
from tui.screens.dice_panel import die_at
from tui.screens.footer import BANK_KEY, button_row, picked_words, solving
from tui.screens.layout import ROOMY, GameLayout
from tui.screens.picking import Picker
from tui.session import commands
from tui.session.session import LONGEST_TUMBLE, Page, Session

FRAME = 0.075  # seconds
FIRST_SEND = 0.005  # lets a move reach the guests before it is drawn here
REFUSAL_STAYS = 8.0


class FullScreen(Completer):
    """Turns keys and clicks into typed lines, and redraws the session's view when it changes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._painter = Painter(session.look)
        self._game = GameLayout(session, self._painter)
        self._line = Buffer(multiline=False, completer=self, on_text_changed=self._typed)
        self._held = False  # a move was entered too early, and waits in the prompt
        self._moving: asyncio.Task[None] | None = None  # a move on its way to the table
        self._shown: tuple[State, Phase] | None = None
        self._since = time.monotonic()
        self._tumble: int | None = None
        self._redraw_at = 0.0
        self._stale = False  # news came while the screen was not reading
        self._foreseen: tuple[View, str, Preview | None] | None = None
        self._picks: Picker | None = None
        self._refusal: Text | None = None
        self._refused_at = 0.0
        self._status_was = Line()
        self._buttons: dict[str, range] = {}
        self.app: Application[None] = Application(
            layout=self._layout(),
            key_bindings=self._keys(),
            full_screen=True,
            mouse_support=Condition(self._wants_mouse),
            color_depth=None if session.look.colour else ColorDepth.MONOCHROME,
            max_render_postpone_time=None,
            # Windows sets the console's mode around each write, so there it can't be put off.
            output=create_output(sys.__stdout__ if sys.platform == "win32" else sys.stdout),
        )
        self.app.ttimeoutlen = self.app.timeoutlen = 0.05  # or Esc waits for a second key

    def say(self, line: Text) -> None:
        self._redraw_soon()

    def refuse(self, line: Text) -> None:
        self._refusal, self._refused_at = line, time.monotonic()
        self.app.invalidate()

    def show(self, page: Page) -> None:
        self._game.open(page)
        self.app.invalidate()

    def refresh(self) -> None:
        table, view = self._session.room.table, self._session.view
        if view.status != self._status_was:
            self._status_was = view.status
            if view.phase != "wait" or view.status.spans[0].role == "warning":
                self._refusal = None  # it would hide what is wanted now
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

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        for line, note in commands.completions(self._session, typed):
            yield Completion(line, -len(typed), display_meta=note)

    def _redraw_soon(self) -> None:
        """A host draws news once a frame at most, or its guests would wait on the redraws.
        Keystrokes don't come this way, and are drawn at once."""
        loop, network = asyncio.get_running_loop(), self._session.network
        if screen_is_behind():
            self._stale = True
        elif not (network and network.hosting):
            self.app.invalidate()
        elif self._redraw_at <= (now := loop.time()):
            self._redraw_at = max(now + FIRST_SEND, self._redraw_at + FRAME)
            loop.call_at(self._redraw_at, self.app.invalidate)

    def _layout(self) -> Layout:
        painter, look = self._painter, self._session.look
        prompt = BeforeInput(look.glyph(" ❯ ", " > "), painter.style("prompt"))
        line = Window(
            BufferControl(self._line, input_processors=[prompt, AfterInput(self._picked_words)]),
            height=1,
            style=lambda: "reverse" if self._held else "",
            dont_extend_width=False,
        )
        floats = [
            Float(line, left=0, right=0, bottom=1, height=1),
            Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True),
        ]
        return Layout(Picture(painter, self._draw, self._click, floats), focused_element=line)

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        reading = Condition(lambda: self._game.covered) & ~has_completions
        keys.add("enter")(lambda event: self._enter())
        keys.add("escape", eager=True)(lambda event: self._escape())
        keys.add(Keys.BracketedPaste)(self._paste)
        keys.add(Keys.Any, filter=Condition(lambda: self._held))(self._paste)
        for key in ("c-c", "c-d"):
            keys.add(key)(lambda event: self._session.leave())
        keys.add("c-z")(lambda event: event.app.suspend_to_background())
        for key, rows in {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.items():
            keys.add(key, filter=reading)(lambda event, rows=rows: self._scroll(rows))
        picking = Condition(lambda: not self._line.text and not self._game.covered)
        keys.add("left", filter=picking)(lambda event: self._step(-1))
        keys.add("right", filter=picking)(lambda event: self._step(1))
        keys.add("down", filter=picking)(lambda event: self._picker.next_pick())
        keys.add(" ", filter=picking)(lambda event: self._space())
        keys.add(BANK_KEY, filter=Condition(self._bank_key_banks))(lambda _: self._press("bank"))
        return keys

    @property
    def _picker(self) -> Picker:
        view = self._session.view
        if self._picks is None or not self._picks.suits(view):
            self._picks = Picker(view)
        return self._picks

    def _step(self, by: int) -> None:
        self._refusal = None
        view = self._session.view
        # Not while the dice are coming, or the Enter that was meant for them might press quit.
        if view.phase != "wait" or any(button.primary for button in view.buttons):
            self._picker.step(by, [*self._buttons])

    def _space(self) -> None:
        self._refusal = None
        if self._picker.dice:
            self._picker.toggle(self._picker.cursor)
        else:
            self._enter()

    def _bank_key_banks(self) -> bool:
        """Elsewhere it is only a full stop, as in chat or 1.5k."""
        if not self._line.text:
            return not self._session.real_dice or bool(self._picker.dice)
        return bool(self._picker.dice and not self._session.real_dice and self._picked())

    def _meant(self) -> str:
        """The typed line, with the picked dice put in where it names none."""
        typed, picker = self._line.text, self._picker
        if not picker.picked:
            return typed
        with suppress(FarkleError):
            command, dice = commands.find(self._session, typed.strip() or "keep")
            if command.name in ("keep", "bank") and not dice:
                return f"{command.name} {picker.spelt}"
        return typed

    def _enter_alone(self) -> None:
        """Enter on an empty line: whatever the screen is plainly waiting for."""
        view, picker = self._session.view, self._picker
        if self._game.page and (self._game.covered or not picker.picked):
            self._game.open(None)
        elif picker.picked:
            self._send(self._meant())
        elif picker.button:
            self._press(picker.button)
        elif view.phase == "throw":
            self._send("throw")
        elif len(view.picks) == 1:
            picker.next_pick()  # shown first, so that Enter held down risks nothing unseen
        elif view.picks:
            self._session.refuse("Pick some dice first: the arrows move, and Space picks.")

    def _enter(self) -> None:
        if self._line.text.strip():
            self._line.append_to_history()
            self._send(self._meant())
        else:
            self._enter_alone()

    def _send(self, line: str) -> None:
        session = self._session
        command = commands.command_in(session, line)
        moves = bool(command and command.move) and not session.real_dice
        if moves and (session.awaiting_dice or (self._moving and not self._moving.done())):
            self._held = bool(self._line.text)
            return
        self._game.open(None)
        self._line.reset()
        self._held, self._refusal = False, None
        if not session.finished.done():
            obeying = session.spawn(commands.obey(session, line))
            self._moving = obeying if moves else self._moving

    def _escape(self) -> None:
        if self._line.complete_state:
            self._line.cancel_completion()
        elif self._game.page:
            self._game.open(None)
        else:
            self._set_line("")
            self._picks = self._refusal = None

    def _paste(self, event: KeyPressEvent) -> None:
        """Typing replaces a held move, as it would a selection. Pasted line ends submit nothing."""
        if self._held:
            self._line.reset()
        text = " ".join(event.data[: commands.LONGEST_LINE + 1].splitlines())
        self._line.insert_text(printable(text.replace("\t", " ")))

    def _typed(self, _: Buffer) -> None:
        self._held, self._refusal = False, None
        if self._game.covered and (seen := self._preview()) and seen.picked:
            self._game.open(None)  # the dice that are being picked should be in sight

    def _set_line(self, text: str) -> None:
        self._line.document = Document(text)

    def _scroll(self, rows: int) -> None:
        self._game.scroll += rows

    def _preview(self) -> Preview | None:
        """Remembered, since each redraw asks several times."""
        view, line = self._session.view, self._meant()
        if not self._foreseen or self._foreseen[0] is not view or self._foreseen[1] != line:
            self._foreseen = view, line, commands.foresee(self._session, line)
        return self._foreseen[2]

    def _picked(self) -> set[int]:
        """Typed dice overrule those that were picked before."""
        if self._line.text and self._meant() == self._line.text:
            seen = self._preview()
            return self._picker.places(seen.key) if seen else set()
        return self._picker.picked

    def _picked_words(self) -> StyleAndTextTuples:
        words = picked_words(self._picker, self.app.output.get_size().columns)
        return [] if self._line.text else self._painter.fragments(words)

    def _wants_mouse(self) -> bool:
        """Not where an invite may be on show, since a captured mouse can't select it."""
        game = self._game
        if self._session.network and not game.covered:
            return self._session.room.table is not None and (not game.page or game.page.fleeting)
        return True

    def _draw(self, width: int, height: int) -> Iterator[Placed]:
        """From the bottom up: the buttons, a row for the prompt, the status, and the game."""
        session, game = self._session, self._game
        width, status = max(width, NARROWEST), self._status()
        wrapped = [status] if status.cell_len < width else self._painter.lines(status, width - 1)
        below = [Text(" ") + line for line in wrapped[:3]]
        if (share := session.coach.solving) is not None:
            below.insert(0, Text(" ") + solving(share, int(time.monotonic() / FRAME), session.look))
        if height >= ROOMY + 4:
            below.insert(0, game.divider(width))
        rows = max(0, height - len(below) - 2)
        cursor = None if self._line.text else self._picker.cursor
        above = game.draw(width, rows, self._picked(), self._tumble, cursor)[:rows]
        yield from ((0, row, line) for row, line in enumerate(above))
        if side := game.side_width(width, rows):
            yield from (
                (width - side, row, line) for row, line in enumerate(game.side(width)[:rows])
            )
        yield from ((0, row, line) for row, line in enumerate(below, rows))
        clock = session.network.seconds_left if session.network else None
        buttons, self._buttons = button_row(session.view, self._picker.button, clock, width)
        yield 0, height - 1, buttons

    def _status(self) -> Text:
        session = self._session
        if self._refusal:
            return self._refusal
        if self._held and session.awaiting_dice:
            return Text("Your move waits here. Press Enter when you see your dice.", "warning")
        picker, seen = self._picker, self._preview()
        if not self._line.text and picker.partway and not picker.pick:
            return Text("Go on picking: these score only with more dice.", "faint")
        if picker.button and not seen:
            seen = commands.foresee(session, picker.button)
        return styled(seen.line if seen else session.view.status)

    def _click(self, event: MouseEvent) -> None:
        wheel = {MouseEventType.SCROLL_UP: -3, MouseEventType.SCROLL_DOWN: 3}
        self._scroll(wheel.get(event.event_type, 0))
        if event.event_type != MouseEventType.MOUSE_DOWN or event.button != MouseButton.LEFT:
            return
        column, row = event.position
        if row == self.app.output.get_size().rows - 1:
            for word in [word for word, columns in self._buttons.items() if column in columns]:
                self._press(word)
        elif row in self._game.dice_rows and self._picker.dice:
            self._picker.picked = self._picked()
            self._set_line("")
            self._picker.toggle(die_at(column, self._game.dice_size))

    def _press(self, word: str) -> None:
        typed = self._line.text.strip()
        command = commands.command_in(self._session, typed)
        if word in ("say", "roll"):
            self._set_line(f"{word} ")
        elif word not in ("keep", "bank"):
            self._send(word)
        elif self._picked() or not typed:
            self._picker.picked = self._picked()
            self._send(f"{word} {self._picker.spelt}")
        elif word == "bank" and command and command.name == "total":
            self._enter()
        else:
            self._session.refuse("What you have typed picks no dice. Esc clears it.")

    async def _animate(self) -> None:
        """Dice tumble through the end of the pause before a throw; clocks and bars move."""
        session, drawn = self._session, None
        while True:
            await asyncio.sleep(FRAME)
            now = time.monotonic()
            frame = int(now / FRAME)
            self._tumble = frame if self._tumbling(now - self._since) else None
            if now - self._refused_at > REFUSAL_STAYS:
                self._refusal = None
            moving = (
                self._tumble,
                self._refusal,
                int(now - self._since) if session.network else 0,
                0 if session.coach.solving is None else frame,
            )
            if (moving != drawn or self._stale) and not screen_is_behind():
                drawn, self._stale = moving, False
                self.app.invalidate()

    def _tumbling(self, waited: float) -> bool:
        table, pace = self._session.room.table, self._session.pace
        if self._session.shaking or self._session.view.phase != "wait" or self._session.room.paused:
            return self._session.shaking
        if not (table and pace) or table.state.phase != "chance":
            return False
        late = waited - pause_before_throw(table, self._session.room.pace)
        return table.setup.kind != "score" and -min(LONGEST_TUMBLE, pace / 2) <= late < 1
