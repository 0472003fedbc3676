"""What a bare `farkle resume` goes on with."""

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from farkle.errors import FarkleError
from farkle.game.table import Setup
from farkle.storage import store
from farkle.storage.folders import seats_folder, tables_folder
from farkle.text import shell_words

if TYPE_CHECKING:
    from net.files.private_file import GuestFile, HostFile


def latest(warn: store.Warn, *, anew: bool = False) -> "Path | HostFile | GuestFile | None":
    """A game's save, or the private file of a table that was left before its first game."""
    if anew:
        return next((path for path, game in store.unfinished(warn) if game.kind == "network"), None)
    path = _latest_game(warn)
    if tables_folder().is_dir():  # somebody here has been a host
        from net.rooms.resuming import open_lobby

        if (lobby := open_lobby(path)) and not lobby.game:
            return lobby
        path = Path(lobby.save) if lobby and lobby.save else path
    return _lobby_on_a_server(path) or path


def _latest_game(warn: store.Warn) -> Path | None:
    for path, setup in store.unfinished(warn):
        if setup.kind != "network":
            return path
        from net.rooms.resuming import best_copy

        if copy := best_copy(path, warn):
            return copy
    return None


def _lobby_on_a_server(newer_than: Path | None) -> "GuestFile | None":
    if not seats_folder().is_dir():  # nobody here has been a guest
        return None
    from net.files import tokens

    return tokens.lobby_on_a_server(newer_than)


def nothing_to_resume() -> NoReturn:
    last = next((path for path, game in store.games(lambda _: None) if game.state.over), None)
    command = shell_words("farkle", "resume", str(last))
    reopen = f", or reopen the last one with: {command}" if last else "."
    raise FarkleError(f"There is no unfinished game to resume. Start one with farkle play{reopen}")


def may_listen(setup: Setup) -> bool:
    """Can it open a port once it is resumed, even without --web? A score sheet can, with `qr`."""
    return setup.kind != "local"
