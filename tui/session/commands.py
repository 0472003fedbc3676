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
from tui.session.session import Keyboard, Page

LONGEST_LINE = 1000

Place = Literal["anywhere", "computer dice", "real dice", "network", "host"]
Run = Callable[[Keyboard, str], Awaitable[None] | None]


@dataclass(frozen=True, slots=True)
class Command:
    usage: str  # its first word is the command's name
    does: str
    run: Run | None = None
    move: Callable[[State, str], Entry] | None = None  # instead of `run`, for a move on turn
    place: Place = "anywhere"
    aliases: tuple[str, ...] = ()
    offers: Callable[[Keyboard], Iterable[tuple[str, str]]] = lambda keyboard: ()

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def _network(keyboard: Keyboard) -> NetworkRoom:
    assert keyboard.network  # `place` has seen to it
    return keyboard.network


def _page(make: Callable[[Keyboard], Page]) -> Run:
    return lambda keyboard, _: keyboard.screen.show(make(keyboard))


def _correction(word: str) -> Run:
    return lambda keyboard, rest: keyboard.play(parse(f"{word} {rest}"))


def _entry(word: str) -> Callable[[State, str], Entry]:
    return lambda state, rest: parse(f"{word} {rest}")


def _allow_hints(keyboard: Keyboard) -> None:
    if not keyboard.room.hints:
        raise IllegalAction("Hints are off at this table. A host allows them with --hints.")


async def _hint(keyboard: Keyboard, _: str) -> None:
    _allow_hints(keyboard)
    state = pages.deciding(keyboard)
    advice = await keyboard.coach.advice(state)
    if keyboard.table.state is state:
        keyboard.screen.show(pages.hint(keyboard, advice))


def _chances(keyboard: Keyboard, _: str) -> None:
    _allow_hints(keyboard)
    if len(keyboard.table.state.players) == 1:
        raise IllegalAction("Win chances need a rival.")
    keyboard.coach.live = not keyboard.coach.live
    keyboard.say(f"Win chances are {'on' if keyboard.coach.live else 'off'}.")
    keyboard.changed()


async def _review(keyboard: Keyboard, _: str) -> None:
    if not keyboard.table.state.over and not keyboard.room.hints:
        raise IllegalAction("The review is for after the game.")
    keyboard.screen.show(pages.review(keyboard, await keyboard.coach.review(keyboard.table)))


def _help(keyboard: Keyboard) -> Page:
    def draw(width: int) -> RenderableType:
        table = grid(keyboard.look, "Type", "To")
        table.show_header, table.box = False, None
        for command in available(keyboard):
            table.add_row(Text(command.usage, "prompt"), command.does)
        return Group(table, Text("Short forms: k 155, b 111. Tab completes; Up recalls.", "faint"))

    return Page("Help", draw)


def _keeps(keyboard: Keyboard) -> Iterable[tuple[str, str]]:
    state = keyboard.table.state
    options = keeps(state.rules, state.showing)
    return [(spell_dice(dice), f"{paid.points:,}") for dice, paid in options.items()]


def _others(keyboard: Keyboard) -> Iterable[tuple[str, str]]:
    return [(m.name, m.presence) for m in _network(keyboard).lobby.members if not m.host]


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
            lambda keyboard, _: keyboard.set_auto(not keyboard.auto), place="computer dice"),
    Command("say TEXT", "chat", lambda keyboard, text: _network(keyboard).say(text),
            place="network"),
    Command("who", "see who is here, and how to join", _page(pages.who), place="network"),
    Command("start", "begin the game", lambda keyboard, _: _network(keyboard).start(),
            place="host"),
    Command("bot [BOT]", "seat a bot",
            lambda keyboard, bot: _network(keyboard).add_bot(bot or keyboard.usual_bot),
            place="host", offers=lambda keyboard: [(name, "") for name in BOT_NAMES]),
    Command("skip NAME", "have a bot finish that player's turn",
            lambda keyboard, name: _network(keyboard).skip(name), place="host", offers=_others),
    Command("kick NAME", "send someone away",
            lambda keyboard, name: _network(keyboard).kick(name), place="host", offers=_others),
    Command("again", "play a rematch, with the next player first",
            lambda keyboard, _: keyboard.room.again(), aliases=("rematch",)),
    Command("review", "see what was luck and what was skill", _review),
    Command("help", "see this list", _page(_help), aliases=("h",)),
    Command("quit", "save and leave (or exit, Ctrl-C, Ctrl-D)",
            lambda keyboard, _: keyboard.leave(), aliases=("exit", "q")),
)
# fmt: on
_BY_WORD = {word: command for command in COMMANDS for word in (command.name, *command.aliases)}

_WRONG_PLACE = {
    "computer dice": "A bot can't throw real dice for you.",
    "real dice": "{} is for keeping score with real dice (farkle score). Here, type keep or bank.",
    "network": "{} is for a network table.",
    "host": "{} is for the host of a network table.",
}


def _here(keyboard: Keyboard, place: Place) -> bool:
    network = keyboard.network
    return {
        "anywhere": True,
        "computer dice": not keyboard.real_dice,
        "real dice": keyboard.real_dice,
        "network": network is not None,
        "host": network is not None and network.hosting,
    }[place]


def available(keyboard: Keyboard) -> list[Command]:
    return [command for command in COMMANDS if _here(keyboard, command.place)]


def find(keyboard: Keyboard, line: str) -> tuple[Command, str]:
    """The command that a line asks for, and the rest of the line. Raises FarkleError."""
    line = line.strip()
    if len(line) > LONGEST_LINE:
        raise BadInput(f"That line is longer than {LONGEST_LINE:,} characters.")
    if not line:
        raise BadInput(keyboard.view.status.plain)
    if re.match(r"[+-]?\d", line):
        if keyboard.real_dice:
            return _BY_WORD["roll" if re.fullmatch(r"\d([ ,]+\d)+", line) else "total"], line
        raise BadInput(f"Put keep or bank before the dice, like {quoted('keep ' + line)}.")
    word = re.split(r"(?<=.)(?=[\s\d,])", line, maxsplit=1)[0]
    command, rest = _BY_WORD.get(word.lower()), line[len(word) :].strip()
    if command is None:
        guess = nearest(word.lower(), [each.name for each in available(keyboard)])
        advice = f"Did you mean {guess}?" if guess else "Type help to see what you can do."
        raise BadInput(f"There is no command {quoted(word)}. {advice}")
    if not _here(keyboard, command.place):
        if command.name in ("undo", "redo", "edit"):
            raise IllegalAction(f"There is no {command.name} with the computer's dice.")
        raise IllegalAction(_WRONG_PLACE[command.place].format(command.name))
    if rest and command.usage == command.name != "help":
        raise BadInput(f"Type {command.name} by itself.")
    if command.name == "bank" and keyboard.real_dice and _is_total(keyboard.table.state, rest):
        return _BY_WORD["total"], rest
    return command, rest


def _is_total(state: State, typed: str) -> bool:
    """After `bank`, digits are dice only if they could be."""
    faces = r"[1-6\s,]+" if state.showing else r"\d([\s,]+\d)*"
    return typed[:1].isdigit() and not re.fullmatch(faces, typed)


def command_in(keyboard: Keyboard, line: str) -> Command | None:
    try:
        return find(keyboard, line)[0]
    except FarkleError:
        return None


async def obey(keyboard: Keyboard, line: str) -> None:
    """Do what a line says, or say why not and change nothing."""
    try:
        command, rest = find(keyboard, line)
        if command.move:
            await keyboard.play(command.move(keyboard.state_to_move(), rest))
        elif command.run and (pending := command.run(keyboard, rest)):
            await pending
    except FarkleError as refusal:
        keyboard.say(str(refusal), "warning")
        keyboard.changed()


def foresee(keyboard: Keyboard, line: str) -> Preview | None:
    """What a line would do, as it is being typed."""
    if not (command := command_in(keyboard, line)):
        return None
    if not command.move:
        return Preview(worded(f"{command.usage}: {command.does}", "faint"))
    try:
        state = keyboard.state_to_move()
        action = command.move(state, find(keyboard, line)[1])
    except FarkleError as error:
        return Preview(worded(str(error), "faint"))
    return preview(state, action) if isinstance(action, Action) else None


def completions(keyboard: Keyboard, line: str) -> list[tuple[str, str]]:
    """Whole lines that begin like this one, each with a few words about it."""
    options = [(command.name, command.does) for command in available(keyboard)]
    word, space, _ = line.lstrip().partition(" ")
    if space:
        try:
            options = [
                (f"{word} {rest}", note) for rest, note in find(keyboard, word)[0].offers(keyboard)
            ]
        except FarkleError:
            return []
    return [option for option in options if option[0].lower().startswith(line.lstrip().lower())]
