"""Arrays for the kernel and the chain: throws from the rules, and moves from the bots."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ai.points.policy import Choices, Goal, Policy
from ai.points.turn import ActionClass, action_classes, counts, may_bank
from ai.selfplay.arrays import AS_USUAL, FIRST_PLAY, Throws
from farkle.rulebook.odds import dice_after, ordered_throws, point_step, throw_classes
from farkle.rulebook.rules import Rules

MOST_CELLS = 1 << 26  # in one array; the rare game that outgrows one goes through the engine
_GOALS = int(max(Goal))


@dataclass(frozen=True, slots=True)
class Kind:
    """Throws that leave the same choices."""

    count: int
    chance: float
    choices: Choices
    plays: tuple[ActionClass, ...]  # without the banks that the rules always forbid


@lru_cache(maxsize=16)
def throws(rules: Rules) -> tuple[Throws, list[Kind]]:
    kinds = [Kind(0, 0.0, (), ())]
    kind_of = np.zeros((rules.dice + 1, 6**rules.dice), np.uint16)
    for count in counts(rules):
        numbers = {}
        for group in throw_classes(rules, count, every=True):
            if group.choices:
                numbers.update(dict.fromkeys(group.throws, len(kinds)))
                allowed = tuple(
                    play
                    for play in action_classes(group.choices)
                    if not play.bank or may_bank(rules, count, play.size)
                )
                kinds.append(Kind(count, group.ways / 6**count, group.choices, allowed))
        kind_of[count, : 6**count] = [numbers.get(dice, 0) for dice in ordered_throws(count)]
    packed = np.zeros((len(kinds), max(len(kind.plays) for kind in kinds)), np.int32)
    for row, kind in zip(packed, kinds, strict=True):
        for column, (points, size, bank) in enumerate(kind.plays):
            left = 0 if bank else dice_after(rules, kind.count, size)
            row[column] = 8 * (points // point_step(rules)) + left
    ways = 6 ** np.arange(rules.dice + 1, dtype=np.uint64)
    return Throws(kind_of, ways, packed.max(axis=1) >> 3, packed), kinds


def usual_layer(farkles: int, opened: bool) -> int:
    return _GOALS + 2 * farkles + opened


def closing_layer(goal: Goal) -> int:
    return goal - 1


class PolicyArray:
    """A policy's moves as cells[stake, layer, kind of throw], each asked for when first needed.

    There is a layer for each Goal, whose rows count the steps still short of it, and then one for
    each farkle streak, unopened and open. Threads share the array without a lock: an answer lost
    while it grows is only asked again.
    """

    def __init__(self, rules: Rules, bot: Policy) -> None:
        self.rules, self.bot = rules, bot
        self._kinds, self._step = throws(rules)[1], point_step(rules)
        layers = usual_layer(rules.farkle_streak if rules.farkle_penalty else 1, opened=False)
        self.cells = np.zeros((256, layers, len(self._kinds)), np.uint8)

    def outgrow(self, rows: int) -> bool:
        """Make room for more than so many rows. False if the array would be too large."""
        cells = self.cells
        if len(cells) <= rows:
            if 2 * cells.size > MOST_CELLS:
                return False
            larger = np.zeros((2 * len(cells), *cells.shape[1:]), np.uint8)
            larger[: len(cells)] = cells
            self.cells = larger
        return True

    def fill(self, places: Iterable[int]) -> None:
        cells = self.cells
        _, layers, kinds = cells.shape
        for place in places:
            rest, kind = divmod(place, kinds)
            row, layer = divmod(rest, layers)
            if row < len(cells):
                cells[row, layer, kind] = self.answer(row, layer, kind)

    def answer(self, row: int, layer: int, number: int) -> int:
        rules, points, kind = self.rules, row * self._step, self._kinds[number]
        if layer < _GOALS:
            play = self.bot.closing(rules, Goal(layer + 1), points, kind.count, kind.choices)
        else:
            farkles, opened = divmod(layer - _GOALS, 2)
            minimum = max(rules.bank_minimum, 0 if opened else rules.opening)
            play = self.bot.usual(rules, minimum, farkles, points, kind.count, kind.choices)
        return AS_USUAL if play is None else FIRST_PLAY + kind.plays.index(play)
