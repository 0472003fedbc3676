"""A game, its rules and its tally on their way between two computers. Hosts and guests both send
and take them, and neither trusts the other: what can't be played or shown is a Breach."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address

from msgspec.structs import replace

from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Entry
from farkle.game.notation import parse
from farkle.game.state import MOST_SEATS
from farkle.game.table import Setup, Table
from farkle.rooms.tally import MOST_LINES, Tally
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import Rules
from farkle.storage import record
from farkle.text import name_key, player_name
from net.wire import limits
from net.wire.protocol import Breach, PlainRules, RoomRecord, SavedPerson

UNPLAYABLE = "a game that can't be played"
NOT_ALLOWED = "a move that the rules don't allow"
DAMAGED_ROOM = "a damaged copy of the table"


def rules_from(plain: PlainRules) -> Rules:
    """Rules as they are sent or stored. Raises BadInput, for the caller to say whose they are."""
    return playable(record.rules_in(plain))


def header_of(setup: Setup) -> str:
    return record.header_line(setup).decode().rstrip("\n")


def read_game(header: str | Setup, entries: Iterable[Entry] = ()) -> Table:
    """A network game, from its header as it was sent, or from a set-up that is already known."""
    try:
        table = Table(record.read_header(header) if isinstance(header, str) else header, entries)
    except FarkleError:
        raise Breach(UNPLAYABLE) from None
    if table.setup.kind != "network":
        raise Breach(UNPLAYABLE)
    return table


def read_moves(first: int, moves: Sequence[str]) -> list[Entry]:
    """Those of one message. `first` is the number of moves that come before them."""
    if first + len(moves) > limits.GAME_LENGTH:
        raise Breach("more moves than a game can have")
    try:
        return list(map(parse, moves))
    except FarkleError:
        raise Breach(NOT_ALLOWED) from None


@lru_cache(maxsize=256)  # each roll call repeats the names of the last one
def checked_name(text: str) -> str:
    try:
        return player_name(text)
    except BadInput:
        raise Breach("a name that can't be shown") from None


def name_or_none(name: str | None) -> str | None:
    return name and checked_name(name)


def checked_room(people: Sequence[SavedPerson], night: RoomRecord) -> tuple[SavedPerson, ...]:
    """The people of a backup or a host's file, if a table could be hosted with them and `night`.
    Their names, and those in its tally, are made safe to show."""
    checked = tuple(
        replace(person, name=checked_name(person.name), plays_as=name_or_none(person.plays_as))
        for person in people
    )
    names = {name_key(person.name) for person in checked}
    if len(names) < len(people) or sum(not person.watching for person in people) > MOST_SEATS:
        raise Breach(DAMAGED_ROOM)
    try:
        for contact in night.contacts:
            IPv4Address(contact.ip)
    except ValueError:
        raise Breach(DAMAGED_ROOM) from None
    night.tally = read_tally(night.tally)
    return checked


def read_tally(tally: Tally) -> Tally:
    lines = (replace(line, name=checked_name(line.name)) for line in tally.lines[:MOST_LINES])
    return replace(tally, lines=tuple(lines))
