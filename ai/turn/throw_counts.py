"""What a throw of so many dice can show: counted exactly, or tallied from real throws."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from math import factorial, prod

from farkle.game.lettering import kinds_of
from farkle.rulebook.banking import bankable, limits_banks
from farkle.rulebook.dice import ORDINARY, SIDES, Loadout, stand_ins
from farkle.rulebook.odds import risk, throw_ways
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Sets, hands, is_toxic, keeps, possible_sets
from farkle.rulebook.shapes import ALIKE, FACES, shapes_in
from farkle.statistics.fair_dice import count_p

_ALWAYS_COUNTED = (*sorted(ALIKE.values()), "three pairs", "straight", "two triples")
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
    """With weighted dice, a throw has as many ways as the product of its faces' weights."""

    throws: int
    farkles: int
    hot_dice: int  # throws in which every die scores
    combinations: dict[str, int]
    hands: dict[str, int]
    patterns: dict[str, Pattern]
    farkle_patterns: dict[str, Pattern]  # both empty for weighted dice
    toxic: int = 0  # the farkles that are toxic
    wins: int = 0  # throws that hold a winning hand
    no_bank: int = 0  # throws that score, but from which a condition lets nothing be banked


def _arrangements(dice: Dice) -> int:
    return factorial(len(dice)) // prod(map(factorial, Counter(dice).values()))


def _patterns(seen: Iterable[tuple[Dice, int]]) -> dict[str, Pattern]:
    groups: dict[str, list[tuple[Dice, int]]] = {}
    for dice, times in seen:
        groups.setdefault(pattern(dice), []).append((dice, times))
    return {
        name: Pattern(_arrangements(group[0][0]), len(group), sum(times for _, times in group))
        for name, group in sorted(groups.items())
    }


def _combinations(dice: Dice) -> set[str]:
    """Those that a throw shows, or that its jokers can make; of dice alike, only the most."""
    made = map(shapes_in, stand_ins(dice))
    names = set[str]().union(*(its - {ALIKE[3]} if "two triples" in its else its for its in made))
    return names - set(sorted(names.intersection(ALIKE.values()))[:-1])


def _hands_in(rules: Rules, throw: Dice) -> set[str]:
    """Those that can be kept from a throw."""
    paid, known = keeps(rules, throw), hands(rules.scoring)
    parts = {hand.name for each in paid.values() for hand in each.parts}
    return parts | {known[dice].name for dice in paid if dice in known}


def _counts(rules: Rules, seen: tuple[tuple[Dice, int], ...], fair: bool) -> Counts:
    own = [hands(rules.scoring)[dice].name for dice, pays in rules.scoring.hands if pays]
    lost = [(dice, times) for dice, times in seen if not keeps(rules, dice)]
    scoring = [row for row in seen if limits_banks(rules) and keeps(rules, row[0])]
    shown: Counter[str] = Counter()
    made: Counter[str] = Counter()
    for dice, times in seen:
        shown.update(dict.fromkeys(_combinations(dice), times))
        made.update(dict.fromkeys(_hands_in(rules, dice), times))
    return Counts(
        throws=sum(times for _, times in seen),
        farkles=sum(times for _, times in lost),
        hot_dice=sum(times for dice, times in seen if dice in keeps(rules, dice)),
        combinations={name.replace(" ", "_"): shown[name] for name in _ALWAYS_COUNTED},
        hands={
            name.replace(" ", "_"): made[name]
            for name in (*_OTHER_HANDS, *own)
            if name in made and name != "straight"
        },
        patterns=_patterns(seen) if fair else {},
        farkle_patterns=_patterns(lost) if fair else {},
        toxic=sum(times for dice, times in lost if is_toxic(rules, dice)),
        wins=sum(times for dice, times in seen if any(p.wins for p in keeps(rules, dice).values())),
        no_bank=sum(n for dice, n in scoring if not bankable(rules, dice, keeps(rules, dice), 0)),
    )


def exact_counts(rules: Rules, count: int, dice: Loadout = ()) -> Counts:
    """For so many fair dice, or else for these."""
    seen = tuple(throw_ways(dice or (ORDINARY,) * count).items())
    return _counts(rules, seen, fair=not dice)


def by_risk(rules: Rules, loadout: Loadout, count: int) -> list[tuple[float, Loadout]]:
    """Each different choice of so many of a loadout's dice, the safest to throw first."""
    choices = {
        kinds_of(loadout, which): tuple(loadout[die] for die in which)
        for which in combinations(range(len(loadout)), count)
    }
    return sorted(((risk(rules, dice), dice) for dice in choices.values()), key=lambda row: row[0])


def risks_beside_sets(rules: Rules, dice: dict[int, Loadout]) -> dict[int, dict[int, float]]:
    """By dice left and by face: the farkle risk when the rest are set aside, three of that face
    among them."""
    triples: dict[int, Sets] = {face: ((face, 3),) for face in FACES}
    return {
        count: {face: risk(rules, thrown or (ORDINARY,) * count, triples[face]) for face in FACES}
        for count, thrown in dice.items()
        if triples[1] in possible_sets(rules, count)
    }


def thrown_counts(
    rules: Rules,
    count: int,
    times: int,
    seed: int | None,
    progress: Callable[[float], None],
    dice: Loadout = (),
) -> Counts:
    """Throw so many dice, one by one, so many times.

    It checks the exact counts, so it may not pick whole throws by them, as a simulation does.
    """
    import numpy as np

    source = np.random.default_rng(None if seed is None else [seed % 2**128, count])
    seen = np.zeros(7**count, np.int64)  # each throw is a number in base 7
    for done in range(0, times, _THROWS_AT_ONCE):
        progress(done / times)
        throw = np.zeros(size := min(times - done, _THROWS_AT_ONCE), np.uint32)
        for place in range(count):
            throw *= 7
            if dice:
                throw += source.choice(7, size, p=dice[place].chances).astype(np.uint32)
            else:
                throw += source.integers(6, size=size, dtype=np.uint16)
        seen += np.bincount(throw, minlength=len(seen))
    merged: Counter[Dice] = Counter(dict.fromkeys(throw_ways(dice or (ORDINARY,) * count), 0))
    for number in np.flatnonzero(seen).tolist():
        faces = sorted(SIDES[number // 7**place % 7] for place in range(count))
        merged[tuple(faces)] += int(seen[number])
    return _counts(rules, tuple(merged.items()), fair=not dice)


def surprise(hits: int, tries: int, chance: float) -> float | None:
    """How likely luck is to stray at least so far from the expected count. None if too few tell."""
    return count_p(hits, tries * chance, tries * chance * (1 - chance))
