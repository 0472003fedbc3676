"""Dice with weights and jokers, and the loadout that a seat brings: its dice, and any badge."""

from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement

from farkle.errors import BadInput
from farkle.frozen import Frozen
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.shapes import FACES, MOST_DICE
from farkle.text import must_be, printable, quoted

LETTERS = "ABCDEF"  # a seat's dice, in the order given
HEAVIEST = 1_000_000
LONGEST_DIE_NAME = 60


class _Wild(IntEnum):
    JOKER = 7  # a number, so that dice sort; a type of its own, so that a stray 7 is no joker

    def __str__(self) -> str:
        return spell_dice((self,))

    __repr__ = __str__


JOKER: int = _Wild.JOKER
SIDES = (*FACES, JOKER)


def is_face(given: object) -> bool:
    return given is JOKER or given in FACES


def check_at_most_six(dice: int) -> None:
    if dice > MOST_DICE:
        raise BadInput(f"That is {dice} dice; there are never more than {MOST_DICE}.")


def spell_dice(dice: Dice) -> str:
    return " ".join(["J" if face == JOKER else str(face) for face in dice])


def short_name(die: str) -> str:
    return die.removesuffix(" die")


def dice_names(names: Iterable[str]) -> str:
    """Such as `Odd x2, Ordinary`, which --loadout takes."""
    counted = Counter(map(short_name, names))
    return ", ".join(f"{name} x{n}" if n > 1 else name for name, n in counted.items())


@dataclass(frozen=True, slots=True)
class Die:
    name: str
    weights: tuple[int, ...]  # of the faces 1 to 6, and then of the joker

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise must_be("A die's name", "text", self.name)
        weights = tuple(self.weights) if isinstance(self.weights, Iterable) else ()
        if not 0 < len(self.name) <= LONGEST_DIE_NAME or printable(self.name) != self.name:
            raise BadInput(
                f"A die's name has 1 to {LONGEST_DIE_NAME} characters, and no control characters; "
                f"not {quoted(self.name)}."
            )
        if len(weights) not in (6, 7) or not all(hasattr(each, "__float__") for each in weights):
            raise BadInput(f"{quoted(self.name)} needs six weights, and a seventh for a joker.")
        if not any(weights) or not all(0 <= weight <= HEAVIEST for weight in weights):
            raise BadInput(
                f"The weights of {quoted(self.name)} must be from 0 to {HEAVIEST:,}, and not all 0."
            )
        # Python's own numbers, since a product of numpy's integers can overflow.
        plain = (int(weight) if weight == int(weight) else float(weight) for weight in weights)
        object.__setattr__(self, "weights", (*plain, 0)[:7])

    @property
    def chances(self) -> tuple[float, ...]:
        """Of each of `SIDES`."""
        total = sum(self.weights)
        return tuple(weight / total for weight in self.weights)

    @property
    def fair(self) -> bool:
        return self.chances == ORDINARY.chances

    @property
    def has_joker(self) -> bool:
        return bool(self.weights[6])

    @property
    def written(self) -> tuple[int, ...]:
        """The weights as people give them: with no seventh unless there is a joker."""
        return self.weights if self.has_joker else self.weights[:6]

    def face(self, draw: float) -> int:
        """The side that comes up, for a draw from 0 up to but not including 1."""
        return SIDES[bisect(list(accumulate(self.weights)), draw * sum(self.weights))]


ORDINARY = Die("Ordinary die", (1, 1, 1, 1, 1, 1))

Loadout = tuple[Die, ...]  # one for each die of the rules; empty for fair dice


class Badge(Frozen):
    """It acts for its wearer alone. badges.py lists them."""

    name: str
    tier: int
    hands: tuple[tuple[Dice, int], ...] = ()  # that it adds, or raises
    head_start: int = 0  # in percent of the target
    defends: bool = False
    cancelled: bool = False  # by a rival's defence

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").replace("headstart", "head start").capitalize()


class _WithBadge(tuple[Die, ...]):
    """A loadout whose seat wears a badge, so that one value says how a seat throws and scores.

    It is still the tuple of its dice, and so is empty if they are fair. But it equals only those
    with the same badge, which keeps apart whatever is worked out for a loadout.
    """

    badge: Badge

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, _WithBadge) and self.badge == other.badge
        return alike and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((super().__hash__(), self.badge.name))

    def __repr__(self) -> str:
        return f"wearing({super().__repr__()}, {self.badge!r})"


def wearing(dice: Iterable[Die], badge: Badge | None) -> Loadout:
    """These dice, with this badge in place of any that they had."""
    if not badge:
        return tuple(dice)
    loadout = _WithBadge(dice)
    loadout.badge = badge
    return loadout


def badge_of(loadout: Iterable[Die]) -> Badge | None:
    return loadout.badge if isinstance(loadout, _WithBadge) else None


@lru_cache(maxsize=256)
def kinds(dice: tuple[Die, ...]) -> tuple[int, ...]:
    """For each die, the place of the first with the same chances, whatever its name."""
    firsts: dict[tuple[float, ...], int] = {}
    return tuple(firsts.setdefault(die.chances, place) for place, die in enumerate(dice))


def all_ordinary(loadouts: Iterable[Loadout]) -> bool:
    """Has every seat fair dice, and no badge?"""
    return all(loadout == () for loadout in loadouts)


def loadout_of(rules: Rules, dice: Iterable[Die]) -> Loadout:
    """These dice, with ordinary ones to fill the rest. Fair dice need no identities."""
    given = tuple(dice)
    if len(given) > rules.dice:
        raise BadInput(f"That loadout has {len(given)} dice, and this game has {rules.dice}.")
    if all(die.fair for die in given):
        return wearing((), badge_of(dice))
    return wearing(given + (ORDINARY,) * (rules.dice - len(given)), badge_of(dice))


@lru_cache(maxsize=64)
def unnamed(loadout: Loadout) -> Loadout:
    """Only what shapes a turn: the dice's weights, and a badge that changes what they pay."""
    badge = badge_of(loadout)
    scores = badge and badge.hands and not badge.cancelled
    return wearing((Die("Die", die.weights) for die in loadout), badge if scores else None)


def first_free(count: int, aside: Container[int] = ()) -> tuple[int, ...]:
    """Which of a loadout's dice are thrown, from 0 for A. A piggyback begins with none aside."""
    return tuple([die for die in range(MOST_DICE) if die not in aside][:count])


def stand_ins(dice: Dice) -> Iterator[Dice]:
    """These dice, with their jokers as every face that they may stand for."""
    plain = tuple(face for face in dice if face != JOKER)
    for faces in combinations_with_replacement(FACES, len(dice) - len(plain)):
        yield tuple(sorted(plain + faces))


def sides_of(dice: Sequence[Die]) -> Dice:
    """Those that can come up on any of these dice."""
    return tuple(side for side in SIDES if any(die.weights[side - 1] for die in dice))
