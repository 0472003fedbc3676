"""Between turns: hands the kernel's records to the engine's rules, and stores the answers.

Its walks over the seats are those of farkle/game/turn_order.py and falls.py, whose frozen players
can't be compiled.
"""

from typing import Any

from ai.compute.jit import i64, inlined, share, u64
from ai.players.goals import aim, counted_lead
from ai.selfplay.arrays import ENDLESS, FOR_THE_ENGINE, OVER, KernelRules, Throws
from ai.selfplay.kernel_falls import bump, fall_to, note_bank
from ai.selfplay.match import gives_up, idle_turns
from farkle.rulebook.arithmetic import (
    BUMP_LAST,
    NO_BUMP,
    closes,
    is_last_turn,
    may_take,
    minimum_bank,
    next_streak,
    penalised,
    penalty_due,
    pit_binds,
    replies,
    way_out,
)

Game = Any  # a record of GAME
Players = Any  # and its row of PLAYER records, by seat

FAR = 1 << 40  # more points than any turn makes

share(aim, counted_lead, gives_up)


@inlined
def steps_in(terms: KernelRules, points: int) -> int:
    """Rounded up. Dividing floats is quicker, and exact at these sizes."""
    return int((points + terms.step - 1) / terms.step)


@inlined
def minimum_of(terms: KernelRules, player: Any) -> int:
    return minimum_bank(terms, player.opened, way_out(terms.pits, player.score))


@inlined
def in_pit(terms: KernelRules, player: Any) -> bool:
    return pit_binds(terms, player.opened, way_out(terms.pits, player.score))


@inlined
def room_for(terms: KernelRules, player: Any, stake: int) -> int:
    """The points that this turn may still add."""
    return terms.target - player.score - stake * terms.step if terms.exact_finish else FAR


@inlined
def _plays_on(game: Game, seat: int) -> bool:
    return not game.play_off or game.play_off >> seat & 1 != 0


@inlined
def following_of(game: Game, seats: int) -> int:
    seat = i64(game.seat)
    while True:
        seat = (seat + 1) * (seat + 1 < seats)
        if _plays_on(game, seat):
            return int(seat)


@inlined
def _replies(terms: KernelRules, game: Game, seats: int) -> int:
    place, playing = i64(game.seat), seats
    for seat in range(seats if game.play_off else 0):
        if not _plays_on(game, seat):
            place, playing = place - (seat < game.seat), playing - 1
    return int(replies(terms, place, playing, i64(game.closer), game.play_off != 0))


@inlined
def ends_play(terms: KernelRules, game: Game, seats: int) -> bool:
    return bool(is_last_turn(terms, game.closer, game.round) and not _replies(terms, game, seats))


@inlined
def best_rival(game: Game, players: Players) -> int:
    """The best score of the others who can still win."""
    best = -FAR
    for seat in range(len(players)):
        if seat != game.seat and _plays_on(game, seat):
            best = max(best, players[u64(seat)].score)
    return best if len(players) > 1 else 0


@inlined
def behind_by(bot: Any, game: Game, players: Players) -> int:
    """The best rival's lead, as far as this bot counts it."""
    behind = best_rival(game, players) - players[u64(game.seat)].score
    return counted_lead(behind, bot.most_behind)


@inlined
def _least_latest_bank(game: Game, players: Players, score: int) -> int:
    """Among the rivals on this score."""
    least = FAR
    for seat in range(len(players)):
        if seat != game.seat and _plays_on(game, seat) and players[u64(seat)].score == score:
            least = min(least, players[u64(seat)].latest_bank)
    return least


@inlined
def goal_of(terms: KernelRules, game: Game, players: Players, watchful: int) -> tuple[int, int]:
    """The mover's Goal, and its stake in steps."""
    seats, player = len(players), players[u64(game.seat)]
    chasing = watchful != 0 and seats > 1 and is_last_turn(terms, game.closer, game.round)
    behind = best_rival(game, players) - player.score if chasing else 0
    minimum, unanswered = minimum_of(terms, player), _replies(terms, game, seats) == 0
    score, latest = player.score, 0
    if terms.bump_number == BUMP_LAST and chasing:  # no other bump reads it
        latest = _least_latest_bank(game, players, score + behind)
    goal, points = aim(terms, score, behind, minimum, terms.step, chasing, unanswered, latest)
    return goal.value, steps_in(terms, points)


@inlined
def _decide(terms: KernelRules, game: Game, players: Players) -> bool:
    """Play has run its course. Do the tied play on?"""
    best, leaders, first = -FAR, 0, 0
    for seat in range(len(players)):
        score = players[u64(seat)].score
        if _plays_on(game, seat):
            if score > best:
                best, leaders, first = score, 0, seat
            leaders |= (score == best) << seat
    if terms.play_off and leaders != 1 << first:
        game.play_off, game.seat, game.round = leaders, first, game.round + 1
        return True
    game.winners, game.stopped = leaders, OVER
    return False


@inlined
def _score(
    terms: KernelRules, game: Game, players: Players, rings: Any, falls: Any, won: bool
) -> None:
    player, points = players[u64(game.seat)], game.stake * terms.step
    player.score += points
    player.opened |= points > 0
    if terms.undoes_banks and points:
        note_bank(player, rings[u64(game.seat)], points)
    if terms.bump_number != NO_BUMP and points and not won:
        bump(terms, game, players, rings, player.score - points, falls)
    if terms.farkle_penalty:
        farkles, farkled = player.farkles, points == 0 and not won
        player.farkles = next_streak(terms, farkles) * farkled
        if penalty_due(terms, farkles) & farkled:
            latest = i64(player.latest_bank)
            score = penalised(terms.penalty_number, terms.lowest_score, player.score, latest)
            fall_to(game, player, rings[u64(game.seat)], score)


@inlined
def end_turn(
    terms: KernelRules, throws: Throws, game: Game, players: Players, rings: Any, falls: Any,
    won: bool,
) -> bool:  # fmt: skip
    """Score the stake, which is 0 after a farkle, and pass the dice. Does the game go on?"""
    seat, stake, closer = game.seat, game.stake, game.closer
    player = players[u64(seat)]
    _score(terms, game, players, rings, falls, won)
    if game.stopped == FOR_THE_ENGINE:
        return False
    score, node = player.score, throws.nodes[u64(player.bot), u64(game.node)]
    game.idle = idle_turns(game.idle + 1, score, game.highest)
    game.highest = max(game.highest, score)
    game.decided += closer < 0
    game.turns += 1
    if gives_up(game.idle, game.decided):
        game.stopped = ENDLESS
        return False
    if won:
        game.winners, game.stopped = 1 << seat, OVER
        return False
    game.stake, game.node, game.usual = 0, 0, 0
    if closes(terms, closer, score):
        game.closer = seat
    if ends_play(terms, game, len(players)):
        return _decide(terms, game, players)
    following = following_of(game, len(players))
    game.round += following <= seat
    game.seat = following
    if terms.piggyback and stake and following != seat:
        taker = players[u64(following)]
        if may_take(terms, taker, stake * terms.step):
            game.offered, game.stake = 1, stake
            game.node = throws.taken[u64(taker.bot), u64(node.offer)]
    return True
