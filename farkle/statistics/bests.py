"""The little that records need of each save, kept so that a save is replayed only once.

With 10,000 saves, the end of a game then takes under a second, where replaying them all takes 16.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import fields, replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from farkle.game.state import played_alone
from farkle.rulebook.arithmetic import closes
from farkle.rulebook.rules import Rules, untimed
from farkle.statistics.summaries import Digest, saved_digest
from farkle.storage import store
from farkle.storage.files import edition, write_whole
from farkle.storage.folders import cache_folder
from farkle.storage.json_files import UNREADABLE

_VERSION = 4  # raise it when `bests_of` changes what it gives for a save
_KEEP_EVERY = 1000  # saves replayed, so that quitting during a long first pass wastes little


class Bests(msgspec.Struct, frozen=True, array_like=True):
    """People's bests in one game."""

    game: str  # its id
    fullness: tuple[int, int]  # of two copies of a game, the fuller one counts
    rules: str  # the same for the same rules
    untimed_rules: str  # the same for the same rules, to any target
    names: tuple[str, ...]
    turns: tuple[int, ...]  # by seat; 0 for a bot's
    wins: tuple[tuple[int, int, int], ...]  # seat, score and turns taken


class _Cache(msgspec.Struct):
    version: int
    saves: dict[bytes, Bests]  # by `_stamp`


def bests_of(game: Digest) -> Bests:
    """A win counts only if it was played for, to the end that the game began with."""
    rules, taken = game.setup.rules, Counter(seat for seat, _, _ in game.turns)
    seats = range(len(game.finishes))
    finished_alone = game.over and played_alone(game.finishes)
    return Bests(
        game.setup.id,
        game.fullness,
        _key(rules),
        _key(untimed(rules)),
        tuple(name for name, _, _ in game.finishes),
        tuple(game.best_turn(seat) if game.is_person(seat) else 0 for seat in seats),
        tuple(
            (seat, score, taken[seat])
            for seat, (_, score, won) in enumerate(game.finishes)
            if (won or finished_alone)
            and game.is_person(seat)
            and taken[seat]
            and not game.target_moved
            and (rules.rounds or closes(rules, -1, score))
        ),
    )


def saved_bests() -> list[Bests]:
    """The bests of every save that opens. It uses one core: forking is unsafe during a game."""
    known, found, replayed = _load(), dict[bytes, Bests](), 0
    for path in store.saves():
        with suppress(OSError):
            if (stamp := _stamp(path)) not in known:
                if not (game := saved_digest(path, lambda warning: None)):
                    continue
                known[stamp] = bests_of(game)
                if (replayed := replayed + 1) % _KEEP_EVERY == 0:
                    _keep(known)
            found[stamp] = known[stamp]
    if replayed or len(found) < len(known):
        _keep(found)
    return list(found.values())


@lru_cache(maxsize=256)
def _key(rules: Rules) -> str:
    """Equal rules have one key, though they differ in what changes no game, as the catalogue."""
    idle: dict[str, Any] = {each.name: each.default for each in fields(rules) if not each.compare}
    written = repr(replace(rules, **idle))
    return blake2b(written.encode(), digest_size=8).hexdigest()


def _stamp(save: Path) -> bytes:
    """It changes when the save does, or the private file that counts a bot's moves."""
    files = [edition(save)]
    with suppress(FileNotFoundError):
        files.append(edition(store.private_file(save)))
    return blake2b(repr((str(save), files)).encode(), digest_size=12).digest()


def _file() -> Path:
    return cache_folder() / "bests.msgpack"


def _load() -> dict[bytes, Bests]:
    with suppress(OSError, *UNREADABLE):
        cache = msgspec.msgpack.decode(_file().read_bytes(), type=_Cache)
        if cache.version == _VERSION:
            return cache.saves
    return {}


def _keep(saves: dict[bytes, Bests]) -> None:
    """It needs no lock: whatever another farkle writes over is only worked out again."""
    with suppress(OSError):
        write_whole(_file(), msgspec.msgpack.encode(_Cache(_VERSION, saves)))
