"""What the keys do on the full screen: the typed line, the picked dice, and Enter."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from rich.text import Text

from farkle.errors import FarkleError
from farkle.game.actions import Decision
from farkle.text import printable
from farkle.words.preview import Preview, refused_picks
from farkle.words.view import View
from tui.console.theme import styled
from tui.prompt import commands, companion, naming
from tui.screens.layout import GameLayout
from tui.screens.picking import Picker
from tui.session.narration import BANK_KEY
from tui.session.session import Session


class Prompt(Completer):
    """Turns keys and clicks into lines for the session, and says what the line would do."""

    def __init__(self, session: Session, game: GameLayout) -> None:
        self._session, self._game = session, game
        self.line = Buffer(multiline=False, completer=self, on_text_changed=self._typed)
        self.held = False  # a move was entered too early, and waits in the prompt
        self.refusal: Text | None = None
        self.buttons: dict[str, range] = {}  # as last drawn, with their columns
        self._moving: asyncio.Task[None] | None = None  # a move on its way to the table
        self._foreseen: tuple[View, str, Preview | None] | None = None
        self._picks: Picker | None = None

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        for line, note in commands.completions(self._session, typed):
            yield Completion(line, -len(typed), display_meta=note)

    def keys(self) -> KeyBindings:
        keys = KeyBindings()
        reading = Condition(lambda: self._game.covered) & ~has_completions
        keys.add("enter")(self._enter_key)
        keys.add("?", filter=Condition(lambda: not self.line.text))(lambda event: self._explain())
        keys.add("escape", eager=True)(lambda event: self._escape())
        keys.add(Keys.BracketedPaste)(self._paste)
        keys.add(Keys.Any, filter=Condition(lambda: self.held))(self._paste)
        for key in ("c-c", "c-d"):
            keys.add(key)(lambda event: self._session.quit())
        keys.add("c-z")(lambda event: event.app.suspend_to_background())
        for key, rows in {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.items():
            keys.add(key, filter=reading)(lambda event, rows=rows: self._game.scroll_by(rows))
        picking = Condition(lambda: not self.line.text and not self._game.covered)
        keys.add("left", filter=picking)(lambda event: self._step(-1))
        keys.add("right", filter=picking)(lambda event: self._step(1))
        keys.add("down", filter=picking)(lambda event: self.picker.next_pick(self._advised))
        keys.add(" ", filter=picking)(lambda event: self._space())
        keys.add(BANK_KEY, filter=Condition(self._bank_key_banks))(lambda _: self.press("bank"))
        return keys

    @property
    def picker(self) -> Picker:
        view = self._session.view
        if self._picks is None or not self._picks.suits(view):
            self._picks = Picker(view)
        return self._picks

    @property
    def _advised(self) -> list[Decision]:
        """The moves of the hint for the dice that are showing, if there has been one."""
        table = self._session.room.table
        return self._session.coach.shown(table.state) if table else []

    def _step(self, by: int) -> None:
        self.refusal = None
        view = self._session.view
        # Not while the dice are coming, or the Enter that was meant for them might press quit.
        if view.phase != "wait" or any(button.primary for button in view.buttons):
            self.picker.step(by, [*self.buttons])

    def _space(self) -> None:
        self.refusal = None
        if self.picker.dice:
            self.picker.toggle(self.picker.cursor)
        else:
            self._enter()

    def _bank_key_banks(self) -> bool:
        """Does `.` bank just now? Otherwise it is a full stop, as in chat or 1.5k."""
        if not self.line.text:
            return not self._session.real_dice or bool(self.picker.dice)
        return bool(self.picker.dice and not self._session.real_dice and self.picked())

    def _meant(self) -> str:
        """The typed line, with the picked dice put in where it names none."""
        typed, picker = self.line.text, self.picker
        if not picker.picked:
            return typed
        with suppress(FarkleError):
            command, dice = commands.find(self._session, typed.strip() or picker.verb)
            if command.name in ("keep", "bank") and not dice:
                return f"{command.name} {picker.spelt}"
        return typed

    def _enter_alone(self) -> None:
        """Enter on an empty line: whatever the screen is plainly waiting for."""
        view, picker = self._session.view, self.picker
        page, chose = self._game.page, picker.picked or picker.button
        if companion.reads(self._session, "") and not chose and (not page or page.advises):
            self._send("")
        elif page and (self._game.covered or not picker.picked):
            self._game.open(None)
        elif picker.picked:
            self._send(self._meant())
        elif picker.button:
            self.press(picker.button)
        elif commands.command_in(self._session, "") or naming.is_answer(self._session, ""):
            self._send("")
        elif len(view.picks) == 1:
            picker.next_pick()  # shown first, so that Enter held down risks nothing unseen
        elif view.picks:
            self._session.refuse("Pick some dice first: the arrows move, and Space picks.")

    def _explain(self) -> None:
        """`?` on an empty line: the choices if there are any, and otherwise the help."""
        table = self._session.room.table
        self._send("?" if table and table.state.phase == "choice" else "help")

    def _enter_key(self, event: KeyPressEvent) -> None:
        """Someone who types `?` and then Enter, as for any other word, keeps the answer."""
        if self.line.text or [press.key for press in event.previous_key_sequence] != ["?"]:
            self._enter()

    def _enter(self) -> None:
        if self.line.text.strip():
            self.line.append_to_history()
            self._send(self._meant())
        else:
            self._enter_alone()

    def _send(self, line: str) -> None:
        session = self._session
        command = commands.command_in(session, line)
        moves = bool(command and command.move) and not session.real_dice
        if moves and (session.awaiting_dice or (self._moving and not self._moving.done())):
            self.held = bool(self.line.text)
            return
        self._game.open(None)
        self.line.reset()
        self.held, self.refusal = False, None
        if not session.finished.done():
            obeying = session.spawn(commands.obey(session, line))
            self._moving = obeying if moves else self._moving

    def _escape(self) -> None:
        if self.line.complete_state:
            self.line.cancel_completion()
        elif self._game.page:
            self._game.open(None)
        else:
            self._set_line("")
            self._picks = self.refusal = None

    def _paste(self, event: KeyPressEvent) -> None:
        """Typing replaces a held move, as it would a selection. Pasted line ends submit nothing."""
        if self.held:
            self.line.reset()
        text = " ".join(event.data[: commands.LONGEST_LINE + 1].splitlines())
        self.line.insert_text(printable(text.replace("\t", " ")))

    def _typed(self, _: Buffer) -> None:
        self.held, self.refusal = False, None
        if self._game.covered and (seen := self._preview()) and seen.picked:
            self._game.open(None)  # the dice that are being picked should be in sight

    def _set_line(self, text: str) -> None:
        self.line.document = Document(text)

    def _preview(self) -> Preview | None:
        """Remembered, since each redraw asks several times."""
        view, line = self._session.view, self._meant()
        if not self._foreseen or self._foreseen[0] is not view or self._foreseen[1] != line:
            self._foreseen = view, line, commands.foresee(self._session, line)
        return self._foreseen[2]

    def picked(self) -> set[int]:
        """Typed dice overrule those that were picked before."""
        if self.line.text and self._meant() == self.line.text:
            seen = self._preview()
            return self.picker.places(seen.key) if seen else set()
        return self.picker.picked

    def status(self) -> Text:
        session = self._session
        if self.refusal:
            return self.refusal
        if self.held and session.awaiting_dice:
            return Text("Your move waits here. Press Enter when you see your dice.", "warning")
        picker, seen = self.picker, self._preview()
        picked = seen.key if seen and not (self.line.text or picker.pick) else ""
        if picked and (why := refused_picks(session.table.state).get(picked)):
            return styled(why)
        if picker.button and not seen:
            seen = commands.foresee(session, picker.button)
        if not (seen or self.line.text) and session.companion and (advised := self._advised):
            return Text(companion.how_to_follow(session.table.state, advised[0]), "prompt")
        return styled(seen.line if seen else session.view.status)

    def press(self, word: str) -> None:
        typed = self.line.text.strip()
        command = commands.command_in(self._session, typed)
        if word in ("say", "roll"):
            self._set_line(f"{word} ")
        elif word not in ("keep", "bank"):
            self._send(word)
        elif self.picked() or not typed:
            self.picker.picked = self.picked()
            self._send(f"{word} {self.picker.spelt}")
        elif word == "bank" and command and command.name == "total":
            self._enter()
        else:
            self._session.refuse("What you have typed picks no dice. Esc clears it.")

    def click_die(self, at: int) -> None:
        if self.picker.dice:
            self.picker.picked = self.picked()
            self._set_line("")
            self.picker.toggle(at)
