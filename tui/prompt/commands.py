"""Works out what a typed line asks for, and does it, foresees it or completes it."""

import re
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import lru_cache, partial

from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Action, Entry
from farkle.game.state import State
from farkle.text import did_you_mean, quoted
from farkle.words.entries import split_line, split_sheet_line
from farkle.words.line import line as worded
from farkle.words.preview import Preview, preview
from tui.prompt import companion, naming, requests
from tui.prompt.command_table import VERBS, Verb, available, places
from tui.session.session import Session

LONGEST_LINE = 1000
_CLOSE = 0.75  # how like a command a slip must be to earn a guess

_MEANS_NOW = {  # whole lines, by the view's phase
    "throw": {"": "throw"},
    "lobby": {"go": "start"},
    "over": {"play": "again", "play again": "again", "new game": "again", "another": "again"},
    "enter": {"undo last": "undo", "go back": "undo"},
}
_NEEDS_MORE = {
    "total": 'what the turn scored, like "450"',
    "add": 'who is joining, like "add Di"',
    "delete": 'which turn, by its number (#) on the sheet, like "delete 3"',
    "target": 'the new target, like "target 10000"',
}


@lru_cache(maxsize=64)
def _called(word: str) -> list[Verb]:
    return [each for each in VERBS if word.lower() in (each.name, *each.aliases)]


def find(session: Session, line: str) -> tuple[Verb, str]:
    """The command that a line asks for, and the rest of the line. Raises FarkleError."""
    line = line.strip()
    if len(line) > LONGEST_LINE:
        raise BadInput(f"That line is longer than {LONGEST_LINE:,} characters.")
    if meant := _MEANS_NOW.get(session.view.phase, {}).get(" ".join(line.lower().split())):
        word, rest = meant, ""
    elif not line:
        raise BadInput(session.view.status.plain)
    elif session.real_dice:
        word, rest = split_sheet_line(session.table.state, line, _called)
    else:
        word, rest = split_line(line, on_offer=session.view.phase == "offer")
    if session.view.phase == "throw" and word == "keep" and not rest:
        word = "throw"
    if not (named := _called(word)):
        raise BadInput(_unknown(session, word, rest))
    here = places(session)
    command = next((each for each in named if here[each.place]), None)
    if command is None:
        hosts = [each for each in named if each.place == "host" and session.network]
        wrong = (hosts or named)[0]
        if wrong.place == "guest" and session.room.status.on_a_server:
            return wrong, rest  # the room says why not
        if wrong.place == "ladder" and not session.room.status.mode:
            raise BadInput(session.view.status.plain)
        raise IllegalAction(wrong.not_here)
    if rest and " " not in command.usage and command.name not in ("help", "skip", "rules"):
        raise BadInput(f'Type "{command.name}" by itself.')
    if not rest and command.place == "real dice" and command.name in _NEEDS_MORE:
        raise BadInput(f"Say {_NEEDS_MORE[command.name]}.")
    return command, rest


def _unknown(session: Session, word: str, rest: str) -> str:
    words = {each.name: f'"{each.name}"' for each in available(session)}
    if word.lower() == "save":
        advice = 'Each move is saved as it is made: type "quit", and later run "farkle resume".'
    elif near := did_you_mean(word.lower(), words, _CLOSE):
        advice = near
    elif session.room.table and session.table.state.which and re.fullmatch("(?i)[a-fj]+", word):
        advice = 'Put "keep" or "bank" before the letters.'
    elif session.network:
        advice = 'To chat, put "say" before it. Type "help" for more.'
    elif session.real_dice and rest[:1].isdigit():
        advice = (
            "No player has that name, either. The next to play is "
            f"{session.table.state.player.name}."
        )
    elif session.real_dice:
        advice = 'Type a number, like 450, or "help" to see what you can do.'
    else:
        advice = 'Type "help" to see what you can do.'
    return f"There is no command {quoted(word)}. {advice}"


def command_in(session: Session, line: str) -> Verb | None:
    if naming.is_answer(session, line):
        return None
    try:
        return find(session, line)[0]
    except FarkleError:
        return None


def _entry_for(session: Session, command: Verb, rest: str) -> tuple[State, Entry]:
    assert command.move
    state = session.table.state if command.when == "always" else session.state_to_move()
    return state, command.move(state, rest)


async def _enter(session: Session, line: str) -> Callable[[], Awaitable[None] | None] | None:
    """Make the line's move; or if it is some other command, return that to be run."""
    if companion.reads(session, line):
        await companion.obey(session, line)
        return None
    command, rest = find(session, line)
    if command.move:
        await session.play(_entry_for(session, command, rest)[1])
    return partial(command.run, session, rest) if command.run else None


async def obey(session: Session, line: str) -> None:
    """Do what a line says, or say why not and change nothing."""
    try:
        if naming.is_answer(session, line):
            naming.answer(session, line)
            return
        # Totals are typed ahead of one another, and each must wait for the one before it.
        async with session.entering if session.real_dice else nullcontext():
            before = session.room.table and session.table.state
            run = await _enter(session, line)
        if run and (pending := run()):
            await pending
        elif not run and session.coach.hints_unasked(session.room):
            # Given here, and not at each entry as to phones, so that a script's next line waits.
            asked = not line.strip()
            if asked or session.table.state is not before:
                await requests.hint(session)
    except FarkleError as refusal:
        session.refuse(str(refusal))


def foresee(session: Session, line: str) -> Preview | None:
    """What a line would do, as it is being typed."""
    if not line.strip():
        return None
    if companion.reads(session, line):
        return companion.foresee(session, line)
    if not (command := command_in(session, line)):
        return None
    usage = Preview(worded(f"{command.usage}: {command.does}", "faint"))
    if not command.move:
        return usage
    try:
        state, entry = _entry_for(session, command, find(session, line)[1])
    except FarkleError as error:
        return Preview(worded(str(error), "faint"))
    entry = session.coach.lettered(state, entry)  # as `Session.play` will
    return preview(state, entry) if isinstance(entry, Action) else usage


def completions(session: Session, line: str) -> list[tuple[str, str]]:
    """Whole lines that begin like this one, each with a few words about it."""
    options = [(command.name, command.does) for command in available(session)]
    word, space, _ = line.lstrip().partition(" ")
    if space:
        try:
            offers = find(session, word)[0].offers(session)
        except FarkleError:
            return []
        options = [(f"{word} {rest}", note) for rest, note in offers]
    return [option for option in options if option[0].lower().startswith(line.lstrip().lower())]
