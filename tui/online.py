"""What a terminal asks of a server, made from the flags, the settings or the menu's questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from farkle.errors import BadInput
from farkle.rulebook.plain import to_plain
from farkle.rulebook.rules import Rules
from farkle.storage.config import ROUTE_OPTIONS, blaming_config, load_config
from net.wire.codes import room_letters
from net.wire.online import (
    NewTable,
    ServerLink,
    TableOptions,
    is_link,
    owner_link,
    parse_link,
    table_link,
)
from net.wire.protocol import VERSION
from tui.console.output import Output
from tui.console.prompts import ask_until_read
from tui.reports.config import change_setting


def chosen_server(typed: str) -> ServerLink:
    """The link after `--server`, or with none the one in the settings."""
    if typed:
        return owner_link(typed)
    if not (usual := load_config().server):
        raise BadInput(
            "No server is remembered. Give its owner's link as --server=LINK, or save it "
            "with: farkle config server LINK"
        )
    with blaming_config("server"):
        return owner_link(usual)


def table_at(server: str, code: str) -> str:
    """The link for `--join=CODE --server`."""
    if is_link(code):
        raise BadInput("A table's link names its own server: leave --server out.")
    if not code and is_link(server) and parse_link(server).code:
        return server
    if not (letters := room_letters(code)):
        raise BadInput("At a server, join with the table's link or its four letters: --join=CODE")
    return str(replace(chosen_server(server), key="", code=letters))


def new_table(
    server: ServerLink,
    rules: Rules,
    name: str,
    bots: Sequence[str],
    options: Mapping[str, Any],
    *,
    watch: bool,
    first: str | None,
    target_chosen: bool | None = None,
    loadouts: Sequence[str],
    badges: Sequence[str],
) -> NewTable:
    return NewTable(
        version=VERSION,
        key=server.key,
        name=name,
        watch=watch,
        rules=to_plain(rules),
        target_chosen=target_chosen,
        bots=tuple(bots),
        loadouts=tuple(loadouts),
        badges=tuple(badges),
        first=first,
        options=TableOptions(**{key: v for key, v in options.items() if key not in ROUTE_OPTIONS}),
    )


def ask_table(out: Output) -> list[str]:
    """The flags that join the table whose link is pasted."""
    remembered = load_config().server
    question = "The table's link, or its four letters:" if remembered else "The table's link:"

    def flags(typed: str) -> list[str]:
        if remembered and (letters := room_letters(typed)):
            return ["--join", letters, "--server"]
        if not is_link(typed):
            raise BadInput("Paste the whole link, like https://dice.example/#BCDF-...")
        return ["--join", str(table_link(typed))]

    return ask_until_read(out, question, flags)


def ask_server(out: Output) -> None:
    """Asked once and kept in the settings, so that no command that is shown holds the key."""
    if not load_config().server:
        question = 'The "Owner link" that farkle serve printed (Esc goes back):'
        ask_until_read(out, question, lambda typed: change_setting("server", typed))
