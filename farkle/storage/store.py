"""Finding and reading saved games."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Setup, Table
from farkle.storage import record
from farkle.storage.files import decode, lock, plain_line_ends, read_bytes, write_whole
from farkle.storage.folders import saves_folder
from farkle.storage.json_files import json_or_none, read_json

LARGEST_SAVE = 8 << 20
SUFFIX = ".jsonl"
LINK = ".link"  # holds the path of a game that `--save` put somewhere else
SET_ASIDE = ".set-aside"  # ends the stem of a copy whose last moves the table went on without
NO_SAVES = "There is no saved game yet. Start one with: farkle play"

Warn = Callable[[str], None]
T = TypeVar("T")
P = TypeVar("P", bound="PrivateFile")
PRIVATE = ".private"  # added to the name of a save


def load(path: Path, warn: Warn) -> Table:
    data = read_bytes(path, LARGEST_SAVE)
    # A power cut can leave zeros where the last moves were. In UTF-16, one may end a character.
    # So, unlike a server's `journal.read`, this takes only zeros at the end as damage.
    end = len(data.rstrip(b"\0"))
    end += end % 2
    text = plain_line_ends(decode(data[:end], path)[0])
    try:
        table, torn = record.decode(text)
    except BadInput as error:
        raise BadInput(f"Can't open {path}. {error}") from None
    if torn or end < len(data):
        warn(f"The last line of {path} was cut short, so it is left out.")
    return table


def saves() -> list[Path]:
    """Every saved game's file, the most recently played first."""
    played = dict(_played())
    return sorted(played, key=lambda path: (played[path], path), reverse=True)


def any_saves() -> bool:
    return any(_played())


def _played() -> Iterator[tuple[Path, int]]:
    """Each save, and when it was last written."""
    with suppress(OSError):
        for path in saves_folder().absolute().iterdir():
            with suppress(OSError, ValueError):
                if path.suffix == LINK:
                    elsewhere = Path(path.read_text("utf-8", "surrogateescape"))
                    yield elsewhere, elsewhere.stat().st_mtime_ns
                elif _needs_no_link(path):
                    yield path, path.stat().st_mtime_ns


def _needs_no_link(path: Path) -> bool:
    """For a file in the saves folder."""
    return path.suffix.lower() == SUFFIX and not path.stem.endswith(SET_ASIDE)


def remember(path: Path) -> None:
    """Let `resume` and `stats` find a game that is saved outside the saves folder."""
    path, folder = path.absolute(), saves_folder().absolute()
    if path.parent != folder or not _needs_no_link(path):
        where = str(path).encode("utf-8", "surrogateescape")
        with suppress(OSError):
            write_whole(folder / (blake2b(where, digest_size=8).hexdigest() + LINK), where)


def games(warn: Warn, paths: Iterable[Path] | None = None) -> Iterator[tuple[Path, Table]]:
    """Every saved game that opens, the most recently played first."""
    for path in saves() if paths is None else paths:
        try:
            yield path, load(path, warn)
        except BadInput as error:
            warn(f"Skipped: {error}")


def latest(warn: Warn) -> tuple[Path, Table]:
    for game in games(warn):
        return game
    raise FarkleError(NO_SAVES)


def unfinished(warn: Warn) -> Iterator[tuple[Path, Setup]]:
    """The games that are waiting to be resumed, the most recently played first."""
    finished = set()
    for path, table in games(warn):
        if table.state.over:
            finished.add(table.setup.id)
        elif table.setup.id not in finished and can_resume(path, table):
            yield path, table.setup


def can_resume(path: Path, table: Table) -> bool:
    return not (table.state.over or in_use(path))


def in_use(path: Path) -> bool:
    """Is a running game saving to this file?"""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        return not lock(file)
    return False


def private_file(save: Path) -> Path:
    """Beside a save, for what the record must not hold: tokens, keys, this machine's options."""
    return save.with_name(save.name + PRIVATE)


def path_to_store(save: Path | None) -> str | None:
    """How a private file names a save. None if JSON can't hold the name, as it is not Unicode."""
    with suppress(UnicodeError):
        return str(save.absolute()).encode().decode() if save else None
    return None


def read_private(save: Path, shape: type[T]) -> T:
    return read_json(private_file(save), shape)


class PrivateFile(msgspec.Struct, kw_only=True):
    """What every private file may hold. Other releases must read them: only add defaults."""

    game: str = ""  # the id of the save that it belongs to
    bot_moves: tuple[int, ...] = ()  # by seat: choices that a bot made for a person
    web_port: int | None = None
    web_code: str = ""
    web_address: str | None = None

    def belongs_to(self, game: str) -> bool:
        """A local game's file from release 1.1 names no game."""
        return self.game in ("", game)


def private_of(save: Path, game: str, shape: type[P]) -> P | None:
    """None if it is missing or damaged, or was left by another game whose save had that name."""
    private = json_or_none(private_file(save), shape)
    return private if private and private.belongs_to(game) else None


def bot_moves(save: Path, game: Table) -> tuple[int, ...]:
    """For each seat, how many of a person's choices were left to a bot. Empty if unknown."""
    return (private_of(save, game.setup.id, PrivateFile) or PrivateFile()).bot_moves
