"""What reviews have found, kept by game so that reviewing a game again counts it once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import msgspec

from farkle.storage.files import file_key
from farkle.storage.folders import data_folder
from farkle.storage.json_files import json_or_none, write_json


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

    @classmethod
    def over(cls, games: Sequence[Errors]) -> Self:
        decisions = sum(game.decisions for game in games)
        return cls(len(games), decisions, sum(game.error for game in games))


def _folder() -> Path:
    return data_folder() / "reviews"


def review_key(game: str) -> str:
    """A game's id comes from a file that anyone may have written, so it is no safe file name."""
    return file_key(game, 24)


def remember(game: str, players: Iterable[Errors]) -> None:
    """If the folder can't be written, the review goes uncounted."""
    with suppress(OSError):
        write_json(_folder() / f"{review_key(game)}.json", list(players))


def reviews() -> dict[str, list[Errors]]:
    """By `review_key`, the players who had a decision reviewed."""
    found = {}
    with suppress(OSError):
        for path in sorted(_folder().glob("*.json")):
            if (players := json_or_none(path, list[Errors])) is not None:
                found[path.stem] = [player for player in players if player.decisions]
    return found
