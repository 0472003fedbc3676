"""One turn played for points, solved exactly by working back from the highest stakes.

With s at stake and n dice about to be thrown, a turn is worth

    throw(s, n) = the mean, over throws, of the best keep's max(s + p, throw(s + p, dice left))

where a keep pays p, a bank must be allowed, and a farkle is worth minus what it costs. Stakes only
rise, so one sweep downwards settles every value. Above some stake the best move no longer changes
and throw(s, n) is a straight line in s: the sweep starts there.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from math import inf
from typing import NamedTuple

from farkle.game.state import State
from farkle.rulebook.odds import Choice, dice_after, farkle_chance, point_step, throw_classes
from farkle.rulebook.rules import VERSION_1_KEYS, Rules, unknown_to, within_a_turn

# How many stakes, from 0 up, are solved one by one. Every preset needs fewer than QUICK. House
# rules that need more have their higher stakes solved at intervals, and interpolated between.
QUICK = 512
THOROUGH = 32_768
_PER_DOUBLING = 64

A_WIN = 10_000  # the points that count as one whole win, where play is measured in points

# The rules under which a turn is only its stake and a number of dice. The later keys here change
# nothing but the keeps that a throw offers.
PLAIN_KEYS = VERSION_1_KEYS | {
    *("toxic", "keep_all", "scoring.alike=sums", "scoring.full_house_bonus", "scoring.hands"),
    "scoring.loose_hands",
}


class ActionClass(NamedTuple):
    """Keeps or banks that come to the same: so many points, for so many dice."""

    points: int
    size: int
    bank: bool


class StakeLine(NamedTuple):
    """A worth as a function of the stake. Of two lines, the greater is better at high stakes."""

    slope: float
    height: float

    def at(self, stake: float) -> float:
        return self.slope * stake + self.height


def counts(rules: Rules) -> range:
    return range(1, rules.dice + 1)


def may_bank(rules: Rules, count: int, size: int) -> bool:
    """Minimums apart, may a turn end by taking `size` of `count` dice? Only for plain rules."""
    return size < count or rules.hot_dice == "may"


def most_dice_left(rules: Rules) -> int:
    """The most dice that a player may bank instead of throwing. Only for plain rules."""
    return rules.dice if may_bank(rules, rules.dice, rules.dice) else rules.dice - 1


@lru_cache(maxsize=64)
def knows(rules: Rules) -> bool:
    """May this module's tables be used? Anything else is for stakes.py, which loads numpy."""
    return not unknown_to(rules, {*PLAIN_KEYS, "tie"})


def is_plain(state: State) -> bool:
    return knows(state.rules) and not state.player.loadout


@dataclass(frozen=True, slots=True)
class ScoringThrows:
    """The scoring throws of some number of dice, arranged for taking means quickly."""

    options: tuple[tuple[int, int, bool], ...]  # a keep's points, the dice left, and may it bank
    classes: tuple[tuple[int, tuple[int, ...]], ...]  # ways, and which options they offer
    farkles: int
    ways: int

    def mean(self, worths: list[float], farkle: float) -> float:
        """What a throw is worth, given each option's worth."""
        worth = worths.__getitem__
        total = sum([ways * max(map(worth, offered)) for ways, offered in self.classes])
        return (total + self.farkles * farkle) / self.ways


@lru_cache(maxsize=64)
def scoring_throws(rules: Rules) -> dict[int, ScoringThrows]:
    return {count: _arranged(rules, count) for count in counts(rules)}


def _arranged(rules: Rules, count: int) -> ScoringThrows:
    scoring = [kind for kind in throw_classes(rules, count) if kind.choices]
    choices = sorted({choice for kind in scoring for choice in kind.choices})
    return ScoringThrows(
        tuple((p, dice_after(rules, count, n), may_bank(rules, count, n)) for p, n in choices),
        tuple((kind.ways, tuple(map(choices.index, kind.choices))) for kind in scoring),
        farkles=6**count - sum(kind.ways for kind in scoring),
        ways=6**count,
    )


def _as_lines(
    throws: ScoringThrows, lines: dict[int, StakeLine]
) -> Iterator[tuple[int, list[StakeLine]]]:
    worths = [
        [
            StakeLine(lines[left].slope, lines[left].at(points)),
            *([StakeLine(1.0, points)] if banks else []),
        ]
        for points, left, banks in throws.options
    ]
    for ways, offered in throws.classes:
        yield ways, [line for option in offered for line in worths[option]]


@lru_cache(maxsize=64)
def _high_stakes(rules: Rules) -> tuple[dict[int, StakeLine], float]:
    """The line that throw(s, n) becomes for each n, and the stake from which it holds."""
    lines = dict.fromkeys(counts(rules), StakeLine(1.0, 0.0))
    for _ in range(10_000):  # hot dice make it circular; this settles in tens of rounds
        before = dict(lines)
        for count, throws in scoring_throws(rules).items():
            best = [(ways, max(moves)) for ways, moves in _as_lines(throws, lines)]
            slope = sum(ways * line.slope for ways, line in best) / throws.ways
            height = sum(ways * line.height for ways, line in best) / throws.ways
            lines[count] = StakeLine(round(slope, 13), round(height, 10))
        if lines == before:
            break
    crossings = (
        (other.height - top.height) / (top.slope - other.slope)
        for throws in scoring_throws(rules).values()
        for _, moves in _as_lines(throws, lines)
        for top in [max(moves)]
        for other in moves
        if other.slope < top.slope
    )
    return lines, max(crossings, default=0.0)


def stake_grid(step: int, top: float, one_by_one: int, jumps: Iterable[int]) -> list[int]:
    """Stakes from 0 to just past `top`. After the first few they spread out, but they close up
    again before each of `jumps`, where what a turn is worth changes suddenly."""
    steps, ahead = [0], [-(-stake // step) for stake in jumps]
    while (last := steps[-1]) * step <= top:
        room = min([last, *(jump - last for jump in ahead if jump > last)])
        steps.append(last + (1 if last < one_by_one else max(room // _PER_DOUBLING, 1)))
    return [n * step for n in steps]


class TurnValues:
    """The best play for points, where a bank needs `minimum` and a farkle loses `cost` besides."""

    def __init__(self, rules: Rules, minimum: int, cost: float, one_by_one: int) -> None:
        self.rules, self.minimum, self.cost = rules, minimum, cost
        self._scoring_throws = scoring_throws(rules)
        self._lines, horizon = _high_stakes(rules)
        top = max(horizon - cost, minimum)
        self._stakes = stake_grid(point_step(rules), top, one_by_one, [minimum])
        self._top = self._stakes[-1]
        self.exact = len(self._stakes) <= one_by_one + 1
        self._solved = {n: {self._top: self._on_line(self._top, n)} for n in counts(rules)}
        for stake, above in zip(self._stakes[-2::-1], self._stakes[:0:-1], strict=True):
            # A small keep may land short of the next stake solved, so this one needs a guess.
            for count, solved in self._solved.items():
                solved[stake] = solved[above] - self._lines[count].slope * (above - stake)
            for count, solved in self._solved.items():
                solved[stake] = self.look_ahead(stake, count)

    def _on_line(self, stake: int, count: int) -> float:
        return self._lines[count].at(stake + self.cost) - self.cost

    def look_ahead(self, stake: int, count: int) -> float:
        """throw(), worked out afresh from the stakes above."""
        throws, worths = self._scoring_throws[count], []
        for points, left, banks in throws.options:
            after = stake + points
            worth = self.throw(after, left)
            worths.append(max(worth, after) if banks and after >= self.minimum else worth)
        return throws.mean(worths, -self.cost)

    def throw(self, stake: int, count: int) -> float:
        """What the turn is worth with so many dice about to be thrown."""
        if stake >= self._top:
            return self._on_line(stake, count)
        solved = self._solved[count]
        if stake in solved:
            return solved[stake]
        index = bisect_right(self._stakes, stake)
        low, high = self._stakes[index - 1 : index + 1]
        return solved[low] + (solved[high] - solved[low]) * (stake - low) / (high - low)

    @property
    def expected(self) -> float:
        return self.throw(0, self.rules.dice)

    def worth(self, stake: int, count: int, action: ActionClass) -> float:
        """Of an action from a throw of `count` dice: minus infinity if it is not allowed."""
        stake += action.points
        if not action.bank:
            return self.throw(stake, dice_after(self.rules, count, action.size))
        return stake if stake >= self.minimum and may_bank(self.rules, count, action.size) else -inf

    def best(self, stake: int, count: int, choices: tuple[Choice, ...]) -> ActionClass:
        return max(action_classes(choices), key=lambda action: self.worth(stake, count, action))

    def bank_at(self, count: int) -> int | None:
        """The least stake to bank when so many dice would be thrown next; None for never."""
        line, step = self._lines[count], point_step(self.rules)
        if line.slope == 1 or count > most_dice_left(self.rules):
            return None
        past = max(self._top, int(line.height / (1 - line.slope))) + 2 * step
        stakes = range(max(-(-self.minimum // step), 1) * step, past + step, step)
        return stakes[bisect_left(stakes, True, key=lambda s: s >= self.look_ahead(s, count))]


@lru_cache(maxsize=1 << 12)
def action_classes(choices: tuple[Choice, ...]) -> tuple[ActionClass, ...]:
    """Each keep as a bank and as a throw, in the order that settles ties: safest and most first."""
    ranked = sorted(choices, key=lambda choice: (-choice[0], choice[1]))
    return tuple(ActionClass(*choice, bank) for bank in (True, False) for choice in ranked)


_solved_turn = lru_cache(maxsize=128)(TurnValues)


@lru_cache(maxsize=128)
def best_turn(
    rules: Rules, minimum: int = 0, cost: float = 0, one_by_one: int = QUICK
) -> TurnValues:
    if not knows(rules):
        raise ValueError("Only the tables on the turn graph know these rules.")
    return _solved_turn(within_a_turn(rules), minimum, cost, one_by_one)


@dataclass(frozen=True, slots=True)
class LongRun:
    points: float  # a turn, penalties deducted
    costs: tuple[float, ...]  # what a farkle loses beyond the stake, by the farkles before it


@lru_cache(maxsize=64)
def long_run(rules: Rules, digits: int = 3, one_by_one: int = QUICK) -> LongRun:
    def worth(cost: float) -> float:
        return best_turn(rules, rules.bank_minimum, cost, one_by_one).expected

    return best_average(worth, rules.flat_penalty, rules.farkle_streak, digits)


def best_average(
    worth: Callable[[float], float], penalty: int, streak: int, digits: int
) -> LongRun:
    """Over endless turns, to so many decimal places, given a turn's worth by a farkle's cost.

    The last farkle of a streak costs the penalty. An earlier one costs what the next turn then
    falls short of the average, and the average is what a turn with no streak is worth.
    """

    @cache
    def supposing(average: float) -> LongRun:
        costs = [float(penalty)]
        while len(costs) < streak:
            costs.insert(0, max(round(average - worth(costs[0]), digits), 0.0))
        return LongRun(worth(costs[0]), tuple(costs))

    if not penalty:
        return LongRun(worth(0), (0.0,) * streak)
    return supposing(root(lambda mean: mean - supposing(mean).points, worth(0), 10**-digits, 1))


def root(miss: Callable[[float], float], guess: float, within: float, least: float = 1e-3) -> float:
    """Where a function is 0, by the secant method. Its slope is near 1, and at least `least`."""
    before, slope = miss(guess), 1.0
    for _ in range(50):
        if abs(before) <= within:
            break
        now = miss(better := guess - before / slope)
        guess, before, slope = better, now, max((now - before) / (better - guess), least)
    return guess


@lru_cache(maxsize=512)
def break_even(rules: Rules, count: int) -> float:
    """The stake at which one more throw risks as much as it gains; infinite if it can't farkle."""
    throws = scoring_throws(within_a_turn(rules))[count]
    gain = throws.mean([points for points, _, _ in throws.options], 0)
    return gain / risk if (risk := farkle_chance(rules, count)) else inf
