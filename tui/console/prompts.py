"""Questions asked before a game: a line of text, or one choice from a list."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text

from farkle.errors import BadInput, FarkleError
from farkle.game.notation import could_be_scored, names_typed
from farkle.game.state import MOST_PLAYERS, new_game
from farkle.rulebook.rules import Rules
from farkle.text import listed, names_meant, new_name, printable, quoted
from tui.console.lines import read_line
from tui.console.output import Output, at_a_terminal, first_shown

if TYPE_CHECKING:
    from prompt_toolkit.formatted_text import StyleAndTextTuples
    from prompt_toolkit.key_binding import KeyBindings


T = TypeVar("T")

QUIT_WORDS, BACK_WORD = ("quit", "exit"), "back"  # at any question, where others are answers


class Left(Exception):
    """The player typed quit, or pressed Ctrl-C or Ctrl-D, instead of answering."""


class InputEnded(Left):
    """There is no more to read."""


class Quit(Left):
    """The player typed quit."""


class Back(Left):
    """The player pressed Esc, for the question before. At the first question, Esc leaves."""


def is_back(line: str) -> bool:
    """Does it ask for the question before? Not in a script, where it may be a name."""
    return line.strip().lower() in (BACK_WORD, "\x1b") and sys.stdin.isatty()


def _answer(line: str | None) -> str:
    if line is None:
        raise InputEnded
    if line.strip().lower() in QUIT_WORDS:
        raise Quit
    if is_back(line):
        raise Back
    return line.strip()


def ask(out: Output, question: str) -> str:
    if at_a_terminal() and not out.look.plain:
        return _prompt(out, lambda: Text(f"{question} ", "prompt"))
    out.console.print(Text(question, "prompt"), soft_wrap=True)
    try:
        return _answer(read_line())
    except KeyboardInterrupt:
        raise Left from None


def ask_until_read(out: Output, question: str, read: Callable[[str], T]) -> T:
    """What `read` makes of the answer. If it refuses one, say why and ask again."""
    while True:
        typed = ask(out, question)
        try:
            return read(typed)
        except FarkleError as refusal:
            _refuse(out, str(refusal))


def _refuse(out: Output, why: str) -> None:
    out.console.print(Text(printable(why), "warning"), soft_wrap=True)


def ask_players(out: Output, rules: Rules, last_time: Sequence[str] = ()) -> list[str]:
    """Names in playing order. An empty first answer takes last time's.

    It waits for each line. A blank sheet may not, and takes its names in tui/prompt/naming.py.
    """
    out.console.print("Who is playing? Type the names in playing order, then an empty line.")
    if last_time:
        out.console.print(Text(f"Press Enter for the same players: {listed(last_time)}.", "faint"))
    names: list[str] = []
    while len(names) < MOST_PLAYERS:
        try:
            answer = ask(out, f"Player {len(names) + 1}:")
        except Back:
            if not names:
                raise
            names.pop()
            continue
        except InputEnded:
            if names and not sys.stdin.isatty():
                raise BadInput("No game began: the names must end with an empty line.") from None
            raise
        if not answer and (names or last_time):
            return names or list(last_time)
        names = _with_names(out, rules, names, answer)
    return names


def _with_names(out: Output, rules: Rules, names: list[str], answer: str) -> list[str]:
    """The names so far and those just typed; or, with a warning, only those so far."""
    try:
        return more_names(rules, names, answer)
    except BadInput as error:
        if could_be_scored(rules, answer) and not sys.stdin.isatty():
            raise  # the rest of the script would be taken for names
        _refuse(out, str(error))
        return names


def more_names(rules: Rules, names: Sequence[str], answer: str) -> list[str]:
    """The names so far and those just typed. Raises BadInput."""
    advice = "End the names with an empty line first; or, if it is a name, give it with --player."
    typed = names_typed(rules, answer, advice, script=not sys.stdin.isatty())
    given = [*names, *map(new_name, typed)]
    return [player.name for player in new_game(rules, given).players]


def choose(out: Output, question: str, options: Sequence[tuple[str, str]], usual: int = 0) -> int:
    """Which of some (name, description) options is wanted: by arrow keys, number or name."""
    names = [name.lower() for name, _ in options]
    wide, digits = max(map(len, names)), len(str(len(names)))
    rows = [
        (f"{n:>{digits}}. {name:<{wide}}", f"  {about}")
        for n, (name, about) in enumerate(options, 1)
    ]
    if out.look.plain:
        out.console.print("\n".join(name + about for name, about in rows), soft_wrap=True)
    while True:
        answer = ask(out, question) if out.look.plain else _point_at(out, question, rows, usual)
        if not answer and sys.stdin.isatty():
            return usual
        if len(found := names_meant(answer, names, len(names))) == 1:
            return found[0]
        _refuse(out, f'{quoted(answer)} is not on the list. Type 1 to {len(names)}, or "quit".')


def _point_at(out: Output, question: str, rows: Sequence[tuple[str, str]], at: int) -> str:
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    def listing() -> Text:
        room = max(out.console.height - 3, 1)
        first = first_shown(at, len(rows), room)
        text = Text()
        for n, (name, about) in list(enumerate(rows))[first : first + room]:
            row = Text.assemble(
                (f" {out.look.glyph('▶', '>') if n == at else ' '} ", "banner"),
                (name, "prompt" if n == at else ""),
                (about, "faint"),
            )
            row.truncate(out.console.width - 1, overflow=out.look.overflow)
            text.append(row).append("\n")
        return text.append(f"\n {question} ", "prompt")

    keys = KeyBindings()

    @keys.add("up")
    @keys.add("down")
    def move(event: KeyPressEvent) -> None:
        nonlocal at
        at = (at + (1 if event.key_sequence[0].key == "down" else -1)) % len(rows)

    return _prompt(out, listing, keys) or str(at + 1)


def _prompt(out: Output, draw: Callable[[], Text], keys: "KeyBindings | None" = None) -> str:
    """A line from the keyboard. A list, which has keys of its own, is rubbed out afterwards."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings

    from tui.console.painter import Painter, hurry_escape

    painter, bindings = Painter(out.look), keys or KeyBindings()
    bindings.add("escape", eager=True)(lambda event: event.app.exit(exception=Back()))

    def drawn() -> "StyleAndTextTuples":
        return painter.fragments(draw())

    session = PromptSession[str](drawn, key_bindings=bindings, erase_when_done=keys is not None)
    hurry_escape(session.app)
    try:
        return _answer(session.prompt())
    except (EOFError, KeyboardInterrupt):
        raise Left from None
