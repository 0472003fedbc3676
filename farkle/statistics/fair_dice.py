"""Are the dice fair? The faces and the farkles that were seen, against what chance expects."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from farkle.game.actions import Farkle, Roll, Total
from farkle.game.history import Step
from farkle.rulebook.odds import farkle_chance, throws
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import FACES, Dice, keeps

FEWEST_DICE = 60
_FEWEST_FARKLES = 5  # expected; with fewer, the normal curve is a poor guide

Throw = Dice | int  # the faces; or only how many dice, for a farkle that was not written out


@dataclass(frozen=True, slots=True)
class Audit:
    throws: int
    dice: int
    faces: tuple[int, ...]
    expected_faces: tuple[float, ...]
    faces_p: float | None  # None where there are too few to tell
    farkles: int
    expected_farkles: float
    farkles_p: float | None

    @property
    def p_value(self) -> float | None:
        """Of both tests together. Two tests have two chances to cry wolf, so it is doubled."""
        tests = [p for p in (self.faces_p, self.farkles_p) if p is not None]
        return min(1.0, min(tests) * len(tests)) if tests else None

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            return "Too few throws to tell."
        if self.p_value >= 0.01:
            return "These look like fair dice."
        if self.p_value >= 0.001:
            return "A little odd, though fair dice do this now and then. Play on and look again."
        return "These don't look like fair dice, or not every throw was entered."


def thrown(moves: Sequence[Step]) -> Iterator[Throw]:
    """The throws that are a fair sample of the dice.

    People often type a throw that scores, but only `farkle` for one that does not, so those count.
    If they also skip throws that score and type the total, neither kind of unseen throw counts.
    """
    blind = [move for move in moves if move.before.stake and not move.before.showing]
    lucky = any(type(m.action) is Total and m.action.points > m.before.stake for m in blind)
    yield from (move.action.dice for move in moves if isinstance(move.action, Roll))
    if not lucky:
        yield from (move.before.dice_left for move in blind if isinstance(move.action, Farkle))


def audit(seen: Mapping[Rules, Counter[Throw]]) -> Audit:
    faces = Counter[int]()
    expected = dict.fromkeys(FACES, 0.0)
    farkles, mean, variance = 0, 0.0, 0.0
    for rules, counts in seen.items():
        for throw, times in counts.items():
            count = throw if isinstance(throw, int) else len(throw)
            unseen = _faces_in_a_farkle(rules, count) if isinstance(throw, int) else {}
            for face in FACES:
                faces[face] += 0 if isinstance(throw, int) else times * throw.count(face)
                expected[face] += times * (count / 6 - unseen.get(face, 0))
            chance = farkle_chance(rules, count)
            farkles += times * (isinstance(throw, int) or not keeps(rules, throw))
            mean += times * chance
            variance += times * chance * (1 - chance)
    enough = faces.total() >= FEWEST_DICE and min(expected.values()) >= 5
    return Audit(
        throws=sum(counts.total() for counts in seen.values()),
        dice=faces.total(),
        faces=tuple(faces[face] for face in FACES),
        expected_faces=tuple(expected.values()),
        faces_p=_faces_p(faces, expected) if enough else None,
        farkles=farkles,
        expected_farkles=mean,
        farkles_p=_count_p(farkles, mean, variance) if mean >= _FEWEST_FARKLES else None,
    )


@lru_cache(maxsize=64)
def _faces_in_a_farkle(rules: Rules, count: int) -> dict[int, float]:
    """How many of each face a farkle of so many dice shows, on average."""
    lost = [(dice, ways) for dice, ways in throws(count) if not keeps(rules, dice)] or throws(count)
    total = sum(ways for _, ways in lost)
    return {face: sum(dice.count(face) * ways for dice, ways in lost) / total for face in FACES}


def _faces_p(seen: Mapping[int, int], expected: Mapping[int, float]) -> float:
    """Pearson's test. With five degrees of freedom, its tail has this closed form."""
    x = sum((seen[face] - expected[face]) ** 2 / expected[face] for face in FACES)
    tail = math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
    return min(1.0, math.erfc(math.sqrt(x / 2)) + tail)


def _count_p(seen: int, mean: float, variance: float) -> float:
    """Two-sided, by the normal curve with a continuity correction."""
    return math.erfc(max(0.0, abs(seen - mean) - 0.5) / math.sqrt(2 * variance)) if variance else 1
