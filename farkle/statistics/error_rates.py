"""What reviews have found, kept by game so that reviewing a game again counts it once."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from farkle.errors import BadInput
from farkle.storage.files import read_bytes, write_whole
from farkle.storage.folders import data_folder
from farkle.storage.record import UNREADABLE

_LARGEST = 1 << 16


class Errors(msgspec.Struct, frozen=True):
    """One player's, in one game."""

    name: str
    decisions: Annotated[int, msgspec.Meta(ge=0, le=1 << 30)]
    error: Annotated[float, msgspec.Meta(ge=0, le=1 << 30)]


@dataclass(frozen=True, slots=True)
class ErrorRate:
    games: int = 0
    decisions: int = 0
    error: float = 0.0  # all the win chance given away, where 1 is a whole win

    @property
    def per_decision(self) -> float:
        return self.error / max(self.decisions, 1)


def _folder() -> Path:
    return data_folder() / "reviews"


def remember(game: str, players: Iterable[Errors]) -> None:
    """If the folder can't be written, the review goes uncounted."""
    # The id comes from a file that anyone may have written, so it is no safe file name.
    name = hashlib.sha256(game.encode(errors="replace")).hexdigest()[:24]
    with suppress(OSError):
        write_whole(_folder() / f"{name}.json", msgspec.json.encode(list(players)))


def error_rates() -> dict[str, ErrorRate]:
    """By casefolded name, over the games in which that player had a decision reviewed."""
    rates: dict[str, ErrorRate] = {}
    with suppress(OSError):
        for path in sorted(_folder().glob("*.json")):
            with suppress(BadInput, *UNREADABLE):
                for player in msgspec.json.decode(read_bytes(path, _LARGEST), type=list[Errors]):
                    if player.decisions:
                        old = rates.get(name := player.name.casefold(), ErrorRate())
                        decisions = old.decisions + player.decisions
                        rates[name] = ErrorRate(old.games + 1, decisions, old.error + player.error)
    return rates
