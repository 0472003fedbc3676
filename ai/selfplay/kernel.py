"""The compiled game loop. It knows the order of turns, and neither scoring nor strategy.

Each game runs until it is over or needs something that the tables don't hold yet. Then it stops at
the start of that turn, with its dice rewound, and says what it needs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.jit import compiled
from ai.points.policy import Goal, aim
from ai.selfplay.arrays import (
    AS_USUAL,
    ENDLESS,
    FINISH_ROUND,
    FIRST_PLAY,
    INSTANT,
    LAST_TURN,
    NEEDS_PLAN,
    OFF_THE_TABLE,
    OVER,
    PLAN_BITS,
    PLANNED,
    UNKNOWN,
    WATCHFUL,
    Ints,
    Plans,
    Policies,
    Records,
    Terms,
    Throws,
)

Game = Any  # a record of GAME
Players = Any  # and its row of PLAYER records, by seat

_NONE, _LEAD, _GOALS = int(Goal.NONE), int(Goal.LEAD), int(max(Goal))
_u64: Any = np.uint64  # an unsigned index spares a look-up its test for a negative one

# Nothing here allocates, and counting references would treble the time.
_compiled = compiled(_nrt=False)
_inlined = compiled(_nrt=False, inline="never", forceinline=True)  # by LLVM, which is quicker at it
_aim = _inlined(aim)


@_inlined
def _sfc64(state: Any) -> Any:
    """The next word and the next state, exactly as numpy's SFC64 gives them."""
    a, b, c, counter = state
    word = a + b + counter
    turned = c << _u64(24) | c >> _u64(40)
    return word, (b ^ b >> _u64(11), c + (c << _u64(3)), turned + word, counter + _u64(1))


@_inlined
def _steps(terms: Terms, points: int) -> int:
    """Rounded up. Dividing floats is much the quicker, and exact at these sizes."""
    return int((points + terms.step - 1) / terms.step)


@_inlined
def _goal(
    terms: Terms, game: Game, players: Players, minimum: int, watchful: bool
) -> tuple[int, int]:
    """The player's Goal, and the steps that it takes."""
    seats, seat, closer = len(players), game.seat, game.closer
    score = players[_u64(seat)].score
    if terms.rounds or terms.ending == FINISH_ROUND:
        unanswered = seat == seats - 1
    else:
        following = seat + 1 if seat + 1 < seats else 0
        unanswered = terms.ending == INSTANT or seats == 1 or closer == following
    chasing = watchful and seats > 1 and (closer >= 0 or game.round == terms.rounds)
    behind = -(1 << 62)
    for rival in range(seats if chasing else 0):
        if rival != seat:
            behind = max(behind, players[rival].score - score)
    to_target = 0 if terms.rounds else terms.target - score
    goal, points = _aim(to_target, behind, minimum, terms.step, chasing, unanswered)
    return goal.value, _steps(terms, points)


@_inlined
def _cell(cells: NDArray[np.uint8], row: int, layer: int, kind: int) -> int:
    """What a cell holds; or, negated and less 1, the place of one that must be filled."""
    _, layers, kinds = cells.shape
    cell = int(cells[_u64(row), _u64(layer), _u64(kind)])
    return cell if cell != UNKNOWN else -1 - int((row * layers + layer) * kinds + kind)


@_inlined
def _by_policy(
    throws: Throws,
    cells: NDArray[np.uint8],
    usual: int,
    goal: int,
    short: int,
    kind: int,
    stake: int,
) -> int:
    """The play; 0 if the array stops short of it; or less, as from `_cell`."""
    closing = goal >= _LEAD or (goal != _NONE and throws.most[_u64(kind)] >= short)
    if max(stake, short if closing else 0) >= len(cells):
        return 0
    cell = _cell(cells, short, goal - 1, kind) if closing else AS_USUAL
    if cell == AS_USUAL:
        cell = _cell(cells, stake, usual, kind)
    return cell if cell < 0 else int(throws.plays[_u64(kind), _u64(cell - FIRST_PLAY)])


@_inlined
def _position(terms: Terms, game: Game, players: Players) -> int:
    """A hash of everything that a player can see at the start of a turn."""
    round_ = game.round if terms.rounds else 0
    key = _u64(round_ << 16 | game.seat << 8 | game.closer + 1)
    for seat in range(len(players)):
        player = players[_u64(seat)]
        standing = player.score << 8 | player.farkles << 1 | player.opened
        for part in (_u64(0), _u64(standing)):
            key = (key + part) * _u64(0x9E3779B97F4A7C15)
            key ^= key >> _u64(29)
    return np.int64(key).item()


@_inlined
def _plan(terms: Terms, plans: Plans, game: Game, players: Players) -> int:
    """The plan that the game was given, or else the one last given for its position, or -1.

    Threads share `recent` without a lock, since an entry is read or written in one piece.
    """
    key = _position(terms, game, players)
    tag, slot = key >> PLAN_BITS, _u64(key & (len(plans.recent) - 1))
    entry = plans.recent[slot]
    if entry and entry >> PLAN_BITS != tag:
        slot ^= _u64(1)
        entry = plans.recent[slot]
    if game.plan >= 0:
        plans.recent[slot] = entry = tag << PLAN_BITS | game.plan + 1
    return int(entry - (tag << PLAN_BITS) - 1) if entry >> PLAN_BITS == tag else -1


@_inlined
def _planned(throws: Throws, plans: Plans, plan: int, kind: int, stake: int, least: int) -> int:
    """The first of the allowed plays that is worth most; 0 if the plan stops short of them."""
    last = plans.bounds[plan, 1] - plans.bounds[plan, 0] - 1
    if stake + throws.most[kind] > last and not plans.whole[plan]:
        return 0
    best, chosen = -np.inf, 0
    for play in throws.plays[kind]:
        if not play:
            break
        after, left = stake + (play >> 3), play & 7
        place = plans.bounds[plan, left] + min(after, last)
        allowed = place < plans.bounds[plan, left + 1] and (left > 0 or after >= least)
        if allowed and plans.worths[place] > best:
            best, chosen = plans.worths[place], play
    return chosen


@_inlined
def _turn(
    terms: Terms, throws: Throws, policies: Policies, plans: Plans, game: Game, players: Players
) -> int:
    """The stake banked, 0 for a farkle, or -1 if the game had to stop."""
    player = players[_u64(game.seat)]
    bot, opened = player.bot, player.opened
    cells, style = policies.cells[bot], policies.styles[_u64(bot)]
    plan = _plan(terms, plans, game, players) if style == PLANNED else 0
    if plan < 0:
        game.stopped = NEEDS_PLAN
        return -1
    minimum = max(terms.bank_minimum, 0 if opened else terms.opening)
    goal, wanted = _goal(terms, game, players, minimum, style == WATCHFUL)
    usual = _GOALS + 2 * player.farkles + opened
    state = game.dice[0], game.dice[1], game.dice[2], game.dice[3]
    stake, count = 0, terms.dice
    while count:
        word, state = _sfc64(state)
        which = (word >> _u64(16)) * throws.ways[_u64(count)] >> _u64(48)
        kind = int(throws.kind[_u64(count), which])
        if not kind:
            stake = 0
            break
        if style == PLANNED:
            play = _planned(throws, plans, plan, kind, stake, _steps(terms, minimum))
        else:
            play = _by_policy(throws, cells, usual, goal, max(wanted - stake, 0), kind, stake)
        if play <= 0:
            game.stopped = -1 - play if play else OFF_THE_TABLE
            return -1
        stake, count = stake + (play >> 3), play & 7
    game.dice[0], game.dice[1], game.dice[2], game.dice[3] = state
    game.plan = -1
    return stake


@_inlined
def _settle(terms: Terms, game: Game, players: Players, stake: int) -> bool:
    """Score a turn and pass the dice. Does the game go on?"""
    seats, seat, banked = len(players), game.seat, stake > 0
    player = players[_u64(seat)]
    score = player.score + stake * terms.step
    player.opened |= banked
    if terms.farkle_penalty:
        streak = 0 if banked else player.farkles + 1
        if streak == terms.farkle_streak:
            score, streak = max(score - terms.farkle_penalty, terms.score_floor), 0
        player.farkles = streak
    player.score = score
    game.idle = 0 if score > game.highest else game.idle + 1
    game.highest = max(game.highest, score)
    following = seat + 1 if seat + 1 < seats else 0
    if game.closer < 0:
        game.decided += 1
        if not terms.rounds and score >= terms.target:
            game.closer = seat
    closer = game.closer
    if terms.rounds:
        over = following == 0 and game.round == terms.rounds
    else:
        last = closer if terms.ending == LAST_TURN else 0
        over = closer >= 0 and (terms.ending == INSTANT or following == last)
    game.seat = following
    game.round += following == 0
    endless = game.idle > terms.most_idle_turns or game.decided > terms.most_turns
    game.stopped = ENDLESS if endless else OVER
    return not (over or endless)


@_compiled
def advance(
    terms: Terms,
    throws: Throws,
    policies: Policies,
    plans: Plans,
    games: Records,
    seats: Records,
    which: Ints,
) -> None:
    """Play each of these games as far as it will go, or until one is found to be endless."""
    for index in which:
        game, players = games[index], seats[index]
        while True:
            stake = _turn(terms, throws, policies, plans, game, players)
            if stake < 0 or not _settle(terms, game, players, stake):
                break
        if game.stopped == ENDLESS:
            return
