"""What a room says of itself. Every screen draws from this one value, and from the table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from farkle.errors import IllegalAction
from farkle.frozen import Frozen
from farkle.game.state import MOST_SEATS
from farkle.game.table import Table
from farkle.rooms.mode import Mode
from farkle.rooms.tally import Tally
from farkle.rulebook.badges import at_one_table, wearing_named
from farkle.rulebook.dice import Badge, badge_of
from farkle.rulebook.rules import Rules
from farkle.storage.config import PACE
from farkle.text import first_few, plural

# `away`: dropped, and the seat waits out the grace. `asleep`: a phone with its screen off.
# `covered`: a bot plays the seat until its owner is back.
Presence = Literal["here", "away", "asleep", "covered", "bot"]

HURRY = 15  # seconds left on the clock, from which it is shown as a warning
HINTS_ON = "Hints are on at this table, for everyone."


def has_a_vote(presence: str) -> bool:
    """A rematch waits for each seated person, but not for one whose seat a bot is playing."""
    return presence not in ("bot", "covered")


class Member(msgspec.Struct, frozen=True, omit_defaults=True):
    """Someone with a seat."""

    name: str
    presence: str  # a Presence, once it has been checked
    ping: int | None = None  # milliseconds
    host: bool = False
    loadout: tuple[str, ...] = ()  # the names of their dice
    joker: bool = False  # one of their dice has a joker
    badge: str | None = None  # its name


class Wish(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the door knows of someone who asks to be let in."""

    name: str  # as they are listed
    seat: str | None = None  # whose place they ask for
    removed: bool = False  # they seem to be someone who was removed

    def news(self, address: str = "") -> str:
        """Only the host's own screen is told the `address`."""
        name, at = self.name, f", on the device at {address}," if address else ""
        if self.removed:
            return f"{name}, who seems to be someone that was removed, asks to come in."
        if self.seat == name:
            return f"Someone{at} asks for {name}'s seat."
        if self.seat:
            return f"Someone else{at or ','} listed as {name}, asks for {self.seat}'s seat."
        return f"{name}{at} asks to come in."


def _how_to_agree(name: str, *, alone: bool) -> str:
    """`alone`: nobody else is asking."""
    short = '"y" or ' if alone else ""
    return f'To agree, type {short}"let {name} in".'


def news_of(wishes: Sequence[Wish], asking: int, address: str = "") -> str:
    """One line for these requests, of the `asking` that there are, with how to agree to one."""
    names, alone = [wish.name for wish in wishes], asking == 1
    if len(wishes) == 1:
        return f"{wishes[0].news(address)} {_how_to_agree(names[0], alone=alone)}"
    return f"{first_few(names)} ask to come in. {_how_to_agree('NAME', alone=alone)}"


def most_seats(starts_at: int | None) -> int:
    """A table that starts by itself at some number of seats has no more than those."""
    return starts_at or MOST_SEATS


def rules_to_show(table: Table | None, coming: Rules) -> Rules:
    """Those of the latest game as it now stands, or of the first while there has been none."""
    return table.state.rules if table else coming


class Lobby(Frozen, kw_only=True):
    """Who is in the room, what comes next, and how others get in. A guest's has no invite."""

    members: tuple[Member, ...] = ()  # in playing order
    watchers: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()  # those spectators who want a seat in the next game
    coming: int = 0  # how many of those will have one
    votes: tuple[str, ...] = ()  # those who want a rematch
    wishes: tuple[Wish, ...] = ()  # of those who ask to be let in; only those in charge see them
    heirs: tuple[str, ...] = ()  # those to whom the host could hand the table
    left: tuple[str, ...] = ()  # those who quit or were removed; like `heirs`, only a host knows
    host: str = ""  # whose computer holds the table; they need not have a seat
    in_charge: tuple[str, ...] = ()  # those who may give a host's commands
    # The next game's rules. `Rules` is frozen, so a shared default is safe.
    rules: Rules = Rules()
    locked: bool = False
    seats: int | None = None
    address: str | None = None  # IP:PORT
    lobby_id: str | None = None
    room_code: str | None = None
    invite: str | None = None
    link: str | None = None  # of a table on a server
    kept: int | None = None  # days for which that server keeps a table that nobody visits

    @property
    def asking(self) -> tuple[str, ...]:
        return tuple([wish.name for wish in self.wishes]) if self.wishes else ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*(member.name for member in self.members), *self.watchers)

    def presence_of(self, name: str) -> str:
        return next((each.presence for each in self.members if each.name == name), "watching")

    @property
    def cohosts(self) -> tuple[str, ...]:
        """The host's `cohosts`, for those who know only names."""
        return tuple(name for name in self.in_charge if name != self.host)

    def is_the_only_cohost(self, name: str) -> bool:
        return self.cohosts == (name,)

    @property
    def badges(self) -> dict[str, Badge]:
        """By wearer, as they will be in the next game, where a defence may cancel some."""
        worn = at_one_table([wearing_named((), member.badge) for member in self.members])
        pairs = zip(self.members, map(badge_of, worn), strict=True)
        return {member.name: badge for member, badge in pairs if badge}

    def line_up(self) -> tuple[list[str], list[str]]:
        """Of those who are `waiting`: who has a seat in the next game, and who has none yet."""
        return list(self.waiting[: self.coming]), list(self.waiting[self.coming :])

    @property
    def host_is_seated(self) -> bool:
        return any(member.host for member in self.members)

    def only_watches(self, name: str) -> bool:
        """Is this a spectator who wants no seat? A host who is one is not among the `watchers`.
        This is the host's `Person.only_watches`, for those who know only names."""
        unseated_host = bool(name) and name == self.host and not self.host_is_seated
        return (name in self.watchers or unseated_host) and name not in self.waiting


class RoomStatus(Frozen, kw_only=True):
    """The room at one moment, as this computer's player sees it. The defaults suit a local room."""

    rules: Rules  # see `rules_to_show`
    mine: frozenset[int] = frozenset()  # the table's seats that are played from this keyboard
    pace: float = PACE
    hints: bool = True  # the coach may help during play
    paused: bool = False
    to_throw: bool = False  # the table waits for the player to throw their own first dice
    shared_keyboard: bool = False  # each turn here begins with such a wait
    can_undo: bool = False  # a score sheet's last entry, or the rematch that began it
    tally: Tally = Tally()
    mode: Mode | None = None
    target_chosen: bool = False  # on a score sheet: see `NextRules`
    full_target: int = 0  # of the game that is offered after the short one
    saved_at: Path | None = None  # the file that holds the whole game so far
    in_charge: bool = True  # this player may give a host's commands

    # The rest is for network tables.
    hosting: bool = False  # this computer holds the table
    on_a_server: bool = False  # a guest knows this before it is in
    name: str = ""  # this player's
    lobby: Lobby = Lobby()
    playing: bool = False  # a game has been dealt, and is not over
    dealt_in: tuple[str, ...] = ()  # by seat, each player's present name
    connected: bool = True  # false while a guest is trying to get in
    seconds_left: float | None = None  # until a bot makes the move that is due
    inviting: bool = False  # the host has asked to be reached from the internet
    guest_dice: bool = False  # guests may choose their own dice; only a host knows
    can_take_over: bool = False  # the host is gone, and this computer could hold the table

    def check_hints(self, advice: str) -> None:
        """Raises IllegalAction if the coach may not help. `advice` says what can be done."""
        if not self.hints:
            raise IllegalAction(f"Hints are off at this table. {advice}")

    def why_not_remove(self, name: str, by: str) -> str:
        """Empty if they can be removed."""
        if name == by:
            way_out = "close the table" if by == self.lobby.host else "leave"
            return f'You can\'t remove yourself. Type "quit" to {way_out}.'
        if name == self.lobby.host:
            return "The table is on that player's computer, so they can't be removed."
        if self.playing and self.lobby.presence_of(name) == "bot":
            return f"{name} is a bot, and keeps its seat until the game ends."
        return ""

    def why_not_skip(self, name: str) -> str:
        """Empty if a bot can finish their turn for them."""
        is_bot = self.lobby.presence_of(name) == "bot"
        return f"{name} is a bot, and finishes its own turn." if is_bot else ""

    def why_not_cohost(self, name: str) -> str:
        """Empty if they can be made a co-host, or stop being one."""
        if name == self.lobby.host:
            return f"{name} is the host, and so is always in charge."
        if self.lobby.presence_of(name) == "bot":
            return f"{name} is a bot."
        if self.on_a_server and self.lobby.is_the_only_cohost(name):
            return "Somebody must run the table. Make another co-host first."
        return f"{name} has left." if name in self.lobby.left else ""

    def seat_of(self, name: str) -> int | None:
        return self.dealt_in.index(name) if name in self.dealt_in else None


def how_long_kept(days: int) -> str:
    return f"A table on this server is removed after {plural(days, 'day')} with no visit."
