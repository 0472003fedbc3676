"""How two computers tell that their copies of a game are the same."""

import zlib
from collections.abc import Iterable

from farkle.game.actions import Entry
from farkle.game.notation import spell


def checksum(move: str, so_far: int) -> int:
    """The running CRC-32 by which a guest shows that its copy of a game is the host's."""
    return zlib.crc32(move.encode() + b"\n", so_far)


def check_of(entries: Iterable[Entry]) -> int:
    so_far = 0
    for entry in entries:
        so_far = checksum(spell(entry), so_far)
    return so_far
