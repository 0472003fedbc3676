"""Arrays for the kernel and the chain: throws from the rules, and moves from the bots."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Floats
from ai.players.policy import Choices, Goal, Policy
from ai.selfplay import by_engine
from ai.selfplay.arrays import AS_USUAL, FIRST_PLAY, FIRST_USUAL_LAYER, ThrowTable
from ai.selfplay.own_bots import CheckedTurnBot, make_move
from ai.turn.turn import ActionClass, action_classes, break_even, counts, may_bank
from farkle.game.actions import Bank, Keep
from farkle.game.state import Bot, Player, State, changed
from farkle.rulebook.odds import arrangements, dice_after, ordered_throws, point_step, throw_classes
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import keeps

MOST_CELLS = 1 << 26  # in one array; the rare game that outgrows one goes through the engine


@dataclass(frozen=True, slots=True)
class Kind:
    """Throws that leave the same choices."""

    count: int
    chance: float
    choices: Choices
    plays: tuple[ActionClass, ...]  # without the banks that the rules always forbid
    throw: Dice = ()  # one of them


def _packed(rules: Rules, count: int, play: ActionClass) -> int:
    left = 0 if play.bank else dice_after(rules, count, play.size)
    return 8 * (play.points // point_step(rules)) + left


@lru_cache(maxsize=16)
def throws(rules: Rules, merged: bool = True) -> tuple[ThrowTable, list[Kind]]:
    """Unless `merged`, each scoring throw is a kind of its own."""
    kinds = [Kind(0, 0.0, (), ())]
    kind_of = np.zeros((rules.dice + 1, 6**rules.dice), np.uint16)
    for count in counts(rules):
        numbers = {}
        for group in throw_classes(rules, count, every=True):
            if not group.choices:
                continue
            plays = action_classes(group.choices)
            allowed = tuple(p for p in plays if not p.bank or may_bank(rules, count, p.size))
            for alike in [group.throws] if merged else [(dice,) for dice in group.throws]:
                numbers.update(dict.fromkeys(alike, len(kinds)))
                chance = sum(map(arrangements, alike)) / 6**count
                kinds.append(Kind(count, chance, group.choices, allowed, alike[0]))
        kind_of[count, : 6**count] = [numbers.get(dice, 0) for dice in ordered_throws(count)]
    packed = np.zeros((len(kinds), max(len(kind.plays) for kind in kinds)), np.int32)
    for row, kind in zip(packed, kinds, strict=True):
        row[: len(kind.plays)] = [_packed(rules, kind.count, play) for play in kind.plays]
    ways = 6 ** np.arange(rules.dice + 1, dtype=np.uint64)
    return ThrowTable(kind_of, ways, packed.max(axis=1) >> 3, packed), kinds


@lru_cache(maxsize=16)
def merged_kinds(rules: Rules) -> NDArray[np.uint16]:
    """For each throw that is a kind of its own, its kind once they are merged."""
    every = throws(rules, merged=False)[0]
    merged = np.zeros(len(every.most), np.uint16)
    merged[every.kind] = throws(rules)[0].kind
    return merged


def _class_of(rules: Rules, throw: Dice, move: Keep | Bank) -> ActionClass:
    points = keeps(rules, throw)[move.dice].points
    return ActionClass(points, len(move.dice), isinstance(move, Bank))


@lru_cache(maxsize=16)
def rookie_habits(rules: Rules) -> tuple[NDArray[np.int32], Floats]:
    """The tables from which the kernel plays `rookie`: `keeps` and `enough` of `Rookies`."""
    kinds = throws(rules, merged=False)[1]
    plays = np.zeros((len(kinds), 3), np.int32)
    for row, kind in zip(plays[1:], kinds[1:], strict=True):
        options = keeps(rules, kind.throw)
        singles = [dice for dice in options if set(dice) <= {1, 5}]
        for column, dice in enumerate([max(options, key=len), *singles[:1]]):
            row[column] = _packed(rules, kind.count, _class_of(rules, kind.throw, Keep(dice)))
        row[2] = _packed(rules, kind.count, kind.plays[0]) if kind.plays[0].bank else 0
    enough = [min(break_even(rules, left) + 250, 1500) for left in counts(rules)]
    return plays, np.array([0, *enough], np.float64)


def usual_layer(farkles: int, opened: bool) -> int:
    return FIRST_USUAL_LAYER + 2 * farkles + opened


def closing_layer(goal: Goal) -> int:
    return goal - 1


class MoveArray:
    """A bot's moves as cells[stake, layer, kind of throw], each asked for when first needed.

    There is a layer for each Goal, whose rows count the steps still short of it, and then one for
    each farkle streak, unopened and open. Threads share the array without a lock: an answer lost
    while it grows is only asked again.
    """

    def __init__(self, rules: Rules, kinds: list[Kind]) -> None:
        layers = usual_layer(rules.farkle_streak if rules.farkle_penalty else 1, opened=False)
        self.rules, self._kinds, self._step = rules, kinds, point_step(rules)
        self.cells = self._blank(128, layers)

    def _blank(self, rows: int, layers: int) -> NDArray[np.uint8]:
        cells = np.zeros((rows, layers, len(self._kinds)), np.uint8)
        cells[:, :, 0] = FIRST_PLAY  # a farkle's one play, which ends the turn
        return cells

    def outgrow(self, rows: int) -> bool:
        """Make room for more than so many rows. False if the array would be too large."""
        cells = self.cells
        if len(cells) <= rows:
            if 2 * cells.size > MOST_CELLS:
                return False
            self.cells = np.concatenate([cells, self._blank(*cells.shape[:2])])
        return True

    def _fill(self, places: Iterable[int], answer: Callable[[int, int, int], int]) -> None:
        cells = self.cells
        _, layers, kinds = cells.shape
        for place in places:
            rest, kind = divmod(place, kinds)
            row, layer = divmod(rest, layers)
            if row < len(cells):
                cells[row, layer, kind] = answer(row, layer, kind)


class PolicyArray(MoveArray):
    def __init__(self, rules: Rules, bot: Policy) -> None:
        super().__init__(rules, throws(rules)[1])
        self.bot = bot

    def fill(self, places: Iterable[int], watch: object = None) -> None:
        self._fill(places, self.answer)

    def answer(self, row: int, layer: int, number: int) -> int:
        rules, points, kind = self.rules, row * self._step, self._kinds[number]
        if layer < FIRST_USUAL_LAYER:
            play = self.bot.closing(rules, Goal(layer + 1), points, kind.count, kind.choices)
        else:
            farkles, opened = divmod(layer - FIRST_USUAL_LAYER, 2)
            minimum = max(rules.bank_minimum, 0 if opened else rules.opening)
            play = self.bot.usual(rules, minimum, farkles, points, kind.count, kind.choices)
        return AS_USUAL if play is None else FIRST_PLAY + kind.plays.index(play)


class TurnBotArray(MoveArray):
    """A turn bot's moves. It ignores goals, and sees faces, so no throws are merged."""

    def __init__(self, rules: Rules, name: str, bot: Bot) -> None:
        super().__init__(rules, throws(rules, merged=False)[1])
        self._name, self._bot = name, CheckedTurnBot(name, bot)
        self._starts = [
            State(rules, (Player("Seat 1", opened=opened),), rules.dice) for opened in (False, True)
        ]

    def fill(self, places: Iterable[int], watch: by_engine.Watch) -> None:
        self._fill(places, partial(self._answer, watch))
        watch(None)

    def _answer(self, watch: by_engine.Watch, row: int, layer: int, number: int) -> int:
        rules, kind = self.rules, self._kinds[number]
        state = changed(
            self._starts[(layer - FIRST_USUAL_LAYER) % 2],
            dice_left=kind.count,
            stake=row * self._step,
            showing=kind.throw,
        )
        watch((self._name, state))
        move = self._bot(state)
        make_move(state, self._name, move)
        return FIRST_PLAY + kind.plays.index(_class_of(rules, kind.throw, move))
