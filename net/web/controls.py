"""A co-host's buttons. Each carries the room's own command, so the page only sends it back."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from farkle.game.table import Table
from farkle.rooms import commands
from farkle.rooms.commands import Command
from farkle.rooms.status import RoomStatus
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.words.prompts import buttons, phase_of
from farkle.words.rule_card import summary
from farkle.words.rule_sets import Offer, offers
from farkle.words.viewer import Viewer
from net.web.own_files import until_edited
from net.wire.encoding import encode
from net.wire.limits import GUEST_MESSAGE

Bots = Mapping[str, str]  # what each is like, by name; the first is the usual one

_LONGEST = GUEST_MESSAGE - 100  # bytes of a command, leaving room for the page's request id
_TARGETS = (2000, 4000, 10_000)


class Control(Struct, frozen=True, omit_defaults=True):
    label: str
    command: Command | None  # None while it can't be used
    about: str = ""  # whom or what it is for, where the label alone does not say
    main: bool = False
    sure: str = ""  # if given, it is asked at the first tap, and a second is needed


class Row(Struct, frozen=True):
    text: str
    controls: tuple[Control, ...]


class Choice(Struct, frozen=True):
    name: str
    about: str
    command: Command


class NextGame(Struct, frozen=True):
    title: str
    about: str
    targets: tuple[Control, ...]
    rules: tuple[Choice, ...]
    chosen: str  # the name of the one in use
    bots: tuple[Choice, ...] = ()


class Controls(Struct, frozen=True):
    asking: tuple[Row, ...]
    first: tuple[Control, ...]  # wanted now, and so shown beside the game
    switches: tuple[Control, ...]
    people: tuple[Row, ...]


class ControlPanel:
    """Builds the controls, and the choices for the next game."""

    def __init__(self, bots: Bots) -> None:
        self._bots = tuple(Choice(n, about, commands.AddBot(n)) for n, about in bots.items())
        self._first = {  # by the command of the button that a terminal shows
            "start": Control("Start", commands.Start(), main=True),
            "pause": Control("Continue", commands.Pause(on=False), main=True),
            "bot": Control("Add a bot", self._bots[0].command),
        }

    def controls(self, viewer: Viewer, table: Table | None, name: str) -> Controls:
        """For the co-host with this name."""
        status, lobby, playing = viewer.status, viewer.status.lobby, viewer.status.playing
        offered = (each.command for each in buttons(table, viewer, phase_of(table, viewer)))
        first = (self._first[word] for word in offered if word in self._first)
        switches = [
            Control(
                "Unlock" if lobby.locked else "Lock",
                commands.Lock(on=not lobby.locked),
                "the table",
            ),
            Control(
                "Stop" if status.hints else "Allow", commands.SetHints(not status.hints), "hints"
            ),
        ]
        if table and playing:
            pause = commands.Pause(on=not status.paused)
            switches[:0] = [
                Control("Unpause" if status.paused else "Pause", pause, "the game"),
                _skip(status, table),
            ]
        asking = (Row(wish.news(), _answers(wish.name)) for wish in lobby.wishes)
        return Controls(tuple(asking), tuple(first), tuple(switches), _people(status, name))

    def next_game(self, status: RoomStatus) -> NextGame | None:
        return None if status.playing else replace(_choices(status.lobby.rules), bots=self._bots)


@until_edited
def _choices(rules: Rules) -> NextGame:
    choices = [Choice(each.label, each.about, _choosing(each)) for each in offers(rules)]
    return NextGame(
        title=title(rules),
        about=summary(rules),
        targets=tuple(Control(f"{n:,}", commands.SetTarget(n)) for n in _TARGETS),
        # A page that sent more would be dropped, and send it again each time that it came back.
        rules=tuple(choice for choice in choices if len(encode(choice.command)) < _LONGEST),
        chosen=choices[0].name,
    )


def _choosing(offer: Offer) -> Command:
    if offer.name:
        return commands.ChooseRules.named(offer.name)
    return replace(commands.ChooseRules.of(offer.rules), preset=True)  # so it chooses no target


def _answers(name: str) -> tuple[Control, ...]:
    return (
        Control(f"Let {name} in", commands.LetIn(name), main=True),
        Control(f"Turn {name} away", commands.TurnAway(name)),
    )


def _skip(status: RoomStatus, table: Table) -> Control:
    name = status.dealt_in[table.state.seat]
    if status.why_not_skip(name):
        return Control("Skip", None, "a turn")
    return Control("Skip", commands.Skip(name), f"{name}'s turn")


def _people(status: RoomStatus, me: str) -> tuple[Row, ...]:
    lobby, rows = status.lobby, []
    for name in lobby.names:
        controls = []
        # A stray tap by the only co-host would send somebody back to the host's keyboard.
        if not status.why_not_cohost(name) and not lobby.is_the_only_cohost(name):
            on = name not in lobby.in_charge
            label = "Make co-host" if on else "Remove as co-host"
            controls.append(Control(label, commands.Cohost(name, on), name))
        if not status.why_not_remove(name, me):
            sure = "" if lobby.presence_of(name) == "bot" else "Sure?"
            controls.append(Control("Remove", commands.Kick(name), name, sure=sure))
        if controls:
            rows.append(Row(name, tuple(controls)))
    return tuple(rows)
