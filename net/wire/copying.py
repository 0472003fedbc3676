"""A game, its rules and its tally on their way between two computers. Hosts and guests both send
and take them, and neither trusts the other: what can't be played or shown is a Breach."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Entry
from farkle.game.table import Setup, Table
from farkle.rooms.tally import MOST_LINES, Tally
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import Rules
from farkle.storage import record
from farkle.text import player_name
from net.wire.protocol import Breach, PlainRules

UNPLAYABLE = "a game that can't be played"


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


@lru_cache(maxsize=256)  # each roll call repeats the names of the last one
def checked_name(text: str) -> str:
    try:
        return player_name(text)
    except BadInput:
        raise Breach("a name that can't be shown") from None


def read_tally(tally: Tally) -> Tally:
    lines = (replace(line, name=checked_name(line.name)) for line in tally.lines[:MOST_LINES])
    return replace(tally, lines=tuple(lines))
