"""The dice that a player owns, and the loadouts that can be made of them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ai.loadouts.inventory_file import read_inventory
from farkle.arguments import AnyDice
from farkle.errors import BadInput
from farkle.rulebook.dice import ORDINARY, Die, kinds
from farkle.rulebook.rules import Rules
from farkle.storage.catalogue import catalogue, parse_dice_list
from farkle.storage.typed_paths import bag_file, means_every_die, typed_path

Listing = AnyDice | os.PathLike[str]
Choice = tuple[int, ...]  # a loadout, as the kind of each die, sorted
Choices = NDArray[np.int16]  # [loadout, die]

MOST_KINDS = 100
_MOST_WORDS = 6  # in a die's name and its count
_LONGEST_TYPED = 1000


def every_die(rules: Rules) -> list[Die]:
    """The inventory called `all`: a full set of each kind."""
    return [each.die for each in catalogue(rules)] * rules.dice


def read_dice(given: Listing, rules: Rules) -> list[Die]:
    """From a list, a file, or the word `all`. Raises BadInput."""
    if isinstance(given, os.PathLike):
        return read_inventory(typed_path(given), rules)
    if isinstance(given, str) and means_every_die(given):
        return every_die(rules)
    if isinstance(given, str) and (file := bag_file(given)):
        return read_inventory(file, rules)
    try:
        return parse_dice_list(given, rules)
    except BadInput:
        typed = isinstance(given, str) and len(given) <= _LONGEST_TYPED
        if typed and (dice := _without_commas(str(given), rules)):
            return dice
        raise


def _without_commas(text: str, rules: Rules) -> list[Die]:
    """Like `odd x3 lucky`: each entry is the most words that make one. Empty if some make none.

    Only an inventory needs this, since it may be typed as several words with no quotes.
    """
    dice = list[Die]()
    for part in text.split(","):
        words = part.split()
        while words:
            for count in range(min(len(words), _MOST_WORDS), 0, -1):
                with suppress(BadInput):
                    dice += parse_dice_list(" ".join(words[:count]), rules)
                    break
            else:
                return []
            words = words[count:]
    return dice


class Inventory:
    """Dice with the same chances are one kind. Kinds with a joker are first, and fair dice last."""

    def __init__(self, dice: Iterable[Die], size: int) -> None:
        given, alike = tuple(dice), dict[int, list[Die]]()
        self.listed = Counter(die.name for die in given)  # how many of each name were given
        for kind, die in zip(kinds(given), given, strict=True):
            if not die.fair:
                alike.setdefault(kind, []).append(die)
        if len(alike) > MOST_KINDS:
            raise BadInput(f"An inventory may have up to {MOST_KINDS} different dice.")
        self.size = size  # of a loadout
        self._kinds = sorted(alike.values(), key=lambda kind: (not kind[0].has_joker, kind[0].name))
        self._kinds.append([ORDINARY] * size)
        self._stock = [min(len(kind), size) for kind in self._kinds]
        self.chances = np.array([kind[0].chances for kind in self._kinds])  # [kind, side]

    def dice(self, choice: Choice) -> tuple[Die, ...]:
        """The most numerous first, but fair dice last."""
        counts = Counter(choice).most_common()
        counts.sort(key=lambda count: self._kinds[count[0]][0].fair)
        return tuple(
            die
            for kind, count in counts
            for die in sorted(self._kinds[kind], key=lambda die: die.name)[:count]
        )

    def count(self) -> int:
        """How many different loadouts there are."""
        ways = np.ones(1, np.int64)  # by the number of dice chosen
        for stock in self._stock:
            ways = np.convolve(ways, np.ones(stock + 1, np.int64))[: self.size + 1]
        return int(ways[self.size])

    def every(self) -> Iterator[Choices]:
        """All the loadouts, in parts that begin with the same two dice."""
        tails = self._sorted(max(self.size - 2, 0))
        for head in self._sorted(min(self.size, 2)):
            after = tails[(tails >= head[-1]).all(axis=1)]
            part = np.hstack([np.tile(head, (len(after), 1)), after])
            yield part[self._in_stock(part)]

    def _sorted(self, size: int) -> Choices:
        """Every choice of so many dice."""
        choices = np.zeros((1, 0), np.int16)
        for _ in range(size):
            longer = (
                np.insert(choices[(choices >= kind).all(axis=1)], 0, kind, axis=1)
                for kind in range(len(self._kinds))
            )
            choices = np.vstack(list(longer))
        return choices[self._in_stock(choices)]

    def _in_stock(self, choices: Choices) -> NDArray[np.bool_]:
        copies = (choices[:, :, None] == choices[:, None, :]).sum(axis=2)
        return np.asarray((copies <= np.array(self._stock)[choices]).all(axis=1))

    def themes(self) -> set[Choice]:
        """Where a search starts: for each two kinds, the loadout that makes the most of them."""
        every, found = range(len(self._kinds)), set()
        for one, other in product(every, every):
            dice = [one] * self._stock[one]
            if other != one:
                dice = dice[: self.size // 2] + [other] * self._stock[other]
            found.add(tuple(sorted((dice + [every[-1]] * self.size)[: self.size])))
        return found

    def neighbours(self, choice: Choice) -> Iterator[Choice]:
        """The loadouts that differ from this one by a single die."""
        spare = [kind for kind, stock in enumerate(self._stock) if choice.count(kind) < stock]
        for out, into in product(range(self.size), spare):
            yield tuple(sorted((*choice[:out], *choice[out + 1 :], into)))
