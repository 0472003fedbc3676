"""The compiled game loop. It knows the order of turns under version 1's rules, and no scoring.

A game that needs something which the arrays don't hold yet stops before that throw, and says what.
"""

from typing import Any

from ai.compute.arrays import Ints
from ai.compute.jit import compiled
from ai.selfplay.arrays import (
    ENDLESS,
    INSTANT,
    LAST_TURN,
    NEEDS_PLAN,
    OVER,
    PLANNED,
    ROOKIE,
    TURN_BOT,
    KernelRules,
    Plans,
    Policies,
    Records,
    ThrowTable,
)
from ai.selfplay.kernel_moves import (
    Game,
    Players,
    by_plan,
    by_policy,
    by_rookie,
    drawn,
    find_plan,
    inlined,
    kind_of,
    next_word,
    u64,
)


@inlined
def _take_turn(
    terms: KernelRules, throws: ThrowTable, policies: Policies, plans: Plans, game: Game,
    players: Players, number: int,
) -> bool:  # fmt: skip
    """Throw until a bank or a farkle. False if the game stopped before that."""
    bot = players[u64(game.seat)].bot
    cells, style = policies.cells[bot], policies.styles[u64(bot)]
    throws = policies.every_throw if style >= TURN_BOT else throws
    if style == PLANNED:
        game.plan = find_plan(terms, plans, game, players)
        if game.plan < 0:
            game.stopped = NEEDS_PLAN
            return False
    while game.dice_left:
        dice: Any = game.dice[0], game.dice[1], game.dice[2], game.dice[3]
        kind = kind_of(throws, game.dice_left, next_word(dice))
        if style == PLANNED:
            play = by_plan(terms, throws, plans, game, players, kind)
        elif style == ROOKIE:
            play = by_rookie(terms, policies.rookies, game, players, number, kind)
        else:
            play = by_policy(terms, throws, cells, style, game, players, kind)
        if play < 0:
            return False
        game.dice[0], game.dice[1], game.dice[2], game.dice[3] = drawn(dice)
        game.stake, game.dice_left = (game.stake + (play >> 3)) * (kind != 0), play & 7
    return True


@inlined
def _end_turn(terms: KernelRules, game: Game, players: Players) -> bool:
    """Score the stake, which is 0 after a farkle, and pass the dice. Does the game go on?"""
    seat, stake, closer = game.seat, game.stake, game.closer
    player = players[u64(seat)]
    score = player.score + stake * terms.step
    player.opened |= stake > 0
    if terms.farkle_penalty:
        streak = (player.farkles + 1) * (stake == 0)
        if streak == terms.farkle_streak:
            score, streak = max(score - terms.farkle_penalty, terms.score_floor), 0
        player.farkles = streak
    player.score = score
    game.idle = (game.idle + 1) * (score <= game.highest)
    game.highest = max(game.highest, score)
    game.decided += closer < 0
    if game.idle > terms.most_idle_turns or game.decided > terms.most_turns:
        game.stopped = ENDLESS
        return False
    following = (seat + 1) * (seat + 1 < len(players))
    game.seat, game.stake, game.dice_left, game.plan = following, 0, terms.dice, -1
    game.round += following == 0
    if terms.rounds:
        over = game.round > terms.rounds
    elif closer < 0 and score < terms.target:
        over = False
    else:
        game.closer = closer if closer >= 0 else seat
        last = game.closer if terms.ending == LAST_TURN else 0
        over = terms.ending == INSTANT or following == last
    if over:
        game.stopped = OVER
    return not over


@compiled(_nrt=False)  # nothing here allocates, and counting references would treble the time
def advance(
    terms: KernelRules,
    throws: ThrowTable,
    policies: Policies,
    plans: Plans,
    games: Records,
    seats: Records,
    which: Ints,
) -> None:
    """Play each of these games as far as it will go, or until one is found to be endless."""
    for number in which:
        game, players = games[u64(number)], seats[u64(number)]
        while _take_turn(terms, throws, policies, plans, game, players, u64(number)):
            if not _end_turn(terms, game, players):
                break
        if game.stopped == ENDLESS:
            return
