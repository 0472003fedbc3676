"""What a person at a terminal is asked before a game, with last time's answers on offer."""

import getpass
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Table
from farkle.rooms.local_file import LocalFile
from farkle.rooms.next_rules import NextRules, pick, rules_after
from farkle.rulebook.presets import title
from farkle.storage import store
from farkle.storage.config import load_config, set_value
from farkle.text import new_name, number
from tui.console.output import Output, at_a_terminal
from tui.console.prompts import Back, ask_players, ask_until_read, choose

BROWSE = 2.0  # seconds spent listening for the LAN's tables
_RECENT = 100  # saves, searched for last time's scored game


def login_name() -> str:
    with suppress(BadInput, ImportError, KeyError, OSError):
        return new_name(getpass.getuser().capitalize())
    return "Player"


def named_or_me(player: str | None) -> str:
    """The name given, or else the user's own. It never asks, so reports can use it."""
    return new_name(player) if player else load_config().name or login_name()


def ask_name(out: Output) -> str:
    """The name in the settings. It is asked for, and kept there, if there is none."""

    def kept(typed: str) -> str:
        name = new_name(typed or login_name())
        try:
            set_value("name", name)
        except FarkleError as error:  # the game needs the name, and not the file
            out.warn(str(error))
        return name

    question = f"What is your name? (Enter for {login_name()})"
    return load_config().name or ask_until_read(out, question, kept)


def unasked_rules(last: NextRules | None) -> NextRules:
    """Those that `ask_rules` would offer first."""
    return last or pick("")


def ask_rules(out: Output, last: NextRules | None = None) -> tuple[str | None, NextRules]:
    """A set's name, which is empty for the usual rules and None for `last`; and the rules.

    Unlike a room, it offers each set to its own target, since the target is the next question.
    """
    from farkle.words.rule_sets import rule_sets

    rows: dict[str | None, tuple[str, str]] = (
        {None: ("last time", title(last.rules))} if last else {}
    )
    rows[""] = "usual", title(pick("").rules)
    rows |= {name: (name, about) for name, (about, _) in rule_sets().items()}
    at = 0
    while True:
        at = choose(out, "Which rules? (Esc goes back)", list(rows.values()), at)
        name = list(rows)[at]
        picked = unasked_rules(last) if name is None else pick(name)
        with suppress(Back):  # the usual game's line has named its target
            return name, picked if name == "" else _ask_target(out, picked)


def _ask_target(out: Output, picked: NextRules) -> NextRules:
    if (rules := picked.rules).rounds:
        return picked
    return ask_until_read(
        out,
        f"What score wins? (Enter for {rules.target:,})",
        lambda typed: pick("", number(typed), rules) if typed else picked,
    )


def ask_scored_game(
    out: Output, given: NextRules | None, players: Sequence[str]
) -> tuple[NextRules, Sequence[str]]:
    """Whichever of the rules and the players were not given."""
    last_rules, names = (None, ()) if given and players else last_sheet()
    while True:
        picked = given or ask_rules(out, last_rules)[1]
        try:
            return picked, players or ask_players(out, picked.rules, names)
        except Back:
            if given:
                raise


def last_sheet() -> tuple[NextRules | None, Sequence[str]]:
    """The rules and the names to offer again."""
    if not (last := _last_saved_sheet()):
        return None, ()
    path, table = last
    private = store.private_of(path, table.setup.id, LocalFile) or LocalFile()
    return rules_after(table, private.target_chosen), table.state.names_in_order


def last_scored() -> Table | None:
    return last[1] if (last := _last_saved_sheet()) else None


def _last_saved_sheet() -> tuple[Path, Table] | None:
    games = store.games(lambda skipped: None, store.saves()[:_RECENT])
    return next(((path, table) for path, table in games if table.setup.kind == "score"), None)


def ask_table_nearby(out: Output, address: str | None) -> str:
    from farkle.rooms.ticker import run_loop
    from net.lan.discovery import find_tables

    out.console.print("Looking for tables on your network...")
    if not (tables := run_loop(find_tables(address, BROWSE))):
        raise FarkleError(
            "No table was found on your network. Ask the host for the lobby ID and give it "
            "as --join=ID, or host a table yourself: farkle play --create"
        )
    rows = [
        (
            str(table.place),
            (f"{table.host}'s table" if table.host else "A private table")
            + f", {table.rules}: {table.players} "
            + ("playing" if table.started else "waiting"),
        )
        for table in tables
    ]
    table = tables[choose(out, "Which table?", rows)]
    return (at_a_terminal() and not table.host and ask_room_code(out)) or str(table.place)


def ask_room_code(out: Output) -> str:
    """Empty if the player would rather ask the host to let them in."""
    from net.wire.codes import parse_code

    question = "Room code (or Enter, to ask the host):"
    return ask_until_read(out, question, lambda typed: typed and str(parse_code(typed)))
