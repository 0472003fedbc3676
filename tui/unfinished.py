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
    if tables_folder().is_dir() or seats_folder().is_dir():  # somebody here has been at a table
        from net.files.spares import latest_table

        return latest_table(path)
    return path


def _latest_game(warn: store.Warn) -> Path | None:
    for path, setup in store.unfinished(warn):
        if setup.kind != "network":
            return path
        from net.rooms.resuming import best_copy

        if copy := best_copy(path, setup.id, warn):
            return copy
    return None


def nothing_to_resume() -> NoReturn:
    last = next((path for path, game in store.games(lambda _: None) if game.state.over), None)
    command = shell_words("farkle", "resume", str(last))
    reopen = f", or reopen the last one with: {command}" if last else "."
    raise FarkleError(f"There is no unfinished game to resume. Start one with farkle play{reopen}")


def may_listen(setup: Setup) -> bool:
    """Can it open a port once it is resumed, even without --web? A score sheet can, with `qr`."""
    return setup.kind != "local"
