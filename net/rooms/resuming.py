"""Going on with a saved network game, as its host or as one of its guests."""

from dataclasses import replace
from pathlib import Path

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Table
from farkle.rooms.bot_runner import MakeBot
from farkle.rooms.network import NetworkRoom
from farkle.rooms.rollers import Roller, fair_roller
from farkle.rooms.room import CheckGame, any_game
from farkle.rulebook.rules import Rules
from farkle.storage import store
from farkle.storage.saver import Saver, check_idle, to_go_on_in
from farkle.text import player_name, same_name, shell_words
from net.files.private_file import GuestFile, HostFile, same_visit
from net.files.spares import private_files, private_for
from net.guest.checks import UnknownRule, checked_backup
from net.host.roster import holder_of, unseated_host
from net.lan.addresses import chosen_ip, is_own, no_longer_own, own_ip, parse_ip
from net.rooms.hosting import checked_options, new_host_file, next_rules
from net.rooms.shared import GuestRoom, HostRoom, SharedRoom
from net.transport import tls
from net.wire.codes import RoomCode
from net.wire.copying import checked_room
from net.wire.online import parse_place
from net.wire.options import HostOptions
from net.wire.protocol import Breach

_SHUT_OUT = "This game's table did not let you back in. "
_NO_CODES = "The file with this game's codes and seats is missing. "


def resume(
    path: Path,
    make_bot: MakeBot,
    roller: Roller,
    pace: float | None,
    *,
    address: str | None = None,
    name: str = "",
    usual: HostOptions | None = None,
    check_game: CheckGame = any_game,
    anew: bool = False,
    wanted: Path | None = None,
) -> NetworkRoom:
    """`name` and the `usual` options stand in for a private file that is lost. `anew`: host the
    game at a table of its own, whatever has become of the old one. `wanted` is `--save`."""
    _check_given(pace, address)
    early: list[str] = []  # the file is read before there is a room to tell
    room: SharedRoom | None = None
    path = path if anew else _latest_save(path, early.append)
    path = to_go_on_in(path, wanted, early.append)
    table, saver = Saver.reopen(path, lambda text: room.warn(text) if room else early.append(text))
    try:
        private = private_files([path]).get(path) if anew else private_for(path)
        if private and not private.belongs_to(table.setup.id):
            if not anew:
                raise BadInput("It belongs to another game.")
            private = None
        if private is None or anew or (isinstance(private, GuestFile) and private.removed):
            why = "" if anew else _SHUT_OUT if private else _NO_CODES
            private = _new_table(table, private, name, usual, lambda news: early.append(why + news))
        room = _room_from(private, table, saver.path, make_bot, roller, pace, address, check_game)
        if isinstance(private, GuestFile) and private.hosted:
            shut_out, warn = private, room.warn
            room.own_table = lambda: _new_table(
                table, shut_out, name, usual, lambda news: warn(_SHUT_OUT + news)
            )
    except BadInput as error:
        saver.close()
        advice = "Put a good copy back, or delete it to go on without it."
        raise BadInput(f"Can't use {store.private_file(path)}. {error} {advice}") from None
    except FarkleError:
        saver.close()
        raise
    room.go_on_with(table, saver, early)
    return room


def reopen_lobby(
    private: HostFile | GuestFile,
    make_bot: MakeBot,
    pace: float | None,
    address: str | None,
    save: Path | None,
    check_game: CheckGame = any_game,
) -> NetworkRoom:
    """A table that was left before its first game: one hosted here, or one on a server."""
    _check_given(pace, address)
    room = _room_from(private, None, save, make_bot, fair_roller, pace, address, check_game)
    room.go_on_with(None, None, ())
    return room


def _room_from(
    private: HostFile | GuestFile,
    table: Table | None,
    save: Path | None,
    make_bot: MakeBot,
    roller: Roller,
    pace: float | None,
    address: str | None,
    check_game: CheckGame,
) -> SharedRoom:
    try:
        if isinstance(private, GuestFile):
            _check_guest(private, address)
            return GuestRoom(private, table, save, pace, make_bot, check_game)
        _check_host(private, table, pace, address)
    except UnknownRule as unknown:
        raise BadInput(str(unknown)) from None
    except Breach as breach:
        raise BadInput(f"It holds {breach}.") from None
    rules = next_rules(private.night, table.setup.rules if table else Rules())
    return HostRoom(rules, private, make_bot, roller, save, check_game)


def _latest_save(path: Path, warn: store.Warn) -> Path:
    """The save of this table's latest game. Raises if any of its games is open on this computer."""
    private = private_files([path]).get(path)
    if not (private and private.belongs_to(store.load(path, lambda torn: None).setup.id)):
        return path
    games = {path: private}
    for other, theirs in private_files(store.saves()).items():
        if same_visit(private, theirs):
            check_idle(other)
            if theirs.game != private.game:
                games[other] = theirs
    latest = max(games, key=lambda save: (games[save].dealt, save.stat().st_mtime_ns))
    if latest != path:
        warn(f"This table has played a later game, so that is the one resumed: {latest}")
    return latest


def best_copy(path: Path, game: str, warn: store.Warn) -> Path | None:
    """The file from which to resume this game, if any will do. Where the host's own copy lies
    idle on this computer, a guest's would only wait for it."""
    try:
        private = private_for(path)
    except BadInput as error:
        warn(f"Skipped: {error}")
        return None
    if private is None:
        warn(
            f"Skipped: {path} has lost the file with its codes and seats. To host it with new "
            f"codes: farkle resume {shell_words(str(path))}"
        )
        return None
    if not private.belongs_to(game):
        warn(f"Skipped: {store.private_file(path)} belongs to another game.")
        return None
    if isinstance(private, HostFile):
        return path
    for other, theirs in private_files(store.saves()).items():
        if type(theirs) is HostFile and theirs.game == private.game and not store.in_use(other):
            return other
    return None if private.turned_away and not (private.hosted and private.removed) else path


def _new_table(
    table: Table,
    old: HostFile | GuestFile | None,
    name: str,
    usual: HostOptions | None,
    warn: store.Warn,
) -> HostFile:
    """For the same game. Each seat goes to whoever joins with a new code, under the seat's name."""
    seats, options = table.seats, usual or HostOptions()
    if isinstance(old, GuestFile):
        name, options = old.name, replace(options, address=old.address or options.address)
    elif old:
        name, options = next((p.name for p in old.holders if p.host), name), old.options
    people = [seat.name for seat in seats if not seat.bot]
    first = people[0] if people and not old else None
    me = next((each for each in people if same_name(each, name)), first)
    holders = [holder_of(seat) for seat in seats]
    for holder, dealt in zip(holders, table.setup.seats, strict=True):
        holder.host, holder.plays_as = holder.name == me, dealt.name
        holder.unclaimed = not (holder.bot or holder.host)
    if me is None:
        holders.append(unseated_host(name or "Host", holders))
        me = holders[-1].name
    warn(
        f"You host the game as {me}, under new codes. "
        "The others get their seats back by joining with those, under the same names."
    )
    private = new_host_file(options, tuple(holders))
    private.bot_moves = old.bot_moves if old else ()
    private.game, private.identity = table.setup.id, tls.new_identity()
    return private


def _check_given(pace: float | None, address: str | None) -> None:
    """Check the flags first, so that a bad one is not blamed on the private file."""
    checked_options(HostOptions(address=own_ip(address), pace=pace or 0))


def _check_host(
    private: HostFile, table: Table | None, pace: float | None, address: str | None
) -> None:
    options = private.options if pace is None else replace(private.options, pace=pace)
    private.options = checked_options(replace(options, address=address or options.address))
    private.ip = private.ip and parse_ip(private.ip)
    private.holders = checked_room(private.holders, private.night)
    names = {each.dealt_as for each in private.holders}
    seated = not table or table.state.over or names >= {seat.name for seat in table.setup.seats}
    if not (seated or private.night.term) or sum(each.host for each in private.holders) != 1:
        raise BadInput("Its players don't match this game's.")
    _check_identity(private.identity)


def _check_guest(private: GuestFile, address: str | None) -> None:
    private.name = player_name(private.name)
    if address := address or private.address:
        private.address = chosen_ip(address)
    if private.address and not is_own(private.address):
        raise FarkleError(
            f"{no_longer_own(private.address)} Give another: "
            "farkle resume --address IP, or --address 0.0.0.0 for any."
        )
    place = parse_place(private.code)
    if isinstance(place, RoomCode) or not private.pin:
        raise BadInput("It does not say where the table is.")
    private.backup = private.backup and checked_backup(private.backup)
    if private.identity:
        _check_identity(private.identity)


def _check_identity(identity: str) -> None:
    try:
        tls.own_pin(identity)
    except ValueError:
        raise BadInput("Its certificate is damaged.") from None
