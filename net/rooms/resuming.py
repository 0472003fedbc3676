"""Going on with a saved network game, as its host or as one of its guests."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from farkle.errors import BadInput
from farkle.game.table import Table
from farkle.rooms.rollers import Roller
from farkle.rooms.room import MakeBot
from farkle.storage import store
from farkle.storage.saver import Saver
from farkle.text import player_name
from net.room import NetworkRoom
from net.rooms.hosting import HostRoom, checked_options
from net.rooms.joining import GuestRoom
from net.rooms.private_file import GuestFile, HostFile, read_private_file
from net.transport import tls
from net.transport.addresses import parse_ip


def resume(path: Path, make_bot: MakeBot, roller: Roller, pace: float | None) -> NetworkRoom:
    private = read_private_file(path)
    early: list[str] = []  # the file is read before there is a room to tell
    room: HostRoom | GuestRoom | None = None
    table, saver = Saver.reopen(path, lambda text: room.warn(text) if room else early.append(text))
    try:
        if private.game != table.setup.id:
            raise BadInput("It belongs to another game.")
        if isinstance(private, HostFile):
            _check_host(private, table, pace)
            room = HostRoom(table.setup.rules, private, make_bot, roller, saver.path)
        else:
            _check_guest(private)
            room = GuestRoom(private, table, saver.path, pace)
    except BadInput as error:
        saver.close()
        raise BadInput(f"Can't use {store.private_file(path)}. {error}") from None
    room.go_on_with(table, saver, early)
    return room


def best_copy(path: Path, warn: store.Warn) -> Path | None:
    """The file from which to resume this game, if any will do. Where the host's own copy lies
    idle on this computer, a guest's would only wait for it."""
    try:
        private = read_private_file(path)
    except BadInput as error:
        warn(f"Skipped: {error}")
        return None
    if isinstance(private, HostFile):
        return path
    for other in store.saves():
        with suppress(BadInput):
            theirs = read_private_file(other)
            if type(theirs) is HostFile and theirs.game == private.game and not store.in_use(other):
                return other
    return None if private.turned_away else path


def _check_host(private: HostFile, table: Table, pace: float | None) -> None:
    options = private.options if pace is None else replace(private.options, pace=pace)
    private.options = checked_options(options)
    private.ip = private.ip and parse_ip(private.ip)
    names = [player_name(holder.name) for holder in private.holders]
    seated = table.state.over or names == [seat.name for seat in table.setup.seats]
    if not seated or sum(holder.host for holder in private.holders) != 1:
        raise BadInput("Its seats are not this game's.")
    try:
        tls.own_pin(private.identity)
    except ValueError:
        raise BadInput("Its certificate is damaged.") from None


def _check_guest(private: GuestFile) -> None:
    private.name = player_name(private.name)
    private.address = private.address and parse_ip(private.address)
    if len(private.code) < 12 or not private.pin:
        raise BadInput("It does not say where the table is.")
