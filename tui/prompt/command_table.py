"""Everything that can be typed in a game. Help, completion and dispatch share this one table."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from rich.console import Group, RenderableType
from rich.text import Text

from ai.players.registry import BOT_NAMES
from farkle.game.actions import Entry
from farkle.game.notation import spell_dice
from farkle.game.state import State, options
from farkle.rulebook.rules import FIELDS, PRESETS
from farkle.storage.rules_file import saved_rules
from farkle.words.entries import READERS
from tui.console.output import grid
from tui.prompt import hosting, pages, requests
from tui.prompt.hosting import controls
from tui.prompt.requests import network
from tui.session.session import Page, Session

Place = Literal[
    "anywhere",
    "computer dice",
    "real dice",
    "shared keyboard",
    "piggyback",
    "page",
    "network",
    "host",
    "guest",
    "no host",
    "ladder",
]
When = Literal["always", "in play", "with a game", "between games"]
Run = Callable[[Session, str], Awaitable[None] | None]
Offers = Iterable[tuple[str, str]]  # ways to complete a command, each with a note


@dataclass(frozen=True, slots=True)
class Command:
    usage: str  # its first word is the command's name
    does: str
    run: Run | None = None
    move: Callable[[State, str], Entry] | None = None  # instead of `run`, for a line in the save
    place: Place = "anywhere"
    aliases: tuple[str, ...] = ()
    offers: Callable[[Session], Offers] = lambda session: ()
    when: When = "always"  # help lists it then

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def is_here(session: Session, place: Place) -> bool:
    return {
        "anywhere": True,
        "computer dice": not session.real_dice,
        "real dice": session.real_dice,
        "shared keyboard": session.room.to_throw
        or (session.room.own_throws and len(session.room.mine) > 1 and not session.real_dice),
        "ladder": bool(session.room.mode and "next" in session.room.mode.commands),
        "page": session.room.page_url is not None,
        "piggyback": session.room.rules.piggyback,
        "network": session.network is not None,
        "host": session.room.host is not None,
        "guest": session.network is not None and session.room.host is None,
        "no host": session.room.host is None,
    }[place]


def available(session: Session) -> list[Command]:
    """What can be done here and now."""
    phase = session.view.phase
    now = {
        "always": True,
        "in play": phase not in ("lobby", "over"),
        "with a game": phase != "lobby",
        "between games": phase in ("lobby", "over"),
    }
    return [each for each in COMMANDS if is_here(session, each.place) and now[each.when]]


def _page(make: Callable[[Session], Page]) -> Run:
    return lambda session, _: session.screen.show(make(session))


def _help(session: Session) -> Page:
    def draw(width: int) -> RenderableType:
        table = grid(session.look, "Type", "To")
        table.show_header, table.box = False, None
        for command in available(session):
            table.add_row(Text(command.usage, "prompt"), command.does)
        notes = ["Short forms: k 155, b 111."] if session.view.phase != "lobby" else []
        if not session.look.plain:
            notes.append(
                "Tab completes, and Up recalls. The arrows and Space pick dice or buttons,"
            )
            notes.append("and Down tries each keep. Enter throws on, and the full stop (.) banks.")
        return Group(table, Text(" ".join(notes), "faint"))

    return Page("Help", draw)


def _keeps(session: Session) -> Offers:
    legal = options(session.table.state)
    return [(spell_dice(dice), f"{paid.points:,}") for dice, paid in legal.items()]


def _players(session: Session) -> Offers:
    return [(player.name, f"{player.score:,}") for player in session.table.state.players]


def _others(session: Session) -> Offers:
    return [(m.name, m.presence) for m in network(session).lobby.members if not m.host]


def _entry(
    usage: str,
    does: str,
    place: Place = "real dice",
    when: When = "in play",
    offers: Callable[[Session], Offers] = lambda session: (),
) -> Command:
    """A command that makes a line in the save."""
    read, aliases = READERS[usage.split()[0]]
    return Command(usage, does, move=read, place=place, aliases=aliases, offers=offers, when=when)


_in_play = partial(Command, when="in play")
_mending = partial(_entry, when="always")
_host = partial(Command, place="host")

# Where two commands share a name, the first that suits the kind of game is the one meant.
# fmt: off
COMMANDS = (
    _entry("total POINTS", "enter a whole turn; 450 alone will do, or 300+150, or Ann 450"),
    _entry("farkle", "enter a lost turn"),
    _entry("roll 1 2 3 3 4 6", "enter the dice thrown"),
    _entry("keep DICE", "score those dice and throw the rest (keep all: the most)",
           place="anywhere", offers=_keeps),
    _entry("bank [DICE]", "score those dice (or the most) and end your turn",
           place="anywhere", offers=_keeps),
    _in_play("throw", "throw your first dice", lambda session, _: session.throw(),
             place="shared keyboard"),
    _entry("take", "piggyback: start from the last bank, with the dice that it left",
           place="piggyback"),
    _entry("fresh", "turn a piggyback down", place="piggyback"),
    _mending("undo", "take back the last entry"),
    _mending("redo", "put it back"),
    _mending("edit TURN TOTAL", "correct an old turn, by its # on the sheet"),
    _mending("insert TURN TOTAL", "put in a turn that was missed"),
    _mending("delete TURN", "take out a turn that never was"),
    _entry("adjust NAME -100", "change a score", offers=_players),
    _entry("skip", "pass over this turn, which is no farkle"),
    _entry("add NAME", "seat a latecomer; also add Di 450, or add Di after Ann"),
    _entry("remove NAME", "let someone leave", offers=_players),
    _entry("move NAME before NAME", "change the order; also after NAME, first or last",
           offers=_players),
    _entry("swap NAME NAME", "have two players change seats", offers=_players),
    _mending("rename OLD NEW", "mend a name", offers=_players),
    _mending("target POINTS", "change the target"),
    _entry("end", "finish now: the highest score wins"),
    _in_play("?", "list every keep, with its points and risk", _page(pages.choices)),
    _in_play("hint", "see the best moves, and why", requests.hint),
    _in_play("chances", "switch the live win chances on or off", requests.chances),
    _in_play("tutor", "switch the tutor on or off", requests.tutor),
    _in_play("odds", "see the farkle risk for each number of dice", _page(pages.odds)),
    _host("rules [NAME]", "see what scores, or choose the next game's rules", hosting.rules,
          offers=lambda session: [(name, "") for name in (*PRESETS, *saved_rules())]),
    Command("rules", "see what scores", hosting.rules, place="no host"),
    Command("scores", "see the score sheet and the places", _page(pages.scores),
            aliases=("score", "sheet", "standings", "totals", "places"), when="with a game"),
    _in_play("dice", "hear the throw again, and whose dice are which", _page(pages.dice)),
    Command("log", "read back through the game", _page(pages.log)),
    _in_play("auto", "let a bot play for you, or take over again",
             lambda session, _: session.set_auto(not session.auto), place="computer dice"),
    _in_play("pause", "stop the dice and the clocks, or go on",
             lambda session, _: session.room.pause(), place="computer dice",
             aliases=("unpause", "resume")),
    Command("name NEW", "rename yourself", lambda session, name: session.room.rename(name),
            aliases=("rename", "nick")),
    Command("qr", "see the code that phones scan", _page(pages.qr), place="page", aliases=("web",)),
    Command("say TEXT", "chat", lambda session, text: network(session).say(text), place="network"),
    Command("who", "see who is here, and how to join", _page(pages.who), place="network"),
    _host("start [NAME]", "begin the game; NAME or random goes first",
          lambda session, first: controls(session).start(first or None), when="between games",
          aliases=("begin", "play")),
    _host("bot [BOT]", "seat a bot",
          lambda session, bot: controls(session).add_bot(bot or session.usual_bot),
          offers=lambda session: [(name, "") for name in BOT_NAMES], when="between games"),
    _host("target POINTS", "set the next game's target", hosting.target, when="between games"),
    _host("set KEY=VALUE", "change one rule for the next game", hosting.set_rule,
          offers=lambda session: [(f"{key}=", "") for key in FIELDS], when="between games"),
    _host("hints [on|off]", "allow hints for everyone, or not", hosting.hints),
    _host("skip NAME", "have a bot finish that player's turn",
          lambda session, name: controls(session).skip(name), offers=_others, when="in play"),
    _host("kick NAME", "send someone away, by name or seat number",
          lambda session, name: controls(session).kick(name), offers=_others, aliases=("remove",)),
    _host("lock", "admit nobody new, until you type it again",
          lambda session, _: controls(session).lock(), aliases=("unlock",)),
    _host("let NAME in", "give a seat back to someone who asks for it", hosting.let_in,
          offers=lambda session: [(f"{name} in", "") for name in network(session).lobby.asking]),
    _host("handover NAME", "make a guest the host", hosting.hand_over, aliases=("hand",),
          offers=lambda session: [(name, "") for name in network(session).lobby.heirs]),
    Command("sit", "take a seat in the next game", lambda session, _: network(session).sit(),
            place="network", aliases=("join",)),
    Command("watch", "give up your seat in the next game",
            lambda session, _: network(session).watch(), place="network", aliases=("spectate",)),
    Command("host", "take over the table, if its host is gone",
            lambda session, _: network(session).take_over(), place="guest"),
    Command("again [TARGET] [NAME]", "play a rematch; NAME or random may go first",
            requests.again, aliases=("rematch", "restart"), when="between games"),
    Command("next", "meet the next rival", lambda session, _: session.room.go_on(), place="ladder"),
    Command("review", "see what was luck and what was skill", requests.review, when="with a game"),
    Command("help", "see this list", _page(_help), aliases=("h",)),
    Command("quit", "save and leave (or exit, Ctrl-C, Ctrl-D)",
            lambda session, _: session.quit(), aliases=("exit", "q", "leave")),
)
# fmt: on
