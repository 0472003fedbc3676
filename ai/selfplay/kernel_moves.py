"""How the kernel finds each kind of bot's move, in the tables that choosing.py reads.

Each gives a play; or else 0, having said in the game why it must stop. The steps are those of
choosing.py, `Rookie` and `BankRule`, which play at a table and so must need no numba.
"""

from typing import Any

from ai.compute.arrays import Ints
from ai.compute.jit import i64, inlined, share, u64
from ai.players.chance import draw, is_content, is_tempted, mood, overlooks
from ai.players.goals import Goal, score_at_risk
from ai.players.policy import Reads
from ai.players.tables import BANK, SETTLED, TAKE, THROW, deciding, rank_of
from ai.selfplay.arrays import (
    ANSWER,
    ASK_THE_ENGINE,
    BANK_RULE,
    FOR_THE_ENGINE,
    MOVE,
    NO,
    ROOKIE,
    TURN_BOT,
    VERDICT,
    YES,
    Bots,
    Faces,
    KernelRules,
    Tables,
    Throws,
)
from ai.selfplay.kernel_tables import (
    cell,
    closing_table,
    key_for,
    mixed,
    note_for,
    order_in,
    usual_table,
)
from ai.selfplay.kernel_throws import (
    forced_keep,
    play_fits,
    play_wins,
    settled,
    singles_keep,
    ways_to_keep,
)
from ai.selfplay.kernel_turns import (
    FAR,
    Game,
    Players,
    best_rival,
    goal_of,
    in_pit,
    minimum_of,
    room_for,
    steps_in,
)
from ai.selfplay.packing import (
    BANKS,
    FARKLE,
    LEFT_SHIFT,
    MAY_BANK,
    MUST_BANK,
    VERDICT_STAKES,
    WINS,
    keep_and_banks,
    left_by,
    node_after,
    steps_of,
    verdict_cell,
)
from ai.turn.move_order import move_order

share(deciding, draw, is_content, is_tempted, mood, move_order, overlooks, rank_of, score_at_risk)

_LEAD, _EVERYTHING = int(Goal.LEAD), int(Reads.EVERYTHING)


@inlined
def _tables_reach(
    terms: KernelRules, tables: Tables, bot: Any, game: Game, players: Players, reach: int
) -> bool:
    """Find the game's tables for a choice that can bring the stake so far. Are both there?"""
    if not game.usual:  # which is once a turn
        game.goal, game.wanted = goal_of(terms, game, players, bot.watchful)
        game.least = steps_in(terms, minimum_of(terms, players[u64(game.seat)]))
        game.in_pit = in_pit(terms, players[u64(game.seat)])
    game.closing = 0
    if not usual_table(terms, tables, bot, game, players, reach):
        return False
    in_sight = game.goal >= _LEAD or (reach >= game.wanted and game.goal != 0)
    if not in_sight or bot.reads & _EVERYTHING:
        return True
    game.closing = closing_table(tables, bot, game, game.goal, max(game.wanted + 1, 0))
    return bool(game.closing != 0)


@inlined
def _closing(tables: Tables, game: Game, column: int, stake: int) -> int:
    return order_in(tables, game.closing, column, max(game.wanted - stake + 1, 0))


@inlined
def _rank(tables: Tables, game: Game, needed: int, column: int, stake: int, banks: int) -> int:
    closing = _closing(tables, game, column, stake) if needed else 0
    return rank_of(needed, closing, order_in(tables, game.usual, column, stake), banks)


@inlined
def _may_bank(play: int, short: int) -> bool:
    """With a stake that is so many steps short of the least bank."""
    return (play & MAY_BANK != 0) & (steps_of(play) >= short)


@inlined
def _first(
    tables: Tables, game: Game, columns: Any, plays: Ints, short: int, most: int
) -> tuple[int, int]:
    """The first in the tables of the plays that leave at `most` this stake, and its closing order.

    The choice is 128 for a bank, plus 127 less the play's place, since plays are listed by their
    `edge_order`. Far from a goal, nothing here is a branch.
    """
    closing, best = 0, -1
    for play in plays[: len(plays) if game.closing else 0]:
        after, node = game.stake + steps_of(play), u64(node_after(play))
        if after <= most:
            if not play & MUST_BANK:
                closing = max(closing, _closing(tables, game, columns[THROW, node], after))
            if _may_bank(play, short):
                closing = max(closing, _closing(tables, game, columns[BANK, node], after))
    closing = deciding(closing)
    for n in range(len(plays)):
        play = plays[u64(n)]
        after, node = game.stake + steps_of(play), u64(node_after(play))
        throwing = _rank(tables, game, closing, columns[THROW, node], after, 0) << 7
        banking = _rank(tables, game, closing, columns[BANK, node], after, 1) << 7
        throws = (after <= most) & (play & MUST_BANK == 0)
        banks = (after <= most) & _may_bank(play, short)
        rank = max(throwing | i64(throws) - 1, banking | i64(banks) - 1)
        best = max(best, rank | 127 - n)
    return best & 0xFF, closing


@inlined
def _chosen(plays: Ints, choice: int) -> int:
    return int(plays[u64(127 - (choice & 127))] | choice >> 7)


@inlined
def _chance(player: Any) -> float:
    player.luck, chance = draw(i64(player.luck))
    return chance


@inlined
def _content(terms: KernelRules, bots: Bots, player: Any, stake: int, play: int) -> bool:
    """Would a rookie bank this stake, after this play?"""
    at_risk = stake * terms.step + score_at_risk(terms, player)
    enough = bots.enough[u64(player.bot), u64(node_after(play))]
    return is_content(_chance(player), at_risk, enough)


@inlined
def _verdict(tables: Tables, bot: Any, game: Game, players: Players, stake: int, dice: int) -> int:
    """Does a bank rule bank this stake, with so many dice to throw?"""
    game.rival = best_rival(game, players)
    key = mixed(key_for(VERDICT, bot), players[u64(game.seat)].score)
    key = mixed(key, game.rival << 24 ^ stake // VERDICT_STAKES)
    return cell(tables, game, VERDICT, key, stake, verdict_cell(stake, dice))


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
def _only_keep(
    terms: KernelRules, faces: Faces, bot: Any, player: Any, throw: int, room: int
) -> int:
    """The one keep that the rules allow, or that a rookie notices; or else -1."""
    keep = forced_keep(terms, faces, throw, room) if terms.forced else -1
    if bot.style == ROOKIE and not faces.keeps[faces.starts[faces.shown[throw]]] & MUST_BANK:
        singles = singles_keep(terms, faces, throw, room, keep)
        if singles >= 0 and overlooks(_chance(player), left_by(faces.keeps[singles])):
            return singles
    return keep


@inlined
def nothing_to_bank(
    terms: KernelRules, faces: Faces, game: Game, players: Players, throw: int, plays: Ints
) -> bool:
    """Does a turn's last throw leave neither a bank nor a win?"""
    player = players[u64(game.seat)]
    room = room_for(terms, player, game.stake)
    outcome = settled(terms, plays, room)
    if outcome:
        return outcome == FARKLE
    short = steps_in(terms, minimum_of(terms, player)) - game.stake
    if terms.forced:
        return not _may_bank(faces.keeps[forced_keep(terms, faces, throw, room)], short)
    found = False
    for play in plays:
        found |= _may_bank(play, short) and play_fits(terms, play, room)
    return not found


@inlined
def by_policy(
    terms: KernelRules, throws: Throws, faces: Faces, bots: Bots, tables: Tables, game: Game,
    players: Players, throw: int, plays: Ints, ways: Ints,
) -> int:  # fmt: skip
    player, stake = players[u64(game.seat)], game.stake
    number, node = u64(player.bot), u64(game.node)
    bot, room = bots.about[number], room_for(terms, player, stake)
    steps, most = steps_of(plays[0]), FAR
    if terms.winning_hands or steps * terms.step >= room:
        outcome, most = settled(terms, plays, room), stake + (room - 1) // terms.step
        if outcome:
            return outcome
    if not _tables_reach(terms, tables, bot, game, players, min(stake + steps, most)):
        return 0
    keep = _only_keep(terms, faces, bot, player, throw, room)
    if keep >= 0:
        count = throws.nodes[number, node].count
        plays = ways[: ways_to_keep(faces, faces.left[number, node], count, throw, keep, ways)]
    columns, short = bots.columns[number], game.least - stake
    # A choice that one table settles alone is noted in it. That saves up to 40%.
    table, row = (game.closing, game.wanted - stake) if game.closing else (game.usual, stake)
    plain = (short <= 0 if game.closing else not game.in_pit) and keep < 0 and stake + steps <= most
    note = note_for(tables, table, row, len(throws.starts), throws.kinds[throw]) if plain else 0
    shift, closing = 16 * player.opened, SETTLED if game.closing else 0
    choice = tables.entries[u64(note)] >> shift & 0xFF
    if not choice:
        choice, closing = _first(tables, game, columns, plays, short, most)
        if note and (closing >= SETTLED or not game.closing):
            tables.entries[u64(note)] |= choice << shift
    play = _chosen(plays, choice)
    if play & MUST_BANK:
        return play
    after = stake + steps_of(play)
    allowed = _may_bank(play, short)
    if bot.style == ROOKIE and not closing:
        return play | BANKS if _content(terms, bots, player, after, play) and allowed else play
    if bot.style == BANK_RULE and allowed:
        dice = throws.nodes[number, u64(node_after(play))].count
        verdict = _verdict(tables, bot, game, players, after, dice)
        if verdict != NO:
            return play | BANKS if verdict else 0
        alike = ways[: _alike(plays, play, ways)]
        if len(alike) == 1:
            return play & ~BANKS
        return _chosen(alike, _first(tables, game, columns, alike, FAR, most)[0])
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
    if room > steps_of(plays[0]) * terms.step:
        room = FAR  # every keep fits, so it makes no difference
    elif not play_fits(terms, plays[-1], room) and settled(terms, plays, room) == FARKLE:
        return FARKLE
    seen = game.stake << 24 | minimum_of(terms, player)
    key = mixed(mixed(key_for(MOVE, bots.about[number]), seen), room)
    move = cell(tables, game, MOVE, key, 0, shown)
    if not move:
        return 0
    (keep, banks), count = keep_and_banks(move), throws.nodes[number, node].count
    ways_to_keep(
        faces, faces.left[number, node], count, throw, faces.starts[shown] + keep, ways[:1]
    )
    play = int(ways[0])
    return play | WINS | BANKS if play_wins(terms, play, room) else play | BANKS * banks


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
        key = mixed(key_for(ANSWER, bot), game.stake << 24 | minimum_of(terms, player))
        given = cell(tables, game, ANSWER, key, 0, throws.nodes[number, node].offer)
        if given != ASK_THE_ENGINE:
            return given
        game.stopped = FOR_THE_ENGINE
        return 0
    if not _tables_reach(terms, tables, bot, game, players, game.stake):
        return 0
    offer, full = bots.columns[number, TAKE, node], bots.columns[number, TAKE, 0]
    if bot.style == ROOKIE:
        taking = order_in(tables, game.usual, offer, game.stake)
        fresh = order_in(tables, game.usual, full, 0)
        return YES if is_tempted(_chance(player), taking, fresh) else NO
    closing = 0
    if game.closing:
        best = max(_closing(tables, game, offer, game.stake), _closing(tables, game, full, 0))
        closing = deciding(best)
    taking = _rank(tables, game, closing, offer, game.stake, 0)
    return YES if taking > _rank(tables, game, closing, full, 0, 0) else NO
