"""The editor on a full screen: the rows, what the chosen one means, and what the rules do."""

from collections.abc import Callable, Iterable
from functools import partial
from textwrap import wrap
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from rich.text import Text

from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from farkle.rulebook.rules import Rules
from farkle.rulebook.values import HANDS
from farkle.storage.rules_file import rules_name
from farkle.text import printable, yes_or_no
from tui.console.output import first_shown
from tui.console.painter import Painter
from tui.console.picture import Placed, from_row, full_screen
from tui.console.theme import Look
from tui.editor.draft import Draft, RuleRow, before_leaving, before_saving
from tui.editor.effects import QUICK, SLOW, compared, figure

_ABOUT = 4  # lines for the chosen row's sentences
_LONGEST_ANSWER = 60


class Editor:
    """Arrows choose and change a row, Enter types a value, and S saves the set under a name."""

    def __init__(self, look: Look, draft: Draft, name: str) -> None:
        self._look, self._draft, self._name = look, draft, name
        self._at = 0
        self._asking: str | None = None  # "value", "name", "replace" or "leave"
        self._answer = ""
        self._refusal = ""
        self._known: dict[tuple[str, Rules], str] = {}  # figures, by their label and rules
        self._working: set[tuple[str, ...]] = set()  # the labels that each worker has
        self.app: Application[str | None] = full_screen(Painter(look), self._draw, self._keys())

    @property
    def _row(self) -> RuleRow:
        rows = self._draft.rows()
        return rows[min(self._at, len(rows) - 1)]

    def _keys(self) -> KeyBindings:
        keys, browsing = KeyBindings(), Condition(lambda: self._asking is None)

        def bind(key: str, act: Callable[[], object], **how: Any) -> None:
            keys.add(key, **how)(lambda event: self._try(act))

        moves = {"up": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10, "home": -999}
        for key, rows in (moves | {"end": 999}).items():
            bind(key, partial(self._move, rows), filter=browsing)
        for key, by in {"left": -1, "right": 1, " ": 1}.items():
            bind(key, partial(self._step, by), filter=browsing)
        for key in ("backspace", "delete"):
            bind(key, self._erase)
        for key in ("c-c", "c-d"):
            keys.add(key)(lambda event: event.app.exit())
        bind("escape", self._escape, eager=True)
        bind("enter", self._enter)
        for key in (Keys.Any, Keys.BracketedPaste):
            keys.add(key)(lambda event: self._try(partial(self._letter, event.data)))
        return keys

    def _try(self, act: Callable[[], object]) -> None:
        """Whatever a key does, a refusal is shown in place of the figures."""
        try:
            act()
        except FarkleError as error:
            self._refusal = str(error)

    def _move(self, rows: int) -> None:
        self._at = min(max(self._at + rows, 0), len(self._draft.rows()) - 1)
        self._refusal = ""

    def _step(self, by: int) -> None:
        if self._row.key == HANDS:
            self._ask("value")
        else:
            self._draft, self._refusal = self._draft.stepped(self._row.key, by), ""

    def _erase(self) -> None:
        if self._asking:
            self._answer = self._answer[:-1]
        else:
            self._draft, self._refusal = self._draft.reset(self._row.key), ""

    def _ask(self, what: str | None, answer: str = "") -> None:
        self._asking, self._answer, self._refusal = what, answer, ""

    def _escape(self) -> None:
        if self._asking:
            self._ask(None)
        elif before_leaving(self._draft):
            self._ask("leave")
        else:
            self.app.exit()

    def _letter(self, typed: str) -> None:
        if not typed.isprintable():
            return
        if self._asking in ("leave", "replace"):
            self._confirm(yes=bool(yes_or_no(typed)))
        elif self._asking:
            self._answer = (self._answer + typed)[:_LONGEST_ANSWER]
        elif typed.lower() == "s":
            self._ask("name", self._name)
        elif typed.lower() == "q":
            self._escape()
        else:
            self._ask("value", typed)

    def _confirm(self, *, yes: bool) -> None:
        if not yes:
            self._ask(None)
        elif self._asking == "leave":
            self.app.exit()
        else:
            self._ask("name", self._answer)  # where a refusal leaves it
            self.app.exit(result=self._draft.save(self._answer))

    def _enter(self) -> None:
        if self._asking is None:
            self._ask("value")
        elif self._asking == "name":
            self._save(rules_name(self._answer))
        else:
            if self._asking == "value" and self._answer.strip():
                self._draft = self._draft.typed(self._row.key, self._answer)
            self._ask(None)

    def _save(self, name: str) -> None:
        if before_saving(name, self._name):
            self._ask("replace", name)
        else:
            self.app.exit(result=self._draft.save(name))

    async def _work_out(self, labels: tuple[str, ...]) -> None:
        """One figure at a time, and only the latest, so that a held arrow builds up no queue."""
        while wanted := self._not_worked_out(labels):
            self._known[wanted] = await in_background(partial(figure, *wanted))
            self.app.invalidate()
        self._working.remove(labels)

    def _not_worked_out(self, labels: Iterable[str]) -> tuple[str, Rules] | None:
        both = [] if self._draft.fault else [self._draft.rules, self._draft.start]
        wanted = ((label, rules) for rules in both for label in labels)
        return next((each for each in wanted if each not in self._known), None)

    def _start_work(self) -> None:
        """A slow figure waits for the quick ones, and never holds them up."""
        labels = tuple(QUICK if self._not_worked_out(QUICK) else SLOW)
        if labels not in self._working and self._not_worked_out(labels):
            self._working.add(labels)
            self.app.create_background_task(self._work_out(labels))

    def _draw(self, width: int, height: int) -> Iterable[Placed]:
        self._start_work()
        rule = Text(self._look.glyph("─", "-") * width, "faint")
        roomy = height >= 20
        below = [rule, *self._about(width, _ABOUT if roomy else 2), *self._figures(width)]
        below += [rule, *self._footer(width)]
        heading = Text(f" House rules{self._name and ': '}{printable(self._name)}", "banner")
        return from_row(0, [heading, *self._listing(max(height - len(below) - 1, 1)), *below])

    def _listing(self, height: int) -> list[Text]:
        rows, glyph = self._draft.rows(), self._look.glyph
        self._at = min(self._at, len(rows) - 1)
        top = first_shown(self._at, len(rows), height)
        lines = []
        for n, row in enumerate(rows[top : top + height], top):
            chosen, value = n == self._at, printable(row.value)
            if chosen:
                value = f"{glyph('◀', '<')} {value} {glyph('▶', '>')}" if value else "press Enter"
            lines.append(
                Text.assemble(
                    (f" {glyph('▶', '>') if chosen else ' '} ", "banner"),
                    (f"{row.label:<24}", "prompt" if chosen else ""),
                    (f"{value if chosen else '  ' + value:<28}", "points"),
                    ("changed" if row.changed else "", "hot"),
                )
            )
        if top and height > 2:
            lines[0] = Text(f"   {glyph('↑', '^')} {top + 1} more", "faint")
        if top + height < len(rows):
            lines[-1] = Text(f"   {glyph('↓', 'v')} {len(rows) - top - height + 1} more", "faint")
        return lines + [Text()] * (height - len(lines))

    def _about(self, width: int, height: int) -> list[Text]:
        row = self._row
        lines = _wrapped(row.meaning, width, "") + _wrapped(row.effect, width, "good")
        return (lines + [Text()] * height)[:height]

    def _figures(self, width: int) -> list[Text]:
        draft = self._draft
        if fault := self._refusal or draft.fault:
            lines = _wrapped(printable(fault), width, "warning")
        else:
            figures = compared(draft.rules, draft.start, lambda *key: self._known.get(key))
            lines = [
                Text.assemble(f" {label:<26}", (now, "points"), (f"  {was}", "faint"))
                for label, now, was in figures
            ]
        return (lines + [Text()] * 4)[:4]

    def _footer(self, width: int) -> list[Text]:
        if self._asking is None:
            arrows = self._look.glyph("↑↓ choose  ←→ change", "Arrows choose and change")
            return [Text(f" {arrows}  Enter type a value  Del reset  S save  Esc leave", "faint")]
        question = {
            "value": f"{self._row.label} (like {self._row.example}):",
            "name": "Save these rules under the name:",
            "leave": before_leaving(self._draft),
        }.get(self._asking) or before_saving(self._answer, self._name)
        answer = self._answer if self._asking in ("value", "name") else ""
        return [Text.assemble((f" {question} ", "prompt"), printable(answer), (" ", "reverse"))]


def _wrapped(words: str, width: int, style: str) -> list[Text]:
    return [Text(f" {line}", style) for line in wrap(words, width - 2)]
