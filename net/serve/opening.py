"""From what someone asks for to a new table's file. Nothing that they send names a file."""

from dataclasses import replace
from functools import partial

import msgspec

from farkle.arguments import as_badges
from farkle.errors import BadInput
from farkle.game.state import MOST_SEATS
from farkle.rulebook.plain import to_plain
from farkle.rulebook.rules import Rules
from farkle.storage.catalogue import parse_loadout
from farkle.storage.full_game import chosen_rules
from farkle.text import new_name
from net.files.private_file import HostFile
from net.host.roster import unseated_host
from net.rooms.hosting import new_host_file
from net.rooms.running import seat_first_players
from net.serve import limits
from net.serve.checking import once_checked
from net.serve.journal import RoomFile, SheetFile
from net.serve.thinking import Thinking
from net.wire.codes import new_link_secret
from net.wire.copying import rules_from
from net.wire.online import NewTable, TableOptions
from net.wire.options import HostOptions, in_range
from net.wire.protocol import SavedPerson


async def new_file(wanted: NewTable, thinking: Thinking, *, owner: bool) -> RoomFile:
    """Raises BadInput, or FarkleError if the server is too busy to check the rules."""
    return await once_checked(partial(_new_file, wanted, thinking, owner=owner), thinking.judge)


def _new_file(wanted: NewTable, thinking: Thinking, *, owner: bool) -> RoomFile:
    rules = chosen_rules("classic") if wanted.rules is None else rules_from(wanted.rules)
    if wanted.kind == "sheet":
        seating = wanted.bots or wanted.loadouts or wanted.badges or wanted.first
        if seating or wanted.options != TableOptions():
            raise BadInput("A score sheet on a server takes rules, and nothing else.")
        thinking.check_game(rules, [])
        return SheetFile(
            web_code=new_link_secret(), rules=to_plain(rules), target_chosen=wanted.target_chosen
        )
    return _game_file(wanted, rules, thinking, owner=owner)


def _game_file(wanted: NewTable, rules: Rules, thinking: Thinking, *, owner: bool) -> HostFile:
    if not (wanted.token and wanted.name.strip()):
        raise BadInput("Give your name to open a table.")
    opener = SavedPerson(
        new_name(wanted.name),
        token=wanted.token,
        watching=wanted.watch,
        wants_seat=not wanted.watch,
        phone=wanted.phone,
        in_charge=True,
        with_code=True,
    )
    server = unseated_host("Server", [opener])
    file = new_host_file(_options(wanted.options, owner=owner), (opener, server))
    file.web_code = new_link_secret()
    for bot in wanted.bots:
        thinking.make_bot(bot)
    loadouts = [parse_loadout(text, rules) for text in wanted.loadouts]
    badges = as_badges(rules, wanted.badges, MOST_SEATS)
    seat_first_players(
        file,
        rules,
        wanted.bots,
        loadouts,
        wanted.first,
        badges,
        thinking.check_game,
        wanted.target_chosen,
    )
    return file


def _options(wanted: TableOptions, *, owner: bool) -> HostOptions:
    """A table with a turn clock is in a hurry, so there a bot covers for the absent as usual."""
    given = {key: v for key, v in msgspec.structs.asdict(wanted).items() if v is not None}
    usual = limits.USUAL_OPTIONS
    if wanted.turn_time:
        usual = replace(usual, grace=HostOptions().grace)
    options = in_range(replace(usual, **given))
    least, most = limits.TIMEOUTS
    modest = options.heartbeat >= limits.LEAST_HEARTBEAT and least <= options.timeout <= most
    if not (owner or modest):
        raise BadInput(
            f"On this server, --heartbeat must be at least {limits.LEAST_HEARTBEAT}, "
            f"and --timeout from {least} to {most}."
        )
    return options
