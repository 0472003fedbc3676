"""A game as JSON Lines: a header, then a line for each entry. Saves and guests both use it."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any

import msgspec

from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Entry
from farkle.game.notation import parse, spell
from farkle.game.state import check_seats_for
from farkle.game.table import DAILY_ID, Kind, Seat, Setup, Table
from farkle.rulebook.badges import BADGES, wearing_named
from farkle.rulebook.dice import Die
from farkle.rulebook.plain import from_plain, to_plain
from farkle.rulebook.playable import playable, playable_with
from farkle.rulebook.presets import DAILY_RULES
from farkle.rulebook.rules import Rules, first_equal
from farkle.rulebook.scoring import loose_hands_matter
from farkle.storage.json_files import UNREADABLE
from farkle.text import player_name, printable, quoted, shortened

LOCAL_YEARS = range(1971, 3000)  # beyond these, some systems can't give the local time
VERSION = 3  # every save is written in this one, and all earlier ones are read
HEADER_START = b'{"format":'  # of a save as it is written here


class _Stamp(msgspec.Struct):
    format: str
    version: int


class _Named(msgspec.Struct):
    id: str


class _Die(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    weights: tuple[int, ...]


class _Seat(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    bot: str | None = None
    loadout: tuple[_Die, ...] | msgspec.UnsetType = msgspec.UNSET
    badge: str | msgspec.UnsetType = msgspec.UNSET


class _Header(_Stamp, omit_defaults=True):
    id: str
    started: str
    kind: Kind
    rules: dict[str, Any]
    seats: tuple[_Seat, ...]
    catalogue: str | None = None  # beside the rules, since it changes no game


class _Line(msgspec.Struct):
    move: str


_line_decoder = msgspec.json.Decoder(_Line)


def new_setup(kind: Kind, rules: Rules, seats: Sequence[Seat]) -> Setup:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    setup = Setup(
        id=secrets.token_hex(8), started=started, kind=kind, rules=rules, seats=tuple(seats)
    )
    return checked(setup)


def started_at(setup: Setup) -> datetime:
    """With its time zone: this computer's, in the years for which that is known."""
    moment = datetime.fromisoformat(setup.started)
    if moment.year in LOCAL_YEARS:
        return moment.astimezone()
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def started(setup: Setup) -> datetime:
    """By the clock on the wall here."""
    return started_at(setup).replace(tzinfo=None)


def daily_id(day: date, player: str) -> str:
    return f"{DAILY_ID}{day.isoformat().replace('-', '')}{player}"


def daily_date(setup: Setup) -> date | None:
    """The day whose daily game this is, if it is one."""
    if (named := re.match(DAILY_ID + r"(\d{8})", setup.id)) and setup.rules == DAILY_RULES:
        with suppress(ValueError):
            return date.fromisoformat(named[1])
    return None


def checked(setup: Setup) -> Setup:
    """A set-up from a file or the network, once it is known to be playable and safe to show."""
    if setup.kind != "score":
        check_seats_for(len(setup.seats), "players")
    if not (setup.id.isascii() and setup.id.isalnum() and len(setup.id) <= 32):
        raise BadInput("The game's id must be up to 32 letters and digits.")
    try:
        datetime.fromisoformat(printable(setup.started))
    except ValueError:
        raise BadInput("The game's starting time is not a date.") from None
    rules = playable(first_equal(setup.rules))
    seats = tuple(
        replace(
            seat,
            name=player_name(seat.name),
            bot=seat.bot and printable(seat.bot),
            loadout=playable_with(rules, seat.loadout),
        )
        for seat in setup.seats
    )
    return replace(setup, started=printable(setup.started), rules=rules, seats=seats)


def header_line(setup: Setup) -> bytes:
    seats = tuple(
        _Seat(
            seat.name,
            seat.bot,
            tuple(_Die(die.name, die.written) for die in seat.loadout) or msgspec.UNSET,
            seat.badge or msgspec.UNSET,
        )
        for seat in setup.seats
    )
    rules = to_plain(setup.rules)
    catalogue = rules.pop("catalogue", None)
    header = _Header(
        "farkle", VERSION, setup.id, setup.started, setup.kind, rules, seats, catalogue
    )
    return msgspec.json.encode(header) + b"\n"


def rules_in(plain: dict[str, Any], version: int = VERSION) -> Rules:
    """Raises BadInput. Many games have the same rules, which are read only once."""
    return _rules_in(msgspec.json.encode(plain), version)


@lru_cache(maxsize=64)
def _rules_in(encoded: bytes, version: int) -> Rules:
    rules = from_plain(msgspec.json.decode(encoded))
    # Games saved before version 3 were scored as with `loose_hands`, and must keep their scores.
    if version < 3 and rules.scoring.hands and loose_hands_matter(rules.scoring):
        return replace(rules, scoring=replace(rules.scoring, loose_hands=True))
    return rules


def _seat_in(seat: _Seat) -> Seat:
    if seat.badge and seat.badge not in BADGES:
        raise BadInput(f"This farkle does not know the badge {quoted(seat.badge)}. Upgrade it.")
    dice = (Die(die.name, die.weights) for die in seat.loadout or ())
    return Seat(seat.name, seat.bot, wearing_named(dice, seat.badge or None))


def _setup_in(header: _Header) -> Setup:
    seats = tuple(map(_seat_in, header.seats))
    plain = {"catalogue": header.catalogue or "latest"} | header.rules
    rules = rules_in(plain, header.version)
    return Setup(id=header.id, started=header.started, kind=header.kind, rules=rules, seats=seats)


@lru_cache(maxsize=4096)
def entry_line(entry: Entry) -> bytes:
    return msgspec.json.encode(_Line(spell(entry))) + b"\n"


def encode(table: Table) -> bytes:
    return header_line(table.setup) + b"".join(map(entry_line, table.entries))


def id_of(save: bytes) -> str:
    """The id of a game that `encode` wrote. Empty if this is no such save."""
    try:
        return msgspec.json.decode(save[: save.find(b"\n")], type=_Named).id if save else ""
    except UNREADABLE:
        return ""


def read_header(line: str) -> Setup:
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
    except UNREADABLE:
        stamp = None
    if stamp is None or stamp.format != "farkle":
        if re.search(r'format"\s*:\s*"\s*farkle', line[:1000], re.IGNORECASE):
            raise BadInput('Its header is damaged: it should be JSON, with "format":"farkle".')
        raise BadInput("It is not a saved farkle game.")
    if stamp.version > VERSION:
        raise BadInput(
            f"It was saved by a newer farkle (format version {stamp.version}; this one reads "
            f"{VERSION}). Upgrade farkle to open it."
        )
    try:
        return checked(_setup_in(msgspec.json.decode(line, type=_Header)))
    except (*UNREADABLE, BadInput) as error:
        raise BadInput(f"Its header is damaged: {shortened(str(error))}") from None


def decode(text: str) -> tuple[Table, bool]:
    """The game that a record holds, and whether a torn last line had to be dropped."""
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    table = Table(read_header(lines[0][1] if lines else ""))
    torn = len(lines) > 1 and _cut_short(lines[-1][1], ended=text.endswith("\n"))
    n = 1
    try:
        for n, line in lines[1 : len(lines) - torn]:  # noqa: B007  (an error names line n)
            table.load(_entry_in(line))
        table.catch_up()
    except UNREADABLE:
        raise BadInput(f"It is damaged: line {n} is not a move.") from None
    except FarkleError as error:
        raise BadInput(f"It is damaged at line {n}: {error}") from None
    return table, torn


@lru_cache(maxsize=4096)  # all games share the same few lines
def _entry_in(line: str) -> Entry:
    return parse(_line_decoder.decode(line).move)


def _cut_short(line: str, *, ended: bool) -> bool:
    """A crash leaves the last line with no end, though an editor may since have given it one."""
    try:
        msgspec.json.decode(line)
    except UNREADABLE:
        return not ended or (line.startswith("{") and not line.rstrip().endswith("}"))
    return False
