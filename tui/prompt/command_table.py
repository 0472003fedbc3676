"""Everything that can be typed in a game. Help, completion and dispatch share this one table."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Literal

from rich.console import Group, RenderableType
from rich.text import Text

from ai.players.registry import BOT_NAMES
from farkle.frozen import Frozen
from farkle.game.actions import Entry
from farkle.game.refusals import NO_PIGGYBACK
from farkle.game.state import State
from farkle.game.table import REAL_DICE_ONLY
from farkle.rooms import commands
from farkle.rooms.commands import Offers, When
from farkle.words.entries import READERS
from farkle.words.moves import spelt_keeps
from farkle.words.prompts import PICK_KEYS
from farkle.words.viewer import viewer_of
from tui.console.output import grid
from tui.console.prompts import QUIT_WORDS
from tui.phones import can_serve
from tui.prompt import companion, naming, pages, requests
from tui.session.narration import CHOICES_KEY, MOVE_KEYS
from tui.session.screen import Page
from tui.session.session import Session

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
    "not in charge",
    "ladder",
]
Run = Callable[[Session, str], Awaitable[None] | None]


class Verb(Frozen):
    """A word that can be typed: it makes a move, shows a page, or gives the room a command."""

    usage: str  # its first word is the command's name
    does: str
    run: Run | None = None
    move: Callable[[State, str], Entry] | None = None  # instead of `run`, for a line in the save
    place: Place = "anywhere"
    aliases: tuple[str, ...] = ()
    offers: Callable[[Session], Offers] = lambda session: ()
    when: When = "always"  # help lists it then
    not_here: str = ""  # the answer to it in any other place

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def places(session: Session) -> dict[Place, bool]:
    """Which of the places this is."""
    room, status, network = session.room, session.room.status, session.network is not None
    real_dice, in_charge = session.real_dice, viewer_of(room).in_charge
    return {
        "anywhere": True,
        "computer dice": not real_dice,
        "real dice": real_dice,
        "shared keyboard": status.shared_keyboard,
        "ladder": bool(status.mode and "next" in status.mode.commands),
        "page": can_serve(room) or bool(room.page_url),
        "piggyback": status.rules.piggyback,
        "network": network,
        "host": in_charge,
        "guest": network and not (status.hosting or status.on_a_server),
        "not in charge": not in_charge,
    }


def available(session: Session) -> list[Verb]:
    """What can be done here and now."""
    view, here = session.view, places(session)
    now = {
        "always": True,
        "in play": not view.between_games,
        "with a game": view.phase != "lobby",
        "between games": view.between_games,
        "never": False,
    }
    verbs = (each for each in VERBS if here[each.place] and now[each.when])
    return [each for each in verbs if not naming.is_answer(session, each.name)]


def _page(make: Callable[[Session], Page]) -> Run:
    return lambda session, _: session.screen.show(make(session))


def _help(session: Session) -> Page:
    def draw(width: int) -> RenderableType:
        table = grid(session.look, "Type", "To")
        table.show_header, table.box = False, None
        for command in available(session):
            table.add_row(Text(command.usage, "prompt"), command.does)
        notes = (
            ['"keep all" takes every scoring die. For short, type "k 155" or "b 111".']
            if session.view.phase != "lobby"
            else []
        )
        if session.real_dice:
            notes += ['"r135131" enters a throw.', companion.HELP]
        if not session.look.plain:
            notes.append(
                f"Tab finishes a word. Up brings back what you typed. {PICK_KEYS}: dice or buttons."
            )
            notes.append(f"{CHOICES_KEY}. {MOVE_KEYS}")
        if session.companion:  # what it is there for comes first
            notes.remove(companion.HELP)
            return Group(Text(companion.HELP), Text(), table, Text(" ".join(notes), "faint"))
        return Group(table, Text(" ".join(notes), "faint"))

    return Page("Help", draw)


def _keeps(session: Session, *, to_bank: bool = False) -> Offers:
    keeps = spelt_keeps(session.table.state, to_bank=to_bank)
    return [(dice, f"{points:,}") for dice, points in keeps.items()]


def _players(session: Session) -> Offers:
    return [(player.name, f"{player.score:,}") for player in session.table.state.players]


def _asking(kind: type[commands.Command], place: Place, run: Run | None = None) -> Verb:
    """The verb for one of the room's commands, which brings its own words and help."""
    return Verb(
        kind.usage,
        kind.does,
        run or partial(requests.ask, kind),
        place=place,
        aliases=kind.aliases,
        offers=lambda session: kind.offers(session.room.status),
        when=kind.when,
        not_here=kind.not_here,
    )


def _switching_off(kind: type[commands.Switch], place: Place) -> Verb:
    """Help lists only the switch's own word."""
    word, *others = kind.off_words
    verb = _asking(kind, place, partial(requests.switch_off, kind))
    return replace(verb, usage=word, does=f'undo "{verb.name}"', aliases=(*others,), when="never")


def _hosts_verbs() -> Iterable[Verb]:
    """One for each host's command, except the two that `VERBS` also offers to other people."""
    for kind in commands.kinds_of(commands.HostCommand):
        if kind is commands.AddBot:  # the room knows neither the bots' names nor the usual one
            verb = _asking(kind, "host", requests.add_bot)
            yield replace(verb, offers=lambda session: [(name, "") for name in BOT_NAMES])
        elif kind not in (commands.Pause, commands.ChooseRules):
            yield _asking(kind, "host")


def _entry(
    usage: str,
    does: str,
    place: Place = "real dice",
    when: When = "in play",
    offers: Callable[[Session], Offers] = lambda session: (),
    not_here: str = REAL_DICE_ONLY,
) -> Verb:
    """A command that makes a line in the save."""
    read, aliases = READERS[usage.split()[0]]
    return Verb(usage, does, None, read, place, aliases, offers, when, not_here)


def _changing(usage: str, does: str) -> Verb:
    refusal = f"There is no {usage.split()[0]} with the computer's dice."
    return _fixing(usage, does, not_here=refusal)


_in_play = partial(Verb, when="in play")
_fixing = partial(_entry, when="always")
_answering = partial(_entry, place="piggyback", not_here=NO_PIGGYBACK)

# Where two commands share a name, the first that suits the kind of game is the one meant.
# fmt: off
VERBS = (
    _entry("total POINTS", 'enter a turn; or just "450", "300+150" or "Ann 450"'),
    _entry("farkle", "enter a lost turn"),
    _entry("roll 1 2 3 3 4 6", "enter the dice thrown",
           not_here="Only real dice are typed in. Here, say which to keep, and the rest are "
                    "thrown."),
    _entry("keep DICE", "score those dice and throw the rest",
           place="anywhere", offers=_keeps),
    _entry("bank [DICE]", "score those dice (or all that score) and end your turn",
           place="anywhere", offers=partial(_keeps, to_bank=True)),
    _asking(commands.ThrowDice, "shared keyboard", lambda session, _: session.throw()),
    _answering("take", "piggyback: start with the last player's points and dice"),
    _answering("fresh", "say no to a piggyback, and start from 0"),
    _changing("undo", "take back the last entry"),
    _changing("redo", 'bring back what "undo" took away'),
    _changing("edit TURN TOTAL", "fix an old turn, by its number (#) on the sheet"),
    _fixing("insert TURN TOTAL", "put in a turn that was missed"),
    _fixing("delete TURN", "take out a turn that was entered by mistake"),
    _entry("adjust NAME -100", "change a score", offers=_players),
    _entry("skip", "skip this turn; it does not count as a farkle"),
    _entry("add NAME", 'add a player; also "add Di 450" or "add Di after Ann"'),
    _entry("remove NAME", "let someone leave", offers=_players),
    _entry("move NAME before NAME", 'change the order; also "after NAME", "first" or "last"',
           offers=_players),
    _entry("swap NAME NAME", "have two players change seats", offers=_players),
    _fixing("rename OLD NEW", "fix a name", offers=_players),
    _fixing("target POINTS", "change the target",
            not_here='The target stays for this game. Afterwards, type "again 5000" for a new '
                     "one."),
    _entry("end", "finish now: the highest score wins"),
    _in_play("?", "list your choices, with their points and risk", _page(pages.choices)),
    _in_play("hint", "see the best moves, and why", requests.hint),
    _in_play("chances", "switch the live win chances on or off", requests.chances),
    _in_play("tutor", "switch the tutor on or off", requests.tutor),
    _in_play("odds", "see the farkle risk for each number of dice", _page(pages.odds)),
    _asking(commands.ChooseRules, "host", requests.choose_rules),
    Verb("rules", "see what scores", requests.show_rules, place="not in charge"),
    Verb("scores", "see the score sheet and the places", _page(pages.scores),
         aliases=("score", "sheet", "standings", "totals", "places"), when="with a game"),
    _in_play("dice", "repeat the throw, and whose dice are which", _page(pages.dice)),
    Verb("log", "read back through the game", _page(pages.log)),
    _in_play("auto", "let a bot play for you, or take over again",
             lambda session, _: session.set_auto(not session.auto), place="computer dice",
             not_here="A bot can't throw real dice for you."),
    _asking(commands.Pause, "computer dice"),
    _switching_off(commands.Pause, "computer dice"),
    _asking(commands.Name, "anywhere"),
    Verb("qr", "show the code that phones scan to join", requests.phones, place="page",
         aliases=("web", "phones"),
         not_here="Phones join at the host's computer, or at a score sheet. For a new game with "
                  "phones: farkle play --web"),
    _asking(commands.Say, "network"),
    Verb("who", "see who is here, and how to join", _page(pages.who), place="network",
         not_here=commands.Command.not_here),
    *_hosts_verbs(),
    _switching_off(commands.Lock, "host"),
    _asking(commands.Sit, "network"),
    _asking(commands.Watch, "network"),
    _asking(commands.ChooseDice, "network"),
    Verb("host", "take over the table, if its host is gone", requests.take_over, place="guest",
         not_here="That is for a guest, when the computer that hosts the table is gone."),
    _asking(commands.Again, "anywhere"),
    _asking(commands.NewSheet, "real dice"),
    _asking(commands.NextRival, "ladder"),
    Verb("review", "see what was luck and what was skill", requests.review, when="with a game"),
    Verb("help", "see this list", _page(_help), aliases=("h",)),
    Verb("quit", 'save and leave (or "exit", Ctrl-C, Ctrl-D)',
         lambda session, _: session.quit(), aliases=(*QUIT_WORDS, "q", "leave")),
)
# fmt: on
