"""The start of every game, played in vector lanes: all its throws until a goal comes into sight.

That is nearly all of a game, and there a steady bot's move is one look-up among those that the
kernel remembers. Whether a turn goes on is luck, which a processor can't predict, so every choice
here is a selection and never a branch. A lane that meets any other throw stands still before it,
and its game is handed on to the rest of the kernel. So it scores a turn in loops of its own, in 32
bits, by the same arithmetic as `_score` in kernel_turns.py.
"""

from typing import Any, NamedTuple

import numpy as np

from ai.compute.arrays import Array
from ai.compute.jit import compiled, inlined, u64
from ai.selfplay.arrays import (
    Bots,
    KernelRules,
    Records,
    Throws,
)
from ai.selfplay.kernel_throws import drawn, next_word, slot_of, throw_of
from ai.selfplay.match import MOST_IDLE_TURNS, MOST_TURNS, idle_turns
from ai.selfplay.packing import (
    farkles_and_opened,
    recalled,
    standing,
)
from farkle.game.state import MOST_PLAYERS
from farkle.rulebook.arithmetic import lowered, next_streak, penalty_due

i32: Any = np.int32  # numba widens every result to 64 bits, which would halve the lanes
u32: Any = np.uint32  # and a shift stays in 32 bits only if it is unsigned

_WIDTH = 64
_THROWS = 4  # made between checks for lanes whose games have stopped
MOST_IN_A_LANE = 1 << 29  # points, in a score or a move, so that their sum fits in 32 bits

# One record, so that the compiler can tell that no two fields overlap. The players are in the
# order of their next turns, and a layer is a `standing`.
_LANES = np.dtype(
    [
        ("dice", np.uint64, (4, _WIDTH)),
        ("word", np.uint64, _WIDTH),
        *((name, np.int32, (MOST_PLAYERS, _WIDTH)) for name in ("bot", "score", "layer")),
        *((name, np.int32, _WIDTH) for name in ("game", "stake", "node", "turns")),
        *((name, np.int32, _WIDTH) for name in ("highest", "idle", "row", "place", "move")),
        *((name, np.int32, _WIDTH) for name in ("threw", "ended")),  # masks, for `_select`
    ],
    align=True,
)
Lanes = Any  # such a record


class _Streaks(NamedTuple):
    """The rules that `penalty_due` reads, in 32 bits."""

    farkle_penalty: int
    free_farkles: int


@inlined
def _select(mask: int, yes: Any, no: Any) -> Any:
    """The mask's bits are all 1 or all 0. An `if` would compile to masked stores, slow on AVX2."""
    return no ^ (yes ^ no) & type(no)(mask)


@inlined
def _look_up(throws: Throws, bots: Bots, by_slot: Array, lanes: Lanes) -> None:
    _, layers, rows, columns = bots.remembered.shape
    dice, moves, nodes = lanes.dice, bots.remembered[0, 0, 0], throws.nodes[0]  # never checked
    for lane in range(_WIDTH):
        layer = i32(lanes.bot[0, lane] * i32(layers) + lanes.layer[0, lane])
        lanes.row[lane] = i32(layer * i32(rows) + lanes.stake[lane]) * i32(columns)
        lanes.place[lane] = lanes.bot[0, lane] * i32(len(nodes)) + lanes.node[lane]
    for lane in range(_WIDTH):  # apart, since a vector holds half as many words
        lanes.word[lane] = next_word((dice[0, lane], dice[1, lane], dice[2, lane], dice[3, lane]))
    # A loop of its own: these look-ups can't be vectorised, and the loops above can.
    if len(by_slot):
        for lane in range(_WIDTH):
            slot = slot_of(nodes[u64(lanes.place[lane])], lanes.word[lane])
            lanes.move[lane] = moves[u64(lanes.row[lane] + by_slot[slot])]
        return
    for lane in range(_WIDTH):
        throw = throw_of(throws, nodes[u64(lanes.place[lane])], lanes.word[lane])
        lanes.move[lane] = moves[u64(lanes.row[lane] + bots.column[throw])]


@inlined
def _after_bank(terms: KernelRules, score: int, layer: int, stake: int) -> tuple[int, int]:
    """The mover's score and layer once this stake is banked. With none, nothing changes."""
    banked = i32(standing(0, True)) if stake else layer
    return i32(score + stake * i32(terms.step)), banked


@inlined
def _count_farkles(terms: KernelRules, lanes: Lanes) -> None:
    """A loop of its own, so that rules with no penalty can leave it out."""
    rules = _Streaks(i32(terms.farkle_penalty), i32(terms.free_farkles))
    for lane in range(_WIDTH):
        score, layer = lanes.score[0, lane], lanes.layer[0, lane]
        farkles, opened = farkles_and_opened(u32(layer))
        farkled = lanes.ended[lane] & -i32(recalled(u32(lanes.move[lane]))[1] == 0)
        due = farkled & -i32(penalty_due(rules, i32(farkles)))
        fallen = lowered(score, i32(score - terms.penalty_number), i32(terms.lowest_score))
        longer = i32(standing(i32(next_streak(rules, i32(farkles))), i32(opened)))
        lanes.score[0, lane] = _select(due, fallen, score)
        lanes.layer[0, lane] = _select(farkled, longer, layer)


@inlined
def _make_moves(terms: KernelRules, target: int, most_turns: int, lanes: Lanes) -> None:
    for lane in range(_WIDTH):
        move = lanes.move[lane]
        steps, _, _, ends = recalled(u32(move))
        reach = i32(lanes.score[0, lane] + i32(steps) * i32(terms.step))
        usual = (move > 0) & (reach < i32(target)) & (lanes.turns[lane] < i32(most_turns))
        lanes.threw[lane], lanes.ended[lane] = -i32(usual), -i32(usual & (ends == 1))
    # A loop of its own, or the compiler would turn the masks back into `if`s.
    for lane in range(_WIDTH):
        move, threw, ended = lanes.move[lane], lanes.threw[lane], lanes.ended[lane]
        _, stake, node, _ = recalled(u32(move))
        stake, node = i32(stake), i32(node)
        score, layer = _after_bank(terms, lanes.score[0, lane], lanes.layer[0, lane], stake)
        score = i32(_select(ended, score, lanes.score[0, lane]))
        lanes.score[0, lane] = score
        lanes.layer[0, lane] = _select(ended, layer, lanes.layer[0, lane])
        lanes.idle[lane] = idle_turns(i32(lanes.idle[lane] - ended), score, lanes.highest[lane])
        lanes.highest[lane] = max(score, lanes.highest[lane])
        lanes.turns[lane] -= ended
        lanes.stake[lane] = _select(threw, stake, lanes.stake[lane]) & ~ended
        lanes.node[lane] = _select(threw, node, lanes.node[lane]) & ~ended


@inlined
def _use_up_throws(lanes: Lanes) -> None:
    dice = lanes.dice
    for lane in range(_WIDTH):
        before = dice[0, lane], dice[1, lane], dice[2, lane], dice[3, lane]
        after, threw = drawn(before), lanes.threw[lane]
        dice[0, lane] = _select(threw, after[0], before[0])
        dice[1, lane] = _select(threw, after[1], before[1])
        dice[2, lane] = _select(threw, after[2], before[2])
        dice[3, lane] = _select(threw, after[3], before[3])


@inlined
def _pass_dice(lanes: Lanes, field: Any, seats: int) -> None:
    """Where a turn has ended, move the first player's entry to the back."""
    for seat in range(u64(seats - 1)):
        for lane in range(_WIDTH):
            one, other = field[seat, lane], field[seat + u64(1), lane]
            ended = lanes.ended[lane]
            field[seat, lane] = _select(ended, other, one)
            field[seat + u64(1), lane] = _select(ended, one, other)


@inlined
def _begin(
    lanes: Lanes, lane: int, bots: Bots, games: Records, seats: Records, number: int
) -> None:
    game, players = games[number], seats[number]
    lanes.game[lane], lanes.stake[lane], lanes.node[lane] = number, 0, 0
    lanes.turns[lane], lanes.highest[lane], lanes.idle[lane] = 0, game.highest, 0
    for word in range(4):
        lanes.dice[word, lane] = game.dice[word]
    for seat in range(len(players)):
        lanes.bot[seat, lane] = bots.about[players[seat].bot].alike
        lanes.score[seat, lane], lanes.layer[seat, lane] = players[seat].score, 0


@inlined
def _hand_on(lanes: Lanes, lane: int, games: Records, seats: Records) -> None:
    game, players = games[lanes.game[lane]], seats[lanes.game[lane]]
    rounds, seat = divmod(lanes.turns[lane], len(players))
    game.round, game.seat, game.decided = rounds + 1, seat, lanes.turns[lane]
    game.stake, game.node, game.turns = lanes.stake[lane], lanes.node[lane], lanes.turns[lane]
    game.highest, game.idle = lanes.highest[lane], lanes.idle[lane]
    for word in range(4):
        game.dice[word] = lanes.dice[word, lane]
    for place in range(len(players)):
        player = players[u64(seat)]
        player.score = lanes.score[place, lane]
        player.farkles, player.opened = farkles_and_opened(lanes.layer[place, lane])
        seat = (seat + 1) * (seat + 1 < len(players))


@compiled(_nrt=False)
def _play(
    terms: KernelRules,
    throws: Throws,
    bots: Bots,
    by_slot: Array,
    games: Records,
    seats: Records,
    work: Records,
) -> None:
    lanes, count = work[0], seats.shape[1]
    target, most_turns = terms.target, min(MOST_IDLE_TURNS, MOST_TURNS)
    if terms.rounds:
        target, most_turns = MOST_IN_A_LANE, min(most_turns, (terms.rounds - 1) * count)
    begun, busy = min(len(games), _WIDTH), _WIDTH
    for lane in range(_WIDTH):
        _begin(lanes, lane, bots, games, seats, lane % begun)  # spare lanes repeat a game
    while busy:
        for _ in range(_THROWS):
            _look_up(throws, bots, by_slot, lanes)
            _make_moves(terms, target, most_turns, lanes)
            if terms.farkle_penalty:
                _count_farkles(terms, lanes)
            _use_up_throws(lanes)
            _pass_dice(lanes, lanes.bot, count)
            _pass_dice(lanes, lanes.score, count)
            _pass_dice(lanes, lanes.layer, count)
        for lane in range(_WIDTH):
            if not lanes.threw[lane] and lanes.game[lane] >= 0:
                _hand_on(lanes, lane, games, seats)
                if begun < len(games):
                    _begin(lanes, lane, bots, games, seats, begun)
                    begun += 1
                else:
                    lanes.game[lane], busy = -1, busy - 1


def play_usual_throws(
    terms: KernelRules, throws: Throws, bots: Bots, by_slot: Array, games: Records, seats: Records
) -> None:
    """Play new games as far as lanes can, under rules whose turns stand alone.

    If all the dice are fair, `by_slot` has each slot's column, which spares a look-up.
    """
    if bots.about["steady"].all() and not bots.about["reads"].any():
        _play(terms, throws, bots, by_slot, games, seats, np.zeros(1, _LANES))
