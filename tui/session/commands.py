"""Everything that can be typed in a game. Help, completion and dispatch share this one table."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from rich.console import Group, RenderableType
from rich.text import Text

from ai.players.registry import BOT_NAMES
from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Action, Entry
from farkle.game.notation import parse, spell_dice
from farkle.game.state import State
from farkle.rulebook.scoring import keeps
from farkle.text import nearest, quoted
from farkle.words.line import line as worded
from farkle.words.preview import Preview, preview
from net.room import NetworkRoom
from tui.console.output import grid
from tui.session import pages
from tui.session.moves import bank_from, keep_from
from tui.session.session import Page, Session

LONGEST_LINE = 1000

Place = Literal["anywhere", "computer dice", "real dice", "network", "host"]
Run = Callable[[Session, str], Awaitable[None] | None]


@dataclass(frozen=True, slots=True)
class Command:
    usage: str  # its first word is the command's name
    does: str
    run: Run | None = None
    move: Callable[[State, str], Entry] | None = None  # instead of `run`, for a move on turn
    place: Place = "anywhere"
    aliases: tuple[str, ...] = ()
    offers: Callable[[Session], Iterable[tuple[str, str]]] = lambda session: ()

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def _network(session: Session) -> NetworkRoom:
    assert session.network  # `place` has seen to it
    return session.network


def _page(make: Callable[[Session], Page]) -> Run:
    return lambda session, _: session.screen.show(make(session))


def _correction(word: str) -> Run:
    return lambda session, rest: session.play(parse(f"{word} {rest}"))


def _entry(word: str) -> Callable[[State, str], Entry]:
    return lambda state, rest: parse(f"{word} {rest}")


def _allow_hints(session: Session) -> None:
    if not session.room.hints:
        raise IllegalAction("Hints are off at this table. A host allows them with --hints.")


async def _hint(session: Session, _: str) -> None:
    _allow_hints(session)
    state = pages.deciding(session)
    advice = await session.coach.advice(state)
    if session.table.state is state:
        session.screen.show(pages.hint(session, advice))


def _chances(session: Session, _: str) -> None:
    _allow_hints(session)
    if len(session.table.state.players) == 1:
        raise IllegalAction("Win chances need a rival.")
    session.coach.live = not session.coach.live
    session.say(f"Win chances are {'on' if session.coach.live else 'off'}.")
    session.changed()


async def _review(session: Session, _: str) -> None:
    if not session.table.state.over and not session.room.hints:
        raise IllegalAction("The review is for after the game.")
    session.screen.show(pages.review(session, await session.coach.review(session.table)))


def _help(session: Session) -> Page:
    def draw(width: int) -> RenderableType:
        table = grid(session.look, "Type", "To")
        table.show_header, table.box = False, None
        for command in available(session):
            table.add_row(Text(command.usage, "prompt"), command.does)
        return Group(table, Text("Short forms: k 155, b 111. Tab completes; Up recalls.", "faint"))

    return Page("Help", draw)


def _keeps(session: Session) -> Iterable[tuple[str, str]]:
    state = session.table.state
    options = keeps(state.rules, state.showing)
    return [(spell_dice(dice), f"{paid.points:,}") for dice, paid in options.items()]


def _others(session: Session) -> Iterable[tuple[str, str]]:
    return [(m.name, m.presence) for m in _network(session).lobby.members if not m.host]


# fmt: off
COMMANDS = (
    Command("total POINTS", "enter a whole turn; the number alone will do, like 450",
            move=_entry("total"), place="real dice"),
    Command("farkle", "enter a lost turn", move=_entry("farkle"), place="real dice",
            aliases=("f",)),
    Command("roll 1 2 3 3 4 6", "enter the dice thrown", move=_entry("roll"), place="real dice",
            aliases=("r",)),
    Command("keep 1 5", "score those dice and throw the rest (keep all: the most)",
            move=keep_from, aliases=("k",), offers=_keeps),
    Command("bank [1 5]", "score those dice (or the most) and end your turn",
            move=bank_from, aliases=("b",), offers=_keeps),
    Command("undo", "take back the last entry", _correction("undo"), place="real dice"),
    Command("redo", "put it back", _correction("redo"), place="real dice"),
    Command("edit TURN TOTAL", "correct an old turn, by its # on the sheet", _correction("edit"),
            place="real dice"),
    Command("add NAME", "seat a latecomer", move=_entry("add"), place="real dice"),
    Command("?", "list every keep, with its points and risk", _page(pages.choices)),
    Command("hint", "see the best moves, and why", _hint),
    Command("chances", "switch the live win chances on or off", _chances),
    Command("odds", "see the farkle risk for each number of dice", _page(pages.odds)),
    Command("rules", "see what scores", _page(pages.rules)),
    Command("scores", "see the score sheet", _page(pages.scores), aliases=("score", "sheet")),
    Command("dice", "hear the throw and the stake again", _page(pages.dice)),
    Command("log", "read back through the game", _page(pages.log)),
    Command("auto", "let a bot play for you, or take over again",
            lambda session, _: session.set_auto(not session.auto), place="computer dice"),
    Command("say TEXT", "chat", lambda session, text: _network(session).say(text),
            place="network"),
    Command("who", "see who is here, and how to join", _page(pages.who), place="network"),
    Command("start", "begin the game", lambda session, _: _network(session).start(),
            place="host"),
    Command("bot [BOT]", "seat a bot",
            lambda session, bot: _network(session).add_bot(bot or session.usual_bot),
            place="host", offers=lambda session: [(name, "") for name in BOT_NAMES]),
    Command("skip NAME", "have a bot finish that player's turn",
            lambda session, name: _network(session).skip(name), place="host", offers=_others),
    Command("kick NAME", "send someone away",
            lambda session, name: _network(session).kick(name), place="host", offers=_others),
    Command("again", "play a rematch, with the next player first",
            lambda session, _: session.room.again(), aliases=("rematch",)),
    Command("review", "see what was luck and what was skill", _review),
    Command("help", "see this list", _page(_help), aliases=("h",)),
    Command("quit", "save and leave (or exit, Ctrl-C, Ctrl-D)",
            lambda session, _: session.leave(), aliases=("exit", "q")),
)
# fmt: on
_BY_WORD = {word: command for command in COMMANDS for word in (command.name, *command.aliases)}

_WRONG_PLACE = {
    "computer dice": "A bot can't throw real dice for you.",
    "real dice": "{} is for keeping score with real dice (farkle score). Here, type keep or bank.",
    "network": "{} is for a network table.",
    "host": "{} is for the host of a network table.",
}


def _here(session: Session, place: Place) -> bool:
    network = session.network
    return {
        "anywhere": True,
        "computer dice": not session.real_dice,
        "real dice": session.real_dice,
        "network": network is not None,
        "host": network is not None and network.hosting,
    }[place]


def available(session: Session) -> list[Command]:
    return [command for command in COMMANDS if _here(session, command.place)]


def find(session: Session, line: str) -> tuple[Command, str]:
    """The command that a line asks for, and the rest of the line. Raises FarkleError."""
    line = line.strip()
    if len(line) > LONGEST_LINE:
        raise BadInput(f"That line is longer than {LONGEST_LINE:,} characters.")
    if not line:
        raise BadInput(session.view.status.plain)
    if re.match(r"[+-]?\d", line):
        if session.real_dice:
            return _BY_WORD["roll" if re.fullmatch(r"\d([ ,]+\d)+", line) else "total"], line
        raise BadInput(f"Put keep or bank before the dice, like {quoted('keep ' + line)}.")
    word = re.split(r"(?<=.)(?=[\s\d,])", line, maxsplit=1)[0]
    command, rest = _BY_WORD.get(word.lower()), line[len(word) :].strip()
    if command is None:
        guess = nearest(word.lower(), [each.name for each in available(session)])
        advice = f"Did you mean {guess}?" if guess else "Type help to see what you can do."
        raise BadInput(f"There is no command {quoted(word)}. {advice}")
    if not _here(session, command.place):
        if command.name in ("undo", "redo", "edit"):
            raise IllegalAction(f"There is no {command.name} with the computer's dice.")
        raise IllegalAction(_WRONG_PLACE[command.place].format(command.name))
    if rest and " " not in command.usage and command.name != "help":
        raise BadInput(f"Type {command.name} by itself.")
    if command.name == "bank" and session.real_dice and _is_total(session.table.state, rest):
        return _BY_WORD["total"], rest
    return command, rest


def _is_total(state: State, typed: str) -> bool:
    """After `bank`, digits are dice only if they could be."""
    faces = r"[1-6\s,]+" if state.showing else r"\d([\s,]+\d)*"
    return typed[:1].isdigit() and not re.fullmatch(faces, typed)


def command_in(session: Session, line: str) -> Command | None:
    try:
        return find(session, line)[0]
    except FarkleError:
        return None


async def obey(session: Session, line: str) -> None:
    """Do what a line says, or say why not and change nothing."""
    try:
        command, rest = find(session, line)
        if command.move:
            await session.play(command.move(session.state_to_move(), rest))
        elif command.run and (pending := command.run(session, rest)):
            await pending
    except FarkleError as refusal:
        session.refuse(str(refusal))
        session.changed()


def foresee(session: Session, line: str) -> Preview | None:
    """What a line would do, as it is being typed."""
    if not (command := command_in(session, line)):
        return None
    if not command.move:
        return Preview(worded(f"{command.usage}: {command.does}", "faint"))
    try:
        state = session.state_to_move()
        action = command.move(state, find(session, line)[1])
    except FarkleError as error:
        return Preview(worded(str(error), "faint"))
    return preview(state, action) if isinstance(action, Action) else None


def completions(session: Session, line: str) -> list[tuple[str, str]]:
    """Whole lines that begin like this one, each with a few words about it."""
    options = [(command.name, command.does) for command in available(session)]
    word, space, _ = line.lstrip().partition(" ")
    if space:
        try:
            options = [
                (f"{word} {rest}", note) for rest, note in find(session, word)[0].offers(session)
            ]
        except FarkleError:
            return []
    return [option for option in options if option[0].lower().startswith(line.lstrip().lower())]
