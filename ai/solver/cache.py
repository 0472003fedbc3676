"""Solved games on disk. A file that is missing, damaged or can't be written only costs a solve."""

import hashlib
import io
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from ai.solver.grid import LIMITS, Grid
from ai.solver.last_round import LastRound
from ai.solver.last_turn import LastTurns
from ai.solver.solution import RaceSolution, RoundsSolution, Solution
from ai.turn.graph import TurnGraph, turn_graph
from ai.turn.throws import Throws
from farkle.errors import BadInput
from farkle.storage.files import read_bytes, write_whole
from farkle.storage.folders import cache_folder

VERSION = 14  # raise it whenever the same grid would get different numbers, or another layout
MOST_KEPT = 256 << 20  # bytes; the oldest files make way
_SEAL = 32


def _seal(grid: Grid, *body: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(f"{VERSION} {grid!r}".encode())
    for piece in body:
        digest.update(piece)
    return digest.digest()


def path_for(grid: Grid) -> Path:
    return cache_folder() / f"{_seal(grid).hex()[:20]}.duel"


def _graphs(grid: Grid) -> list[TurnGraph]:
    return [turn_graph(grid.rules, loadout) for loadout in dict.fromkeys(grid.loadouts)]


def _pieces(solution: Solution) -> tuple[bytes, bytes, memoryview]:
    """The seal, the arrays, and the piggybacks' worths, which may be too large to copy."""
    turns, offers, file = solution.last_turns, solution.offers.data, io.BytesIO()
    arrays = [turns.reach, turns.ties, solution.table]
    for graph in _graphs(solution.grid):  # so that a first hint need not build it
        arrays += [graph.built[0], *graph.built[1]]
    if solution.last_round:
        arrays += solution.last_round.arrays
    for array in arrays:
        np.save(file, array)
    body = file.getvalue()
    return _seal(solution.grid, body, offers), body, offers


def encode(solution: Solution) -> bytes:
    return b"".join(_pieces(solution))


def decode(grid: Grid, data: bytes) -> Solution | None:
    """None unless these are, to the bit, the bytes written for this grid."""
    if data[:_SEAL] != _seal(grid, memoryview(data)[_SEAL:]):
        return None
    file = io.BytesIO(data)
    file.seek(_SEAL)
    turns, table = LastTurns(grid.step, np.load(file), np.load(file)), np.load(file)
    for graph in _graphs(grid):
        graph.built = np.load(file), Throws._make(np.load(file) for _ in Throws._fields)
    last_round = None
    if grid.has_last_round:
        last_round = LastRound(grid, *(np.load(file) for _ in fields(LastRound)[1:]))
    offers = np.frombuffer(data, np.float32, offset=file.tell())
    kind = RoundsSolution if grid.rules.rounds else RaceSolution
    return kind(
        grid, turns, table, offers.reshape(-1, turns.reach.shape[1], grid.shares), last_round
    )


def load(grid: Grid) -> Solution | None:
    path = path_for(grid)
    try:
        return decode(grid, read_bytes(path, min(path.stat().st_size, LIMITS.bytes)))
    except (OSError, BadInput):
        return None


def save(solution: Solution) -> None:
    path = path_for(solution.grid)
    with suppress(OSError):
        write_whole(path, *_pieces(solution))
        others = [(old.stat(), old) for old in path.parent.glob("*.duel") if old != path]
        kept = path.stat().st_size
        for facts, old in sorted(others, key=lambda other: -other[0].st_mtime):
            kept += facts.st_size
            if kept > MOST_KEPT:
                old.unlink()
