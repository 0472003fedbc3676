"""How far each person has come, in a folder of their own."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

import msgspec

from farkle.errors import BadInput
from farkle.storage.files import file_key, reason
from farkle.storage.folders import data_folder
from farkle.storage.json_files import editing, read_json
from farkle.storage.store import Warn
from farkle.text import name_key

_FILE = "progress.json"


# Days until a drill comes back, after 0, 1 and 2 right answers in a row. After 3 it is learnt.
_WAITS = (1, 3, 7)


class Tried(msgspec.Struct, frozen=True):
    """A drill that has been answered, and is not yet learnt."""

    game: str  # the id of the game that it came from
    day: date
    right: int = 0  # times in a row

    def days_to_wait(self, today: date) -> int:
        """0 if it is due. So is one whose day is still to come, as the clock was wrong."""
        gone = (today - self.day).days
        wait = _WAITS[min(max(self.right, 0), len(_WAITS) - 1)]
        return max(wait - gone, 0) if gone >= 0 else 0

    @property
    def learnt(self) -> bool:
        return self.right >= len(_WAITS)


class Progress(msgspec.Struct):
    """Other releases must read it: only add fields with defaults."""

    learnt: bool = False  # has finished the lessons
    won: dict[str, int] = {}  # ladder games, by the rival's trade
    lost: dict[str, int] = {}
    mended: set[str] = set()  # the mistakes whose drills are learnt
    tried: dict[str, Tried] = {}  # by the drill's question


def everyones_folder() -> Path:
    return data_folder() / "progress"


def folder_name(name: str) -> str:
    """A safe file name for a person, whose own name may hold any character."""
    return file_key(name_key(name), 16)


def folder_of(name: str) -> Path:
    return everyones_folder() / folder_name(name)


def load_progress(name: str) -> Progress:
    """Raises BadInput for a damaged file, so that it is not replaced before it can be repaired."""
    if not (path := folder_of(name) / _FILE).exists():
        return Progress()
    return read_json(path, Progress, "Fix it, or delete it to start again.")


def keep_progress(name: str, change: Callable[[Progress], object], warn: Warn) -> None:
    """Reads it afresh, as another farkle may have added to it. A failure never stops play."""
    path = folder_of(name) / _FILE
    try:
        with editing(path, lambda: load_progress(name)) as progress:
            change(progress)
    except BadInput as error:
        warn(str(error))
    except OSError as error:
        warn(f"Can't keep your progress in {path}: {reason(error)}.")
