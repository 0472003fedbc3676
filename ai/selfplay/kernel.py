"""The compiled game loop. Its keeps come from the turn graph, and other rules from arithmetic.py.

A game that needs something which the tables don't hold yet stops before that throw, and says what.
"""

from typing import Any

from ai.compute.arrays import Ints
from ai.compute.jit import compiled, inlined, u64
from ai.players.policy import Reads
from ai.selfplay.arrays import (
    ENDLESS,
    OVER,
    TURN_BOT,
    YES,
    Bots,
    Faces,
    Int32s,
    KernelRules,
    Records,
    Tables,
    Throws,
)
from ai.selfplay.kernel_moves import answer, by_policy, by_turn_bot, nothing_to_bank
from ai.selfplay.kernel_throws import drawn, next_word, throw_of
from ai.selfplay.kernel_turns import (
    FAR,
    Game,
    Players,
    behind_by,
    end_turn,
    in_pit,
    minimum_of,
    steps_in,
)
from ai.selfplay.packing import (
    BANKS,
    FARKLE,
    MUST_BANK,
    WINS,
    node_after,
    recalled,
    remembered_move,
    standing,
    steps_of,
)
from farkle.rulebook.arithmetic import is_last_turn, penalty_due

_STOPPED, _ENDED, _WON = range(3)
_LEAD, _LATEST_BANK = int(Reads.LEAD), int(Reads.LATEST_BANK)


# A small index, since it is read in every turn. Its facts are among those that `_usual_key` hashes.
@inlined
def _memory(terms: KernelRules, bots: Bots, game: Game, players: Players) -> tuple[int, int]:
    """This turn's layer of `remembered`, and the stake below which the bot's moves are steady."""
    player = players[u64(game.seat)]
    bot = bots.about[u64(player.bot)]
    if not bot.steady or is_last_turn(terms, game.closer, game.round):
        return 0, 0
    if bot.reads & _LATEST_BANK and penalty_due(terms, player.farkles):
        return 0, 0
    pit = steps_in(terms, minimum_of(terms, player)) if in_pit(terms, player) else 0
    behind = behind_by(bot, game, players) if bot.reads & _LEAD else 0
    lead = steps_in(terms, behind) if behind else 0
    layer = (lead * bots.pit_layers + pit) * bots.streak_layers
    layer += standing(player.farkles, player.opened)
    _, layers, rows, _ = bots.remembered.shape
    if pit >= bots.pit_layers or lead * terms.step != behind or layer >= layers:
        return 0, 0
    return layer, min(FAR if terms.rounds else steps_in(terms, terms.target - player.score), rows)


@inlined
def _take_turn(
    terms: KernelRules, throws: Throws, faces: Faces, bots: Bots, tables: Tables, game: Game,
    players: Players, ways: Ints,
) -> int:  # fmt: skip
    """Throw until a bank, a farkle or a win, unless the game must stop before that."""
    player = players[u64(game.seat)]
    if game.offered:
        given = answer(terms, throws, bots, tables, game, players)
        if not given:
            return _STOPPED
        game.offered = 0
        if given != YES:
            game.stake, game.node = 0, 0
    bot, nodes = bots.about[u64(player.bot)], throws.nodes[u64(player.bot)]
    layer, clear = _memory(terms, bots, game, players)
    remembered = bots.remembered[u64(bot.alike), u64(layer)]
    while True:
        dice: Any = game.dice[0], game.dice[1], game.dice[2], game.dice[3]
        throw, before = throw_of(throws, nodes[u64(game.node)], next_word(dice)), game.stake
        move = remembered[u64(before), u64(bots.column[throw])] if before < clear else 0
        reach, stake, node, flags = recalled(move)
        if not move or reach >= clear:
            kind = u64(throws.kinds[throw])
            plays = throws.plays[throws.starts[kind] : throws.starts[kind + u64(1)]]
            if not kind or (
                plays[0] & MUST_BANK and nothing_to_bank(terms, faces, game, players, throw, plays)
            ):
                play = FARKLE
            elif bot.style == TURN_BOT:
                play = by_turn_bot(
                    terms, throws, faces, bots, tables, game, players, throw, plays, ways
                )
            else:
                play = by_policy(
                    terms, throws, faces, bots, tables, game, players, throw, plays, ways
                )
            if not play:
                return _STOPPED
            stake = 0 if play == FARKLE else before + steps_of(play)
            node, flags = node_after(play), play & (BANKS | WINS)
            reach = before + (steps_of(plays[0]) if kind else 0)
            if reach < clear and not flags & WINS:
                move = remembered_move(reach, stake, node, flags)
                remembered[u64(before), u64(bots.column[throw])] = move
        game.dice[0], game.dice[1], game.dice[2], game.dice[3] = drawn(dice)
        game.stake, game.node = stake, node
        if flags:
            return _WON if flags & WINS else _ENDED


@compiled(_nrt=False)  # nothing here allocates, and counting references would treble the time
def advance(
    terms: KernelRules, throws: Throws, faces: Faces, bots: Bots, tables: Tables, games: Records,
    seats: Records, banks: Int32s, which: Ints, ways: Ints,
) -> int:  # fmt: skip
    """Play each of these games as far as it will go, or until one is found to be endless.

    It moves those that are not over to the front of `which`, and says how many they are.
    `banks` is by [game, seat], as in kernel_falls.py. `ways` is working memory, also for falls.
    """
    unfinished = 0
    for number in which:
        game, players, rings = games[u64(number)], seats[u64(number)], banks[u64(number)]
        game.usual = 0  # the tables may have been replaced
        while True:
            ending = _take_turn(terms, throws, faces, bots, tables, game, players, ways)
            if ending == _STOPPED:
                break
            if not end_turn(terms, throws, game, players, rings, ways, ending == _WON):
                break
        which[u64(unfinished)] = number
        unfinished += game.stopped != OVER
        if game.stopped == ENDLESS:
            break
    return unfinished
