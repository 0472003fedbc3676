"""How the kernel finds a bot's tables and answers, and reads them.

Where one is missing, each function gives 0, having said in the game what it needs. A table is found
by a hash, which is made only when one is needed. kernel.py's `_memory` is read in every turn, so it
turns the same facts into a small index. `situations` is coarser, so that games may share a plan.
"""

from typing import Any

from ai.compute.jit import i64, inlined, share, u64
from ai.players.goals import Goal
from ai.players.policy import Reads
from ai.players.tables import NEVER
from ai.selfplay.arrays import CLOSING, OFFSET_BITS, USUAL, Int32s, KernelRules, Tables
from ai.selfplay.kernel_turns import (
    Game,
    Players,
    behind_by,
    ends_play,
    following_of,
    goal_of,
    minimum_of,
)
from ai.selfplay.packing import (
    standing,
)
from farkle.rulebook.arithmetic import may_take, penalty_due

ROWS, WHOLE, NOTES, NOTED_ROWS, COLUMNS = range(5)  # where a table begins; store.py has its layout

_SCORE, _LEAD, _FOLLOWER = int(Reads.SCORE), int(Reads.LEAD), int(Reads.FOLLOWER)
_PIT, _LATEST_BANK = int(Reads.PIT), int(Reads.LATEST_BANK)
_EVERYTHING, _WIN = int(Reads.EVERYTHING), int(Goal.WIN)


@inlined
def mixed(key: int, fact: int) -> int:
    """A hash of both."""
    bits = (u64(key) + u64(fact)) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(32)) * u64(0xD6E8FEB86659FD93)
    return int(i64(bits ^ bits >> u64(32)))


@inlined
def key_for(need: int, bot: Any) -> int:
    return mixed(need << 8, bot.alike)


@inlined
def slot_of(tables: Tables, key: int) -> Any:
    """Where a key is in the hash table, or else where it would go."""
    mask = len(tables.keys) - 1
    slot = key & mask
    while tables.keys[u64(slot)] and (tables.keys[u64(slot)] ^ key) >> OFFSET_BITS:
        slot = slot + 1 & mask
    return u64(slot)


@inlined
def find(tables: Tables, key: int) -> int:
    """Threads need no lock, since an entry is read or written in one piece."""
    entry = tables.keys[slot_of(tables, key)]
    return 0 if (entry ^ key) >> OFFSET_BITS else int(entry & (1 << OFFSET_BITS) - 1)


@inlined
def _needs(game: Game, need: int, key: int, about: int, place: int) -> int:
    game.stopped, game.key, game.about, game.place = need, key, about, place
    return 0


@inlined
def cell(tables: Tables, game: Game, need: int, key: int, about: int, place: int) -> int:
    """One answer of a user's bot."""
    first = find(tables, key)
    answer = int(tables.cells[u64(4 * first + place)]) if first else 0
    return answer if answer else _needs(game, need, key, about, place)


def reaches(entries: Int32s, table: Any, row: Any) -> Any:
    """Is there a table at this place, with this row? It also takes arrays."""
    held = (row < entries[u64(table + ROWS)]) | (entries[u64(table + WHOLE)] != 0)
    return (table != 0) & held


share(reaches)


@inlined
def _standing(player: Any) -> int:
    return standing(i64(player.farkles), i64(player.opened))


@inlined
def _usual_key(terms: KernelRules, bot: Any, game: Game, players: Players) -> int:
    """A hash of all that the bot `reads`."""
    player = players[u64(game.seat)]
    key = mixed(key_for(USUAL, bot), _standing(player) << 32 | i64(game.play_off))
    if bot.reads & _SCORE:
        key = mixed(key, player.score << 1 | (goal_of(terms, game, players, 0)[0] == _WIN))
    if bot.reads & _LEAD:
        key = mixed(key, behind_by(bot, game, players))
    if bot.reads & _FOLLOWER and not ends_play(terms, game, len(players)):
        taker = players[u64(following_of(game, len(players)))]
        key = mixed(key, i64(may_take(terms, taker, minimum_of(terms, player) or terms.step)))
    if bot.reads & _PIT:
        key = mixed(key, minimum_of(terms, player))
    if bot.reads & _LATEST_BANK and penalty_due(terms, player.farkles):
        key = mixed(key, player.latest_bank)
    if bot.reads & _EVERYTHING:
        round_ = i64(game.round) if terms.rounds else 0
        key = mixed(key, round_ << 16 | i64(game.seat) << 8 | game.closer + 1)
        for each in players:
            key = mixed(key, i64(each.latest_bank) << 40 ^ each.score << 8 | _standing(each))
    return key


@inlined
def usual_table(
    terms: KernelRules, tables: Tables, bot: Any, game: Game, players: Players, row: int
) -> int:
    """This turn's, as far as this row."""
    if not reaches(tables.entries, game.usual, row):
        key = _usual_key(terms, bot, game, players)
        game.usual = find(tables, key)
        if not reaches(tables.entries, game.usual, row):
            return _needs(game, USUAL, key, game.usual, row + 1)
    return int(game.usual)


@inlined
def closing_table(tables: Tables, bot: Any, game: Game, goal: int, row: int) -> int:
    key = mixed(key_for(CLOSING, bot), goal)
    table = find(tables, key)
    return (
        table if reaches(tables.entries, table, row) else _needs(game, CLOSING, key, goal, row + 1)
    )


@inlined
def note_for(tables: Tables, table: int, row: int, kinds: int, kind: int) -> int:
    """Where a table notes its choice from this class of throw; or 0, which holds 0."""
    entries = tables.entries
    noted = 0 <= row < entries[u64(table + NOTED_ROWS)]
    return int(entries[u64(table + NOTES)] + row * kinds + kind) if noted else 0


@inlined
def order_in(tables: Tables, table: int, column: int, row: int) -> int:
    entries, bounds = tables.entries, table + COLUMNS + column
    place = entries[u64(bounds)] + min(row, entries[u64(table + ROWS)] - 1)
    held = (place - entries[u64(bounds + 1)]) >> 63  # a mask, which spares a branch
    return int(NEVER ^ (NEVER ^ entries[u64(place)]) & held)
