"""How scores fall in the kernel: the compiled twin of falls.py.

A player's latest bank is in their record, and those before it are in a ring. A game that undoes
more banks than its ring held is left to the engine.
"""

from typing import Any

from ai.selfplay.arrays import EARLIER_BANKS, FOR_THE_ENGINE, KernelRules
from ai.selfplay.kernel_throws import i64, inlined, u64
from farkle.rulebook.arithmetic import BUMP_LAST, bumped

_bumped = inlined(bumped)


@inlined
def note_bank(player: Any, ring: Any, points: int) -> None:
    if player.latest:
        ring[u64(player.earlier) % u64(EARLIER_BANKS)] = player.latest
        player.earlier += 1
    player.latest = points


@inlined
def fall_to(game: Any, player: Any, ring: Any, score: int) -> None:
    """As `with_score`."""
    lost, player.score = player.score - score, score
    while player.latest and lost >= player.latest:
        lost, player.latest = lost - player.latest, 0
        if player.earlier:
            player.earlier -= 1
            place = u64(player.earlier) % u64(EARLIER_BANKS)
            player.latest, ring[place] = ring[place], 0
            if not player.latest:  # a later bank took its place
                game.stopped = FOR_THE_ENGINE
    player.latest = max(player.latest - lost, 0)


@inlined
def bump(terms: KernelRules, game: Any, players: Any, rings: Any, began: int) -> None:
    """After the mover's bank. `moved` and `waiting` have a bit for each seat."""
    by = i64(game.seat)
    moved, waiting = 1 << by, 0
    while True:
        for seat in range(len(players)):
            rival = players[u64(seat)]
            if rival.score == players[u64(by)].score and not moved >> seat & 1:
                score = _bumped(terms.bump, rival.score, began, i64(rival.latest))
                if score < rival.score:
                    fall_to(game, rival, rings[u64(seat)], score)
                    moved, waiting = moved | 1 << seat, waiting | 1 << seat
        if not waiting or terms.bump != BUMP_LAST:
            return
        by = 0
        while not waiting >> by & 1:
            by += 1
        waiting ^= 1 << by
