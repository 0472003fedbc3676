"""How the kernel finds each kind of bot's move: in an array, in a plan, or as `rookie` does.

Each returns a play, as in `ThrowTable.plays`; or else -1, having said in the game why it must stop.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.compute.jit import compiled
from ai.players.chance import draw
from ai.players.policy import Goal, aim
from ai.selfplay.arrays import (
    AS_USUAL,
    FINISH_ROUND,
    FIRST_PLAY,
    FIRST_USUAL_LAYER,
    INSTANT,
    OFF_THE_TABLE,
    PLAN_BITS,
    TURN_BOT,
    UNKNOWN,
    WATCHFUL,
    KernelRules,
    Plans,
    Rookies,
    ThrowTable,
)

Game = Any  # a record of GAME
Players = Any  # and its row of PLAYER records, by seat

u64: Any = np.uint64  # an unsigned index spares a look-up its test for a negative one
inlined = compiled(_nrt=False, inline="never", forceinline=True)  # LLVM inlines faster than numba
_aim, _draw = inlined(aim), inlined(draw)
_LEAD = int(Goal.LEAD)
_TARGET = int(Goal.TARGET)


@inlined
def next_word(dice: Any) -> Any:
    """What numpy's SFC64 gives next, from its four words of state."""
    return dice[0] + dice[1] + dice[3]


@inlined
def drawn(dice: Any) -> Any:
    """The state of that generator once it has given the word."""
    _, b, c, count = dice
    mixed = (c << u64(24) | c >> u64(40)) + next_word(dice)
    return b ^ b >> u64(11), c + (c << u64(3)), mixed, count + u64(1)


@inlined
def kind_of(throws: ThrowTable, dice_left: int, word: Any) -> int:
    """The kind of the throw that this word picks, as in `dice.thrower`."""
    count = u64(dice_left)
    return int(throws.kind[count, (word >> u64(16)) * throws.ways[count] >> u64(48)])


@inlined
def _steps(terms: KernelRules, points: int) -> int:
    """Points as steps, rounded up. Dividing floats is quicker, and exact at these sizes."""
    return int((points + terms.step - 1) / terms.step)


@inlined
def _minimum(terms: KernelRules, player: Any) -> int:
    return max(terms.bank_minimum, 0 if player.opened else terms.opening)


@inlined
def layer_of(player: Any) -> int:
    """The compiled twin of `policy_arrays.usual_layer`."""
    return int(FIRST_USUAL_LAYER + 2 * player.farkles + player.opened)


@inlined
def _goal(terms: KernelRules, game: Game, players: Players, watchful: bool) -> tuple[int, int]:
    """The compiled twin of `policy.goal_for`: the mover's Goal, and its stake in steps."""
    seats, seat, closer = len(players), game.seat, game.closer
    player = players[u64(seat)]
    if terms.rounds or terms.ending == FINISH_ROUND:
        unanswered = seat == seats - 1
    else:
        following = seat + 1 if seat + 1 < seats else 0
        unanswered = terms.ending == INSTANT or seats == 1 or closer == following
    chasing = (closer >= 0 or game.round == terms.rounds) and seats > 1 and watchful
    behind = -(1 << 62)
    for rival in range(seats if chasing else 0):
        if rival != seat:
            behind = max(behind, players[rival].score - player.score)
    to_target = 0 if terms.rounds else terms.target - player.score
    goal, points = _aim(to_target, behind, _minimum(terms, player), terms.step, chasing, unanswered)
    return goal.value, _steps(terms, points)


@inlined
def _cell(cells: NDArray[np.uint8], game: Game, row: int, layer: int, kind: int) -> int:
    rows, layers, kinds = cells.shape
    if row >= rows:
        game.stopped = OFF_THE_TABLE
        return UNKNOWN
    cell = int(cells[u64(row), u64(layer), u64(kind)])
    if cell == UNKNOWN:
        game.stopped = (row * layers + layer) * kinds + kind
    return cell


@inlined
def by_policy(
    terms: KernelRules,
    throws: ThrowTable,
    cells: Any,
    style: int,
    game: Game,
    players: Players,
    kind: int,
) -> int:
    goal, wanted = _goal(terms, game, players, style == WATCHFUL)
    cell, short = AS_USUAL, max(wanted - game.stake, 0)
    if style != TURN_BOT and (goal >= _LEAD or (goal and throws.most[u64(kind)] >= short)):
        cell = _cell(cells, game, short, goal - 1, kind)
    if cell == AS_USUAL:
        cell = _cell(cells, game, game.stake, layer_of(players[u64(game.seat)]), kind)
    return -1 if cell == UNKNOWN else int(throws.plays[u64(kind), u64(cell - FIRST_PLAY)])


@inlined
def _position(terms: KernelRules, game: Game, players: Players) -> int:
    """A hash of everything that a player can see at the start of a turn."""
    round_ = game.round if terms.rounds else 0
    key = u64(round_ << 16 | game.seat << 8 | game.closer + 1)
    for seat in range(len(players)):
        player = players[u64(seat)]
        standing = player.score << 8 | player.farkles << 1 | player.opened
        for part in (u64(0), u64(standing)):
            key = (key + part) * u64(0x9E3779B97F4A7C15)
            key ^= key >> u64(29)
    return np.int64(key).item()


@inlined
def find_plan(terms: KernelRules, plans: Plans, game: Game, players: Players) -> int:
    """The plan that the game was given, or else the one last given for its position, or -1.

    Threads share `recent` without a lock, since an entry is read or written in one piece.
    """
    key = _position(terms, game, players)
    tag, slot = key >> PLAN_BITS, u64(key & (len(plans.recent) - 1))
    entry = plans.recent[slot]
    if entry and entry >> PLAN_BITS != tag:
        slot ^= u64(1)
        entry = plans.recent[slot]
    if game.plan >= 0:
        plans.recent[slot] = entry = tag << PLAN_BITS | game.plan + 1
    return int(entry - (tag << PLAN_BITS) - 1) if entry >> PLAN_BITS == tag else -1


@inlined
def by_plan(
    terms: KernelRules, throws: ThrowTable, plans: Plans, game: Game, players: Players, kind: int
) -> int:
    """The first of the allowed plays that is worth most."""
    plan, best, chosen = game.plan, -np.inf, 0
    last = plans.bounds[plan, 1] - plans.bounds[plan, 0] - 1
    if game.stake + throws.most[kind] > last and not plans.whole[plan]:
        game.stopped = OFF_THE_TABLE
        return -1
    minimum = _minimum(terms, players[u64(game.seat)])
    for play in throws.plays[kind]:
        if not play:
            break
        stake, left = game.stake + (play >> 3), play & 7
        place = plans.bounds[plan, left] + min(stake, last)
        allowed = place < plans.bounds[plan, left + 1] and (
            left > 0 or stake * terms.step >= minimum
        )
        if allowed and plans.worths[place] > best:
            best, chosen = plans.worths[place], play
    return chosen


@inlined
def _chance(rookies: Rookies, number: int, bot: int) -> float:
    """The next random number of a rookie in the game of this number."""
    rookies.states[number, u64(bot)], chance = _draw(rookies.states[number, u64(bot)])
    return chance


@inlined
def by_rookie(
    terms: KernelRules, rookies: Rookies, game: Game, players: Players, number: int, kind: int
) -> int:
    """The very move that `Rookie` makes, from the very same draws."""
    play, singles = int(rookies.keeps[kind, 0]), int(rookies.keeps[kind, 1])
    if not kind:
        return 0
    player = players[u64(game.seat)]
    if singles and _chance(rookies, number, player.bot) < 0.1:
        play = singles
    stake, left = game.stake + (play >> 3), play & 7
    near = game.closer >= 0 or terms.rounds or player.score + stake * terms.step >= terms.target
    goal, wanted = _goal(terms, game, players, True) if near else (0, 0)
    if goal >= _LEAD or (goal and stake >= wanted):
        content = stake >= wanted
    else:
        mood = 0.25 * 8.0 ** _chance(rookies, number, player.bot)
        content = stake * terms.step >= mood * rookies.enough[left]
    if left > terms.bankable and content and goal > _TARGET and goal != _LEAD:
        lesser = int(rookies.keeps[kind, 2])
        if lesser and game.stake + (lesser >> 3) >= wanted:
            return lesser
    allowed = stake * terms.step >= _minimum(terms, player) and left <= terms.bankable
    return play - left if content and allowed else play
