"""The facts on the cheat sheet: what best play for points does in a turn, and what it earns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from itertools import groupby
from math import isinf
from operator import itemgetter

from ai.players.builtin import Myopic
from ai.points.policy import Choices
from ai.points.turn import (
    QUICK,
    THOROUGH,
    ActionClass,
    TurnValues,
    action_classes,
    best_turn,
    break_even,
    counts,
    long_run,
    may_bank,
)
from farkle.rulebook.odds import dice_after, throw_classes
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Dice, keeps

Chooser = Callable[[int, int, Choices], ActionClass]  # from the stake, dice thrown and choices

_UNHEARD_OF = 1e-14
_RARE = 1e-9  # in its place, under rules with very many different stakes
_SELDOM = 1e-6  # dilemmas are looked for at stakes that are met more often than this


@dataclass(frozen=True, slots=True)
class Flow:
    """How the turns go under some policy."""

    expected: float
    farkle_rate: float
    visits: dict[tuple[int, int], float]  # the chance of throwing at each stake and number of dice


def follow(rules: Rules, policy: Chooser, negligible: float = _UNHEARD_OF) -> Flow:
    """Stakes only rise, so each has its whole chance by the time that it is the lowest left."""
    visits, waiting = {(0, rules.dice): 1.0}, [(0, rules.dice)]
    expected = farkle_rate = 0.0
    while waiting:
        stake, count = here = heappop(waiting)
        if visits[here] < negligible:
            expected += visits[here] * stake
            continue
        for kind in throw_classes(rules, count):
            chance = visits[here] * kind.ways / 6**count
            if not kind.choices:
                farkle_rate += chance
            elif (play := policy(stake, count, kind.choices)).bank:
                expected += chance * (stake + play.points)
            else:
                there = stake + play.points, dice_after(rules, count, play.size)
                if there not in visits:
                    heappush(waiting, there)
                visits[there] = visits.get(there, 0.0) + chance
    return Flow(expected, farkle_rate, visits)


@dataclass(frozen=True, slots=True)
class Dilemma:
    """A throw from which it pays to take less than the most."""

    dice: int  # thrown
    most: Dice
    keep: Dice
    stakes: tuple[int, int]  # the least and the most at stake, before the throw
    gain: float  # on average, over taking the most
    share: float  # of turns, roughly: one turn can meet it twice


def _lesser_keeps(
    turn: TurnValues, stake: int, count: int
) -> dict[tuple[Dice, Dice], tuple[float, float]]:
    """For the most and the better keep: how often a throw offers them, and that times the gain."""
    found: dict[tuple[Dice, Dice], tuple[float, float]] = {}
    for kind in throw_classes(turn.rules, count):
        if not kind.choices:
            continue
        best, most = turn.best(stake, count, kind.choices), action_classes(kind.choices)[0]
        grabs = (turn.worth(stake, count, most._replace(bank=bank)) for bank in (True, False))
        if (gain := turn.worth(stake, count, best) - max(grabs)) > 1e-9:
            options = keeps(turn.rules, kind.throws[0])
            keep = next(
                dice for dice, paid in options.items() if (paid.points, len(dice)) == best[:2]
            )
            key, chance = (next(iter(options)), keep), kind.ways / 6**count
            often, earned = found.get(key, (0.0, 0.0))
            found[key] = often + chance, earned + chance * gain
    return found


def dilemmas(turn: TurnValues, flow: Flow) -> list[Dilemma]:
    """Each holds over an unbroken run of stakes. Those that earn most come first."""
    found = []
    for count in counts(turn.rules):
        met = sorted((s, v) for (s, n), v in flow.visits.items() if n == count and v > _SELDOM)
        rows = [(stake, visit, _lesser_keeps(turn, stake, count)) for stake, visit in met]
        for key in {key for *_, offered in rows for key in offered}:
            marked = [(key in offered, stake, visit, offered) for stake, visit, offered in rows]
            for run in (list(run) for holds, run in groupby(marked, itemgetter(0)) if holds):
                share = sum(visit * offered[key][0] for _, _, visit, offered in run)
                earned = sum(visit * offered[key][1] for _, _, visit, offered in run)
                found.append(Dilemma(count, *key, (run[0][1], run[-1][1]), earned / share, share))
    return sorted(found, key=lambda dilemma: (-dilemma.gain * dilemma.share, dilemma.most))


@dataclass(frozen=True, slots=True)
class Sheet:
    turn: TurnValues
    farkle_rate: float
    long_run: float
    bank_at: list[int | None]  # from 1 die left up
    myopic: list[float | None]
    myopic_expected: float
    dilemmas: list[Dilemma]
    exact: bool


def cheat_sheet(rules: Rules, progress: Callable[[float], None] = lambda share: None) -> Sheet:
    """`progress` hears only of rules with very many stakes: others take a moment."""
    minimum = rules.bank_minimum
    coarse = not best_turn(rules, minimum, 0, QUICK).exact
    negligible, tell = (_RARE, progress) if coarse else (_UNHEARD_OF, lambda share: None)
    tell(0)
    turn = best_turn(rules, minimum, 0, THOROUGH)
    tell(0.3)
    flow = follow(rules, turn.best, negligible)
    tell(0.7)
    myopic = follow(rules, partial(Myopic().usual, rules, minimum, 0), negligible)
    evens = [break_even(rules, count) for count in counts(rules)]
    if not may_bank(rules, rules.dice, rules.dice):
        evens[-1] = float("inf")
    return Sheet(
        turn,
        flow.farkle_rate,
        long_run(rules, 6).points if rules.farkle_penalty else turn.expected,
        [turn.bank_at(count) for count in counts(rules)],
        [None if isinf(even) else even for even in evens],
        myopic.expected,
        dilemmas(turn, flow),
        exact=turn.exact and not (coarse and rules.farkle_penalty),
    )
