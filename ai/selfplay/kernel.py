"""The compiled game loop. It knows the order of turns under the first rules, and no scoring.

Games go forward 64 abreast, one throw each at a time. Whether a turn goes on is luck, which a
processor can't predict, so it is never a branch: it only sets the game's bit for the next pass.

A game that needs something which the arrays don't hold yet stops before that throw, and says what.
"""

from typing import Any

from numba.cpython.unsafe.numbers import trailing_zeros

from ai.jit import compiled
from ai.selfplay.arrays import (
    ENDLESS,
    FIRST_PLAY,
    INSTANT,
    LAST_TURN,
    NEEDS_PLAN,
    OVER,
    PLANNED,
    ROOKIE,
    TURN_BOT,
    UNKNOWN,
    Ints,
    Plans,
    Policies,
    Records,
    Terms,
    Throws,
)
from ai.selfplay.kernel_moves import (
    Game,
    Players,
    by_plan,
    by_policy,
    by_rookie,
    find_plan,
    inlined,
    layer_of,
    u64,
)

_ABREAST = 64  # so that a set of them is one word


@inlined
def _next_game(abreast: Ints, todo: Any) -> Any:
    """The first game of a set, its bit, and the rest of the set."""
    rest = todo & todo - u64(1)
    return u64(abreast[u64(trailing_zeros(todo))]), todo ^ rest, rest


@inlined
def _word(dice: Any) -> Any:
    """What numpy's SFC64 gives next, from this state."""
    return dice[0] + dice[1] + dice[3]


@inlined
def _draw(dice: Any) -> None:
    """Step SFC64 past that word."""
    word, b, c = _word(dice), dice[1], dice[2]
    dice[0], dice[1] = b ^ b >> u64(11), c + (c << u64(3))
    dice[2], dice[3] = (c << u64(24) | c >> u64(40)) + word, dice[3] + u64(1)


@inlined
def _kind(throws: Throws, game: Game, word: Any) -> Any:
    count = u64(game.dice_left)
    return throws.kind[count, (word >> u64(16)) * throws.ways[count] >> u64(48)]


@inlined
def _make(game: Game, kind: int, play: int) -> Any:
    """Use up the throw and make the play. Returns 1 if the turn goes on."""
    _draw(game.dice)
    game.stake = (game.stake + (play >> 3)) * (kind != 0)
    game.dice_left = play & 7
    return u64((play & 7) + 7 >> 3)  # a comparison would be compiled to a branch


@compiled(_nrt=False, inline="never")  # apart, so that it has the registers to itself
def _usual_throws(throws: Throws, cells: Any, games: Records, abreast: Ints, todo: int) -> Any:
    """Finish turns from the usual moves. Returns the games with a throw that those can't settle.

    Nearly all throws are played here. It does as little as it can.
    """
    unusual = u64(0)
    while todo:
        again = u64(0)
        while todo:
            index, bit, todo = _next_game(abreast, todo)
            game = games[index]
            kind, cell = _kind(throws, game, _word(game.dice)), UNKNOWN
            if game.stake + throws.most[kind] < game.in_sight:
                cell = cells[u64(game.stake), u64(game.layer), kind]
            if cell == UNKNOWN:
                unusual |= bit
            else:
                again |= bit * _make(game, kind, throws.plays[kind, u64(cell - FIRST_PLAY)])
        todo = again
    return unusual


@inlined
def _throw(
    terms: Terms, throws: Throws, policies: Policies, cells: Any, plans: Plans,
    games: Records, seats: Records, number: int,
) -> Any:  # fmt: skip
    """Any throw, by any bot. Returns 1 if the turn goes on."""
    game, players = games[number], seats[number]
    kind, bot = int(_kind(throws, game, _word(game.dice))), players[u64(game.seat)].bot
    style = policies.styles[u64(bot)]
    if style == PLANNED:
        play = by_plan(terms, throws, plans, game, players, kind)
    elif style == ROOKIE:
        play = by_rookie(terms, policies.rookies, game, players, number, kind)
    else:
        play = by_policy(terms, throws, cells, style, game, players, kind)
    return _make(game, kind, play) if play >= 0 else u64(0)


@inlined
def _end_turn(terms: Terms, game: Game, players: Players) -> bool:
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
    player = players[u64(following)]
    game.layer = layer_of(player)
    if terms.rounds:
        game.round += following == 0
        over = game.round > terms.rounds
        game.in_sight = terms.rows if game.round < terms.rounds else 0
    elif closer < 0 and score < terms.target:
        over = False
        game.in_sight = min((terms.target - player.score) * terms.steps_a_point >> 32, terms.rows)
    else:
        game.closer, game.in_sight = closer if closer >= 0 else seat, 0
        last = game.closer if terms.ending == LAST_TURN else 0
        over = terms.ending == INSTANT or following == last
    if over:
        game.stopped = OVER
    return not over


@compiled(_nrt=False, inline="never")
def _end_turns(terms: Terms, games: Records, seats: Records, abreast: Ints, todo: int) -> Any:
    """Returns the games that have stopped, whether in this turn or at its end."""
    stopped = u64(0)
    while todo:
        index, bit, todo = _next_game(abreast, todo)
        if games[index].dice_left or not _end_turn(terms, games[index], seats[index]):
            stopped |= bit
    return stopped


@inlined
def _take_turns(
    terms: Terms, throws: Throws, policies: Policies, plans: Plans, games: Records, seats: Records,
    bot: int, abreast: Ints, movers: int,
) -> Any:  # fmt: skip
    """Play a bot's turn in each of these games. Returns those that stopped."""
    cells, style = policies.cells[bot], policies.styles[bot]
    todo, throwing = movers if style == PLANNED else u64(0), movers
    while todo:
        index, bit, todo = _next_game(abreast, todo)
        games[index].plan = find_plan(terms, plans, games[index], seats[index])
        if games[index].plan < 0:
            games[index].stopped, throwing = NEEDS_PLAN, throwing ^ bit
    while throwing:
        todo = _usual_throws(throws, cells, games, abreast, throwing) if len(cells) else throwing
        throwing = u64(0)
        while todo:
            index, bit, todo = _next_game(abreast, todo)
            goes_on = _throw(terms, throws, policies, cells, plans, games, seats, index)
            throwing |= bit * goes_on
    return _end_turns(terms, games, seats, abreast, movers)


@compiled(_nrt=False)  # nothing here allocates, and counting references would treble the time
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
    for first in range(0, len(which), _ABREAST):
        abreast = which[first : first + _ABREAST]
        live, turns, waiting = u64(0), 0, ~u64(0) >> u64(_ABREAST - len(abreast))
        # Bots follow each other in one order, so each game joins when its mover's turn comes up.
        while live or waiting:
            bot, todo = turns % len(policies.styles), waiting
            while todo:
                index, bit, todo = _next_game(abreast, todo)
                if seats[index, games[index].seat].bot == bot:
                    live, waiting = live | bit, waiting ^ bit
            kinds = policies.every_throw if policies.styles[bot] >= TURN_BOT else throws
            live ^= _take_turns(terms, kinds, policies, plans, games, seats, bot, abreast, live)
            turns += 1
        for index in abreast:
            if games[index].stopped == ENDLESS:
                return
