"""Are the dice fair? The faces and the farkles that were seen, against what chance expects."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from farkle.game.actions import Farkle, Roll, Total
from farkle.game.history import Step
from farkle.rulebook.dice import ORDINARY, SIDES, Badge, Die, wearing
from farkle.rulebook.odds import risk, throw_chances
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import is_farkle, rules_for

FEWEST_DICE = 60
SURPRISING = 0.01  # dice are flagged if luck would stray so far less often than this
_FEWEST_EXPECTED = 5  # of a face or a count; with fewer, a test can tell little
_LEAST_VARIANCE = 9  # of a count that the bell curve can describe


class OwnThrow(NamedTuple):
    """A throw of a seat's own dice."""

    dice: tuple[Die, ...]
    faces: Dice  # die by die; empty for a farkle that was not written out
    badge: Badge | None = None  # which may make more throws score


Throw = Dice | int | OwnThrow  # of fair dice: the faces, or how many for an unwritten farkle


@dataclass(frozen=True, slots=True)
class DieAudit:
    """All the throws of one kind of die, against its own weights."""

    name: str
    faces: tuple[int, ...]  # 1 to 6, and the joker
    expected_faces: tuple[float, ...]
    faces_p: float | None


@dataclass(frozen=True, slots=True)
class Audit:
    throws: int
    dice: int  # how many fair dice were seen; `faces` too counts only those
    faces: tuple[int, ...]
    expected_faces: tuple[float, ...]
    faces_p: float | None  # None where there are too few to tell
    farkles: int
    expected_farkles: float
    farkles_p: float | None
    weighted: tuple[DieAudit, ...] = ()

    @property
    def p_value(self) -> float | None:
        return overall_p([self.faces_p, self.farkles_p, *(die.faces_p for die in self.weighted)])

    @property
    def looks_fair(self) -> bool:
        return self.p_value is None or self.p_value >= SURPRISING

    @property
    def verdict(self) -> str:
        claim = "dice with the listed weights" if self.weighted else "fair dice"
        if self.p_value is None:
            return "Too few throws to tell."
        if self.looks_fair:
            return f"These look like {claim}."
        if self.p_value >= 0.001:
            return (
                f"A little odd, though {claim} do this now and then. Play some more, and look "
                "again."
            )
        return f"These don't look like {claim}, or not every throw was entered."


def thrown(moves: Sequence[Step]) -> Iterator[Throw]:
    """The throws that are a fair sample of the dice.

    People often type a throw that scores, but only `farkle` for one that does not, so those count.
    If they also skip throws that score and type the total, neither kind of unseen throw counts.
    """
    blind = []
    for move in moves:
        action = move.action
        if type(action) is Roll:
            player = move.before.player
            if player.loadout != ():
                dice = tuple(player.loadout[n] for n in action.which)
                yield OwnThrow(dice or (ORDINARY,) * len(action.dice), action.dice, player.badge)
            else:
                yield action.dice
        elif not move.before.showing and move.before.stake:
            blind.append(move)
    lucky = any(type(m.action) is Total and m.action.points > m.before.stake for m in blind)
    for move in blind:
        if isinstance(move.action, Farkle) and not lucky:
            state = move.before
            own = OwnThrow(state.dice_in_play, (), state.player.badge)
            yield state.dice_left if state.player.loadout == () else own


def audit(seen: Mapping[Rules, Counter[Throw]]) -> Audit:
    """A farkle here is a throw with nothing to score, whatever the stake or the dice set aside."""
    faces = defaultdict[Die, Counter[int]](Counter)
    expected = defaultdict[Die, list[float]](lambda: [0.0] * len(SIDES))
    farkles, mean, variance = 0, 0.0, 0.0
    for table_rules, counts in seen.items():
        for throw, times in counts.items():
            dice, shown, badge = _die_by_die(throw)
            rules = rules_for(table_rules, wearing((), badge))
            for n, die in enumerate(dice):
                unseen = _in_a_farkle(rules, dice, n) if not shown else (0.0,) * len(SIDES)
                for side, chance in enumerate(die.chances):
                    expected[die][side] += times * (chance - unseen[side])
                if shown:
                    faces[die][shown[n]] += times
            chance = risk(rules, tuple(sorted(dice, key=lambda die: die.weights)))
            if not shown or is_farkle(rules, shown):
                farkles += times
            mean += times * chance
            variance += times * chance * (1 - chance)

    def of(die: Die) -> DieAudit:
        counted = tuple(faces[die][side] for side in SIDES)
        return DieAudit(die.name, counted, tuple(expected[die]), _faces_p(counted, expected[die]))

    fair = of(ORDINARY)
    return Audit(
        throws=sum(counts.total() for counts in seen.values()),
        dice=sum(fair.faces),
        faces=fair.faces[:6],
        expected_faces=fair.expected_faces[:6],
        faces_p=fair.faces_p,
        farkles=farkles,
        expected_farkles=mean,
        farkles_p=count_p(farkles, mean, variance),
        weighted=tuple(of(die) for die in sorted(expected, key=repr) if die != ORDINARY),
    )


def _die_by_die(throw: Throw) -> OwnThrow:
    if isinstance(throw, OwnThrow):
        return throw._replace(dice=tuple(ORDINARY if die.fair else die for die in throw.dice))
    if isinstance(throw, int):
        return OwnThrow((ORDINARY,) * throw, ())
    return OwnThrow((ORDINARY,) * len(throw), throw)


@lru_cache(maxsize=1024)
def _in_a_farkle(rules: Rules, dice: tuple[Die, ...], n: int) -> tuple[float, ...]:
    """The chance of each side of the nth of these dice, given that the throw was a farkle."""
    others = throw_chances(dice[:n] + dice[n + 1 :]).items()
    joint = [
        chance * sum(p for rest, p in others if chance and is_farkle(rules, (*rest, side)))
        for side, chance in zip(SIDES, dice[n].chances, strict=True)
    ]
    return tuple(each / sum(joint) for each in joint) if any(joint) else dice[n].chances


def _faces_p(seen: Sequence[int], expected: Sequence[float]) -> float | None:
    """Pearson's chi-squared test, over the sides that the die has."""
    sides = [(count, mean) for count, mean in zip(seen, expected, strict=True) if mean]
    if sum(seen) < FEWEST_DICE or len(sides) < 2 or min(m for _, m in sides) < _FEWEST_EXPECTED:
        return None
    half = sum((count - mean) ** 2 / mean for count, mean in sides) / 2
    # The tail is the upper incomplete gamma function, a finite sum at whole and half steps.
    first, tail = (0.5, math.erfc(math.sqrt(half))) if len(sides) % 2 == 0 else (0.0, 0.0)
    powers = (first + step for step in range((len(sides) - 1) // 2))
    return min(1.0, tail + math.exp(-half) * sum(half**k / math.gamma(k + 1) for k in powers))


def overall_p(every: Iterable[float | None]) -> float | None:
    """Of the tests that had enough to tell, with Bonferroni's correction for their number."""
    tests = [p for p in every if p is not None]
    return min(1.0, min(tests) * len(tests)) if tests else None


def count_p(seen: int, mean: float, variance: float) -> float | None:
    """Two-sided: by the normal curve with a continuity correction, or by Poisson's for a small
    count of something rare. None with too few to tell."""
    if variance >= _LEAST_VARIANCE:
        return math.erfc(max(0.0, abs(seen - mean) - 0.5) / math.sqrt(2 * variance))
    if not _FEWEST_EXPECTED <= mean <= 2 * variance:
        return None
    chances = [math.exp(-mean) * mean**n / math.factorial(n) for n in range(100)]  # the mean is <18
    return min(1.0, 2 * sum(chances[: seen + 1]), 2 * sum(chances[seen:]))
