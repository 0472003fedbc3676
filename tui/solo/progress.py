"""How far each person has come, in a folder of their own."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import msgspec

from farkle.errors import BadInput
from farkle.storage.files import changing, read_text, reason, write_whole
from farkle.storage.folders import data_folder
from farkle.storage.record import UNREADABLE
from farkle.storage.store import Warn
from farkle.text import printable

_FILE = "progress.json"
_LARGEST = 8 << 20


class Progress(msgspec.Struct):
    """Other releases must read it: only add fields with defaults."""

    learnt: bool = False  # has finished the lessons
    won: dict[str, int] = {}  # ladder games, by the rival's trade
    lost: dict[str, int] = {}
    mended: set[str] = set()  # the drills that were last answered rightly


def everyones_folder() -> Path:
    return data_folder() / "progress"


def name_key(name: str) -> str:
    """A safe file name for a person, whose own name may hold any character."""
    return hashlib.sha256(name.casefold().encode()).hexdigest()[:16]


def folder_of(name: str) -> Path:
    return everyones_folder() / name_key(name)


def load_progress(name: str) -> Progress:
    """Raises BadInput for a damaged file, so that it is not replaced before it can be repaired."""
    if not (path := folder_of(name) / _FILE).exists():
        return Progress()
    try:
        return msgspec.json.decode(read_text(path, _LARGEST), type=Progress, strict=False)
    except UNREADABLE as error:
        advice = "Mend it, or delete it to start again."
        raise BadInput(f"{path} is damaged. {advice} ({printable(str(error)[:200])})") from None


def keep_progress(name: str, change: Callable[[Progress], object], warn: Warn) -> None:
    """Reads it afresh, as another farkle may have added to it. A failure never stops play."""
    path = folder_of(name) / _FILE
    try:
        with changing(path):
            change(progress := load_progress(name))
            write_whole(path, msgspec.json.encode(progress))
    except BadInput as error:
        warn(str(error))
    except OSError as error:
        warn(f"Can't keep your progress in {path}: {reason(error)}.")
