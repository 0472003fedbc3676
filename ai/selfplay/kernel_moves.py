"""How the kernel finds each kind of bot's move: the compiled twin of choosing.py.

Each gives a play; or else 0, having said in the game why it must stop.
"""

from typing import Any, NamedTuple

from ai.compute.arrays import Ints
from ai.players.chance import OVERLOOKS, draw, mood
from ai.players.goals import Goal
from ai.players.policy import Reads
from ai.players.tables import AS_USUAL, BANK, TAKE, THROW
from ai.selfplay.arrays import (
    ANSWER,
    ASK_THE_ENGINE,
    BANK_RULE,
    BANKS,
    FARKLE,
    FOR_THE_ENGINE,
    LEFT_SHIFT,
    MAY_BANK,
    MOVE,
    NO,
    NODE_MASK,
    NODE_SHIFT,
    ROOKIE,
    STEPS_SHIFT,
    TURN_BOT,
    VERDICT,
    VERDICT_STAKES,
    WINS,
    YES,
    Bots,
    Faces,
    KernelRules,
    Tables,
    Throws,
)
from ai.selfplay.kernel_tables import cell, closing_table, key_for, mixed, order_in, usual_table
from ai.selfplay.kernel_throws import (
    fits,
    forced_keep,
    i64,
    inlined,
    settled,
    singles_keep,
    u64,
    ways_to_keep,
)
from ai.selfplay.kernel_turns import (
    FAR,
    Game,
    Players,
    best_rival,
    goal_of,
    minimum_of,
    room_for,
    steps_in,
)

_draw, _mood = inlined(draw), inlined(mood)
_LEAD, _EVERYTHING = int(Goal.LEAD), int(Reads.EVERYTHING)


class Turn(NamedTuple):
    """The tables for one choice."""

    usual: int  # 0 if either is missing
    closing: int  # 0 if no goal is in sight
    wanted: int


@inlined
def _turn(
    terms: KernelRules, tables: Tables, bot: Any, game: Game, players: Players, reach: int
) -> Turn:
    """For a choice that can bring the stake so far."""
    usual = usual_table(terms, tables, bot, game, players, reach)
    goal, wanted = goal_of(terms, game, players, bot.watchful)
    if not usual or bot.reads & _EVERYTHING or not (goal >= _LEAD or (goal and reach >= wanted)):
        return Turn(usual, 0, wanted)
    closing = closing_table(tables, bot, game, goal, max(wanted + 1, 0))
    return Turn(usual if closing else 0, closing, wanted)


@inlined
def _order(tables: Tables, turn: Turn, column: int, stake: int) -> int:
    """The closing order, over the usual one."""
    order = order_in(tables, turn.usual, column, stake) + (1 << 31)
    if turn.closing:
        order += order_in(tables, turn.closing, column, max(turn.wanted - stake + 1, 0)) << 32
    return order


@inlined
def _first(
    tables: Tables, turn: Turn, columns: Any, plays: Ints, stake: int, least: int, most: int
) -> tuple[int, int]:
    """The first in the tables of the plays that leave at `most` this stake, and its closing order.

    Ties go to a bank and then to the greater play.
    """
    throwing = banking = throw = bank = -1
    for play in plays:
        after, node = stake + (play >> STEPS_SHIFT), u64(play >> NODE_SHIFT & NODE_MASK)
        if after <= most:
            order = _order(tables, turn, columns[THROW, node], after)
            if order > throwing or (order == throwing and play > throw):
                throwing, throw = order, play
            if play & MAY_BANK and after >= least:
                order = _order(tables, turn, columns[BANK, node], after)
                if order > banking or (order == banking and play > bank):
                    banking, bank = order, play
    return (bank | BANKS, banking >> 32) if banking >= throwing else (throw, throwing >> 32)


@inlined
def _chance(player: Any) -> float:
    player.luck, chance = _draw(i64(player.luck))
    return chance


@inlined
def _content(terms: KernelRules, bots: Bots, player: Any, stake: int, play: int) -> bool:
    """As `Rookie` judges the stake after a play, from the very same draw."""
    at_risk = stake * terms.step
    if terms.loses_all and player.farkles + 1 == terms.farkle_streak:
        at_risk += player.score
    enough = bots.enough[u64(player.bot), u64(play >> NODE_SHIFT & NODE_MASK)]
    return bool(at_risk >= _mood(_chance(player)) * enough)


@inlined
def _verdict(
    terms: KernelRules, tables: Tables, bot: Any, game: Game, players: Players, play: int
) -> int:
    """Does a bank rule bank this play?"""
    stake, left = game.stake + (play >> STEPS_SHIFT), play >> LEFT_SHIFT & 7
    key = mixed(key_for(VERDICT, bot), players[u64(game.seat)].score)
    key = mixed(key, best_rival(game, players, 0) << 24 ^ stake // VERDICT_STAKES)
    place = stake % VERDICT_STAKES * 6 + (left if left else terms.dice) - 1
    return cell(tables, game, VERDICT, key, stake, place)


@inlined
def _alike(plays: Ints, play: int, ways: Ints) -> int:
    """Lists those that pay the same with as many dice, and says how many."""
    found = 0
    for each in plays:
        if each >> LEFT_SHIFT == play >> LEFT_SHIFT:
            ways[found] = each
            found += 1
    return found


@inlined
def by_policy(
    terms: KernelRules, throws: Throws, faces: Faces, bots: Bots, tables: Tables, game: Game,
    players: Players, throw: int, plays: Ints, ways: Ints,
) -> int:  # fmt: skip
    player, stake = players[u64(game.seat)], game.stake
    number, node = u64(player.bot), u64(game.node)
    bot, room = bots.about[number], room_for(terms, player, stake)
    outcome = settled(terms, plays, room)
    if outcome:
        return outcome
    most = stake + (room // terms.step if terms.exact_finish else FAR)
    turn = _turn(terms, tables, bot, game, players, min(stake + (plays[0] >> STEPS_SHIFT), most))
    if not turn.usual:
        return 0
    keep = forced_keep(terms, faces, throw, room) if terms.forced else -1
    if bot.style == ROOKIE:
        singles = singles_keep(terms, faces, throw, room, keep)
        if singles >= 0 and _chance(player) < OVERLOOKS:
            keep = singles
    if keep >= 0:
        count = throws.nodes[number, node].count
        plays = ways[: ways_to_keep(faces, faces.left[number, node], count, throw, keep, ways)]
    columns, least = bots.columns[number], steps_in(terms, minimum_of(terms, player))
    usual = Turn(turn.usual, 0, 0)
    play, closing = _first(tables, turn, columns, plays, stake, least, most)
    if closing == AS_USUAL:
        play, closing = _first(tables, usual, columns, plays, stake, least, most)
    after = stake + (play >> STEPS_SHIFT)
    allowed = play & MAY_BANK and after >= least
    if bot.style == ROOKIE and not closing:
        return play | BANKS if _content(terms, bots, player, after, play) and allowed else play
    if bot.style == BANK_RULE and allowed:
        verdict = _verdict(terms, tables, bot, game, players, play)
        if verdict != NO:
            return play | BANKS if verdict else 0
        alike = ways[: _alike(plays, play, ways)]
        return _first(tables, turn, columns, alike, stake, FAR, most)[0]
    return play


@inlined
def by_turn_bot(
    terms: KernelRules, throws: Throws, faces: Faces, bots: Bots, tables: Tables, game: Game,
    players: Players, throw: int, plays: Ints, ways: Ints,
) -> int:  # fmt: skip
    """It names only faces, and may pass up a win."""
    player, shown = players[u64(game.seat)], faces.shown[throw]
    number, node = u64(player.bot), u64(game.node)
    room = room_for(terms, player, game.stake)
    if room > (plays[0] >> STEPS_SHIFT) * terms.step:
        room = 0  # every keep fits, so it makes no difference
    elif not fits(terms, plays[-1], room) and settled(terms, plays, room) == FARKLE:
        return FARKLE
    key = mixed(mixed(key_for(MOVE, bots.about[number]), game.stake << 1 | player.opened), room)
    move = cell(tables, game, MOVE, key, room, shown)
    if not move:
        return 0
    keep, count = faces.starts[shown] + (move - 1 >> 1), throws.nodes[number, node].count
    ways_to_keep(faces, faces.left[number, node], count, throw, keep, ways)
    play = int(ways[0])
    lands = room != 0 and (play >> STEPS_SHIFT) * terms.step == room
    return play | WINS | BANKS if play & WINS or lands else play | move - 1 & BANKS


@inlined
def answer(
    terms: KernelRules, throws: Throws, bots: Bots, tables: Tables, game: Game, players: Players
) -> int:
    """YES or NO to a piggyback, or 0."""
    player = players[u64(game.seat)]
    number, node = u64(player.bot), u64(game.node)
    bot = bots.about[number]
    if not bot.piggybacks:
        return NO
    if bot.style == TURN_BOT:
        key = mixed(key_for(ANSWER, bot), game.stake << 1 | player.opened)
        given = cell(tables, game, ANSWER, key, 0, throws.nodes[number, node].offer)
        if given != ASK_THE_ENGINE:
            return given
        game.stopped = FOR_THE_ENGINE
        return 0
    turn = _turn(terms, tables, bot, game, players, game.stake)
    if not turn.usual:
        return 0
    taking = _order(tables, turn, bots.columns[number, TAKE, node], game.stake)
    fresh = _order(tables, turn, bots.columns[number, TAKE, 0], 0)
    if bot.style == ROOKIE:
        daring = _mood(_chance(player)) ** 0.5
        return YES if daring * (taking - (1 << 31)) > fresh - (1 << 31) else NO
    return YES if taking > fresh else NO
