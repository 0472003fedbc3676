"""What dice are worth: the hands of a rule set, and the best way to split dice into them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from types import MappingProxyType

from farkle.rulebook.rules import Rules, Scoring

Dice = tuple[int, ...]  # faces, sorted
FACES = (1, 2, 3, 4, 5, 6)

_COUNTS = {3: "three", 4: "four", 5: "five", 6: "six"}


@dataclass(frozen=True, slots=True)
class Hand:
    name: str
    dice: Dice
    points: int


@dataclass(frozen=True, slots=True)
class Score:
    points: int
    parts: tuple[Hand, ...]


def score(rules: Rules, dice: Dice) -> Score | None:
    """The most that these dice pay when set aside together, or None unless every one scores."""
    dice = tuple(sorted(dice))
    best = _best_partition(rules.scoring, dice) if dice else None
    bonus = rules.scoring.no_score
    if best is None and bonus and len(dice) == rules.dice and not _fitting(rules.scoring, dice):
        return Score(bonus, (Hand("no score", dice, bonus),))
    return best


@lru_cache(maxsize=1 << 14)
def keeps(rules: Rules, throw: Dice) -> Mapping[Dice, Score]:
    """Every legal keep from a throw: the one that pays most first, and on a tie the fewest dice."""
    subsets = {part for n in range(len(throw)) for part in combinations(sorted(throw), n + 1)}
    scored = [(dice, paid) for dice in subsets if (paid := score(rules, dice))]
    scored.sort(key=lambda keep: (-keep[1].points, len(keep[0]), keep[0]))
    return MappingProxyType(dict(scored))


def best_keep(rules: Rules, throw: Dice) -> Dice:
    """The keep that pays most; empty if the throw is a farkle."""
    return next(iter(keeps(rules, throw)), ())


def without(dice: Dice, taken: Dice) -> Dice:
    return tuple((Counter(dice) - Counter(taken)).elements())


def alike_points(scoring: Scoring, face: int, count: int) -> int:
    """What three to six of one face pay as a single hand."""
    triple = scoring.three_ones if face == 1 else 100 * face
    extra = count - 3
    if not extra:
        return triple
    pays = {"double": triple << extra, "add": triple * (extra + 1), "flat": 1000 * extra, "none": 0}
    return pays[scoring.alike]


def _all_hands(scoring: Scoring) -> Iterator[tuple[str, Dice, int]]:
    yield "straight", FACES, scoring.straight
    yield "low straight", FACES[:5], scoring.low_straight
    yield "high straight", FACES[1:], scoring.high_straight
    for faces in combinations(FACES, 3):
        yield "three pairs", faces * 2, scoring.three_pairs
    for faces2 in combinations(FACES, 2):
        yield "two triples", faces2 * 3, scoring.two_triples
    for many, pair in permutations(FACES, 2):
        yield "four and a pair", (many,) * 4 + (pair,) * 2, scoring.four_and_pair
        yield "full house", (many,) * 3 + (pair,) * 2, scoring.full_house
    for count, word in reversed(_COUNTS.items()):
        for face in FACES:
            yield f"{word} {face}s", (face,) * count, alike_points(scoring, face, count)
    yield "a 1", (1,), scoring.single_one
    yield "a 5", (5,), scoring.single_five


@lru_cache(maxsize=64)
def hands(scoring: Scoring) -> Mapping[Dice, Hand]:
    """Every hand that pays, by its dice."""
    paid = (Hand(name, tuple(sorted(dice)), n) for name, dice, n in _all_hands(scoring) if n)
    return {hand.dice: hand for hand in paid}


def _fitting(scoring: Scoring, dice: Dice) -> list[Hand]:
    """The hands that can be made from some of these dice, largest first."""
    known = hands(scoring)
    parts = (part for n in range(len(dice), 0, -1) for part in combinations(dice, n))
    return [known[part] for part in dict.fromkeys(parts) if part in known]


@lru_cache(maxsize=1 << 14)
def _best_partition(scoring: Scoring, dice: Dice) -> Score | None:
    if not dice:
        return Score(0, ())
    splits = (
        Score(hand.points + rest.points, (hand, *rest.parts))
        for hand in _fitting(scoring, dice)
        if (rest := _best_partition(scoring, without(dice, hand.dice)))
    )
    return max(splits, key=lambda split: split.points, default=None)
