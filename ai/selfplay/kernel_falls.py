"""How scores fall in the kernel, and how it holds the banks that a fall undoes.

A player's latest bank is in their record, and those before it are in a ring. A game that undoes
more banks than its ring held is left to the engine. That holds them in a tuple, which can't be
compiled: see `with_score` in farkle/game/falls.py.
"""

from typing import Any

from ai.compute.jit import i64, inlined, u64
from ai.selfplay.arrays import EARLIER_BANKS, FOR_THE_ENGINE, KernelRules
from farkle.rulebook.arithmetic import list_bumps


@inlined
def note_bank(player: Any, ring: Any, points: int) -> None:
    if player.latest_bank:
        ring[u64(player.earlier) % u64(EARLIER_BANKS)] = player.latest_bank
        player.earlier += 1
    player.latest_bank = points


@inlined
def fall_to(game: Any, player: Any, ring: Any, score: int) -> None:
    """Take the lost points out of the ring, the latest bank first."""
    lost, player.score = player.score - score, score
    while player.latest_bank and lost >= player.latest_bank:
        lost, player.latest_bank = lost - player.latest_bank, 0
        if player.earlier:
            player.earlier -= 1
            place = u64(player.earlier) % u64(EARLIER_BANKS)
            player.latest_bank, ring[place] = ring[place], 0
            if not player.latest_bank:  # a later bank took its place
                game.stopped = FOR_THE_ENGINE
    player.latest_bank = max(player.latest_bank - lost, 0)


@inlined
def bump(terms: KernelRules, game: Any, players: Any, rings: Any, began: int, falls: Any) -> None:
    """After the mover's bank."""
    for n in range(3, list_bumps(terms.bump_number, players, i64(game.seat), began, 0, falls), 3):
        seat = u64(falls[n])
        fall_to(game, players[seat], rings[seat], falls[n + 1])
