"""Questions asked before a game: a line of text, or one choice from a list."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from farkle.errors import BadInput
from farkle.game.state import MOST_PLAYERS, new_game
from farkle.rulebook.rules import Rules
from farkle.storage.files import decode
from farkle.text import quoted
from tui.console.output import Output

if TYPE_CHECKING:
    from prompt_toolkit.formatted_text import StyleAndTextTuples

_LINE_BYTES = 8192


class Left(Exception):
    """The player typed quit, or pressed Ctrl-C or Ctrl-D, instead of answering."""


def read_line() -> str | None:
    """One line of input, or None at its end.

    It is unbuffered: a thread blocked on a buffered stdin would crash Python as it exits.
    """
    try:
        raw = sys.stdin.buffer.raw  # type: ignore[union-attr]
        line = rest = raw.readline(_LINE_BYTES)
        while len(rest) == _LINE_BYTES and not rest.endswith(b"\n"):
            rest = raw.readline(_LINE_BYTES)
    except (OSError, ValueError, AttributeError):  # closed, or never there
        return None
    return decode(line.rstrip(b"\r\n") + b"\n").removesuffix("\n") if line else None


def _answer(line: str | None) -> str:
    if line is None or line.strip().lower() in ("quit", "exit"):
        raise Left
    return line.strip()


def ask(out: Output, question: str) -> str:
    ending = " " if sys.stdin.isatty() and not out.look.plain else "\n"
    out.console.print(Text(question, "prompt"), end=ending, soft_wrap=True)
    try:
        return _answer(read_line())
    except KeyboardInterrupt:
        raise Left from None


def ask_players(out: Output, rules: Rules) -> list[str]:
    out.console.print("Who is playing? Type the names in playing order, then an empty line.")
    names: list[str] = []
    while len(names) < MOST_PLAYERS:
        answer = ask(out, f"Player {len(names) + 1}:")
        if not answer and names:
            break
        try:
            given = [*names, *filter(str.strip, answer.split(","))]
            names = [player.name for player in new_game(rules, given).players]
        except BadInput as error:
            out.console.print(Text(str(error), "warning"))
    return names


def choose(out: Output, question: str, options: Sequence[tuple[str, str]]) -> int:
    """Which of some (name, description) options is wanted: by arrow keys, number or name."""
    names = [name.lower() for name, _ in options]
    wide = max(map(len, names))
    rows = [(f"{n}. {name:<{wide}}", f"  {about}") for n, (name, about) in enumerate(options, 1)]
    if out.look.plain:
        out.console.print("\n".join(name + about for name, about in rows), soft_wrap=True)
    while True:
        answer = ask(out, question) if out.look.plain else _point_at(out, question, rows)
        for n, name in enumerate(names):
            if answer.lower() in (str(n + 1), name):
                return n
        out.warn(f"{quoted(answer)} is not on the list. Type 1 to {len(names)}, or quit.")


def _point_at(out: Output, question: str, rows: Sequence[tuple[str, str]]) -> str:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    from tui.console.canvas import Painter

    painter, at = Painter(out.look), 0

    def listing() -> "StyleAndTextTuples":
        text = Text()
        for n, (name, about) in enumerate(rows):
            text.append(f" {out.look.glyph('▶', '>') if n == at else ' '} ", "banner")
            text.append(name, "prompt" if n == at else "").append(about + "\n", "faint")
        return painter.fragments(text.append(f"\n {question} ", "prompt"))

    keys = KeyBindings()

    @keys.add("up")
    @keys.add("down")
    def move(event: KeyPressEvent) -> None:
        nonlocal at
        at = (at + (1 if event.key_sequence[0].key == "down" else -1)) % len(rows)

    try:
        typed = PromptSession[str](listing, key_bindings=keys, erase_when_done=True).prompt()
    except (EOFError, KeyboardInterrupt):
        raise Left from None
    return _answer(typed) or str(at + 1)
