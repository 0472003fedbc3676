"""What a throw of so many dice can show: counted exactly, or tallied from real throws."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import erfc, sqrt

from farkle.rulebook.odds import arrangements, throws
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Dice, hands, keeps

_SHAPES = {
    "3_alike": ("AAA", "AAAB", "AAABB", "AAABC", "AAABBC", "AAABCD"),
    "4_alike": ("AAAA", "AAAAB", "AAAABB", "AAAABC"),
    "5_alike": ("AAAAA", "AAAAAB"),
    "6_alike": ("AAAAAA",),
    "three_pairs": ("AABBCC",),
    "straight": ("ABCDEF",),
    "two_triples": ("AAABBB",),
}
# Counted only where the rules pay them, and wherever their dice show.
_OTHER_HANDS = ("low straight", "high straight", "four and a pair", "full house")
_THROWS_AT_ONCE = 1 << 20


def pattern(dice: Dice) -> str:
    """2 2 4 5 5 5 is AAABBC."""
    sizes = sorted(Counter(dice).values(), reverse=True)
    return "".join(letter * size for letter, size in zip("ABCDEF", sizes, strict=False))


@dataclass(frozen=True, slots=True)
class Pattern:
    arrangements: int  # the orders in which its letters can fall
    assignments: int  # the ways to give them faces
    ways: int


@dataclass(frozen=True, slots=True)
class Counts:
    throws: int
    farkles: int
    hot_dice: int  # throws in which every die scores
    combinations: dict[str, int]
    hands: dict[str, int]
    patterns: dict[str, Pattern]
    farkle_patterns: dict[str, Pattern]


def _patterns(seen: Iterable[tuple[Dice, int]]) -> dict[str, Pattern]:
    groups: dict[str, list[tuple[Dice, int]]] = {}
    for dice, times in seen:
        groups.setdefault(pattern(dice), []).append((dice, times))
    return {
        name: Pattern(arrangements(group[0][0]), len(group), sum(times for _, times in group))
        for name, group in sorted(groups.items())
    }


def _counts(rules: Rules, seen: tuple[tuple[Dice, int], ...]) -> Counts:
    patterns = _patterns(seen)
    lost = [(dice, times) for dice, times in seen if not keeps(rules, dice)]
    shown: Counter[str] = Counter()
    for dice, times in seen:
        made = (hands(rules.scoring).get(keep) for keep in keeps(rules, dice))
        for name in {hand.name for hand in made if hand}:
            shown[name] += times
    return Counts(
        throws=sum(times for _, times in seen),
        farkles=sum(times for _, times in lost),
        hot_dice=sum(times for dice, times in seen if dice in keeps(rules, dice)),
        combinations={
            name: sum(patterns[shape].ways for shape in shapes if shape in patterns)
            for name, shapes in _SHAPES.items()
        },
        hands={name.replace(" ", "_"): shown[name] for name in _OTHER_HANDS if name in shown},
        patterns=patterns,
        farkle_patterns=_patterns(lost),
    )


def exact_counts(rules: Rules, count: int) -> Counts:
    return _counts(rules, throws(count))


def thrown_counts(
    rules: Rules, count: int, times: int, seed: int | None, progress: Callable[[float], None]
) -> Counts:
    """Throw so many dice, one by one, so many times."""
    import numpy as np

    from farkle.rulebook.odds import ordered_throws

    source = np.random.default_rng(None if seed is None else [seed % 2**128, count])
    seen = np.zeros(6**count, np.int64)
    for done in range(0, times, _THROWS_AT_ONCE):
        progress(done / times)
        throw = np.zeros(min(times - done, _THROWS_AT_ONCE), np.uint16)
        for _ in range(count):
            throw = throw * 6 + source.integers(6, size=len(throw), dtype=np.uint16)
        seen += np.bincount(throw, minlength=len(seen))
    merged: Counter[Dice] = Counter()
    for dice, hits in zip(ordered_throws(count), seen.tolist(), strict=True):
        merged[dice] += hits
    return _counts(rules, tuple(merged.items()))


def surprise(hits: int, tries: int, chance: float) -> float:
    """How likely luck is to stray at least so far from the expected count, roughly."""
    spread = sqrt(tries * chance * (1 - chance))
    if spread < 3:  # too few for the bell curve to describe
        return 1.0
    return erfc(max(abs(hits - tries * chance) - 0.5, 0) / spread / sqrt(2))
