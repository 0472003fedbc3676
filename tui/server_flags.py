"""The flags that choose between a table on a server and one at this computer."""

import click

from farkle.storage.config import ROUTE_OPTIONS, load_config
from tui.options import flag, refuse, together, typed

_AT_HOME = (*ROUTE_OPTIONS, "web", "web_port")

flags = together(
    click.option(
        "--server",
        is_flag=False,
        flag_value="",
        metavar="[LINK]",
        help="Open the table on a server, by its owner's link or the one in your settings.",
    ),
    flag("--no-server", "Host on your own network, though your settings name a server."),
)


def chosen(server: str | None, *, no_server: bool, create: bool) -> str | None:
    """The link that was typed, or "" for the one in the settings. None means no server."""
    given = click.get_current_context().params
    if server is not None:
        refuse(["no_server"], "can't go with --server.")
        if given["web"] is False:
            raise click.UsageError("--no-web can't go with --server: every table there has a page.")
        unusable = [key for key in _AT_HOME if key != "web" and given[key] is not False]
        refuse(unusable, "is for a table on your own network, and can't go with --server.")
        return server
    if not create:
        refuse(["no_server"], "goes with --create.")
    at_home = no_server or not create or any(map(typed, _AT_HOME))
    return None if at_home or not load_config().server else ""
