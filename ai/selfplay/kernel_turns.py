"""The kernel's order of turns: the compiled twin of turn_order.py, and of the bots' goals."""

from typing import Any

from ai.players.goals import aim
from ai.selfplay.arrays import (
    ENDLESS,
    FINISH_ROUND,
    FOR_THE_ENGINE,
    INSTANT,
    LAST_TURN,
    OVER,
    KernelRules,
    Throws,
)
from ai.selfplay.kernel_falls import bump, fall_to, note_bank
from ai.selfplay.kernel_throws import i64, inlined, u64
from farkle.rulebook.arithmetic import NO_BUMP, penalised, way_out

Game = Any  # a record of GAME
Players = Any  # and its row of PLAYER records, by seat

FAR = 1 << 40  # more points than any turn makes
_aim, _penalised, _way_out = inlined(aim), inlined(penalised), inlined(way_out)


@inlined
def steps_in(terms: KernelRules, points: int) -> int:
    """Rounded up. Dividing floats is quicker, and exact at these sizes."""
    return int((points + terms.step - 1) / terms.step)


@inlined
def _outside_pits(terms: KernelRules, player: Any) -> int:
    return max(terms.bank_minimum, 0 if player.opened else terms.opening)


@inlined
def minimum_of(terms: KernelRules, player: Any) -> int:
    return max(_outside_pits(terms, player), _way_out(terms.pits, player.score))


@inlined
def in_pit(terms: KernelRules, player: Any) -> bool:
    return minimum_of(terms, player) > _outside_pits(terms, player)


@inlined
def penalty_due(terms: KernelRules, player: Any) -> bool:
    return bool(player.farkles + 1 == terms.farkle_streak)


@inlined
def room_for(terms: KernelRules, player: Any, stake: int) -> int:
    """The points that this turn may still add."""
    return terms.target - player.score - stake * terms.step if terms.exact_finish else FAR


@inlined
def following_of(game: Game, seats: int) -> int:
    seat = i64(game.seat)
    while True:
        seat = (seat + 1) * (seat + 1 < seats)
        if not game.play_off or game.play_off >> seat & 1:
            return int(seat)


@inlined
def best_rival(game: Game, players: Players, among: int) -> int:
    """The best other score of the seats with a bit in `among`, or of all if that is 0."""
    best = -FAR
    for seat in range(len(players)):
        if seat != game.seat and (not among or among >> seat & 1):
            best = max(best, players[u64(seat)].score)
    return best if len(players) > 1 else 0


@inlined
def behind_by(bot: Any, game: Game, players: Players) -> int:
    """The best rival's lead, as far as this bot counts it."""
    behind = best_rival(game, players, game.play_off) - players[u64(game.seat)].score
    return int(min(max(behind, 0), bot.most_behind))


@inlined
def goal_of(terms: KernelRules, game: Game, players: Players, watchful: int) -> tuple[int, int]:
    """As `goals.goal_for`: the mover's Goal, and its stake in steps."""
    seats, seat, closer = len(players), game.seat, game.closer
    player, following = players[u64(seat)], following_of(game, len(players))
    if terms.rounds or terms.ending == FINISH_ROUND or game.play_off:
        unanswered = following <= seat
    else:
        at_once = terms.ending == INSTANT or terms.exact_finish != 0
        unanswered = at_once or seats == 1 or closer == following
    last_turn = closer >= 0 or 0 < terms.rounds <= game.round
    chasing = last_turn and seats > 1 and watchful != 0
    behind = best_rival(game, players, game.play_off) - player.score if chasing else 0
    to_target, minimum = (
        0 if terms.rounds else terms.target - player.score,
        minimum_of(terms, player),
    )
    bumps = terms.bump != NO_BUMP and player.score + behind > 0
    goal, points = _aim(to_target, behind, minimum, terms.step, chasing, unanswered, bumps)
    return goal.value, steps_in(terms, points)


@inlined
def _decide(terms: KernelRules, game: Game, players: Players) -> bool:
    """Play has run its course. Do the tied play on?"""
    best, leaders, first = -FAR, 0, 0
    for seat in range(len(players)):
        score = players[u64(seat)].score
        if not game.play_off or game.play_off >> seat & 1:
            if score > best:
                best, leaders, first = score, 0, seat
            leaders |= (score == best) << seat
    if terms.play_off and leaders != 1 << first:
        game.play_off, game.seat, game.round = leaders, first, game.round + 1
        return True
    game.winners, game.stopped = leaders, OVER
    return False


@inlined
def _score(terms: KernelRules, game: Game, players: Players, rings: Any, won: bool) -> None:
    """As `after_bank` and `after_farkle`."""
    player, points = players[u64(game.seat)], game.stake * terms.step
    player.score += points
    player.opened |= points > 0
    if terms.undoes_banks and points:
        note_bank(player, rings[u64(game.seat)], points)
    if terms.bump != NO_BUMP and points and not won:
        bump(terms, game, players, rings, player.score - points)
    if terms.farkle_penalty:
        player.farkles = (player.farkles + 1) * (points == 0 and not won)
        if player.farkles == terms.farkle_streak:
            player.farkles, latest = 0, i64(player.latest)
            score = _penalised(terms.farkle_penalty, terms.score_floor, player.score, latest)
            fall_to(game, player, rings[u64(game.seat)], score)


@inlined
def end_turn(
    terms: KernelRules, throws: Throws, game: Game, players: Players, rings: Any, won: bool
) -> bool:
    """Score the stake, which is 0 after a farkle, and pass the dice. Does the game go on?"""
    seat, stake, closer = game.seat, game.stake, game.closer
    player = players[u64(seat)]
    _score(terms, game, players, rings, won)
    if game.stopped == FOR_THE_ENGINE:
        return False
    score, node = player.score, throws.nodes[u64(player.bot), u64(game.node)]
    game.idle = (game.idle + 1) * (score <= game.highest)
    game.highest = max(game.highest, score)
    game.decided += closer < 0
    game.turns += 1
    if game.idle > terms.most_idle_turns or game.decided > terms.most_turns:
        game.stopped = ENDLESS
        return False
    if won:
        game.winners, game.stopped = 1 << seat, OVER
        return False
    following = following_of(game, len(players))
    game.stake, game.node, game.usual = 0, 0, 0
    if game.play_off:
        over = following <= seat
    elif terms.rounds:
        over = following == 0 and game.round >= terms.rounds
    elif closer < 0 and score < terms.target:
        over = False
    else:
        game.closer = closer if closer >= 0 else seat
        last = game.closer if terms.ending == LAST_TURN else 0
        over = terms.ending == INSTANT or following == last
    if over:
        return _decide(terms, game, players)
    game.round += following <= seat
    game.seat = following
    if terms.piggyback and stake and following != seat:
        taker = players[u64(following)]
        if (taker.opened or not terms.opening) and room_for(terms, taker, stake) > 0:
            game.offered, game.stake = 1, stake
            game.node = throws.taken[u64(taker.bot), u64(node.offer)]
    return True
