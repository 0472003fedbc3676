"""The throws of fair dice from which it pays to take less than the most."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import field, replace

import numpy as np

from ai.compute.arrays import Floats, Ints
from ai.turn.flow import Flow
from ai.turn.stakes import StakeValues
from farkle.game.actions import Keep
from farkle.game.state import Player, State
from farkle.results import UNLESS_NONE, Result
from farkle.rulebook.arithmetic import no_throw_left
from farkle.rulebook.odds import throws
from farkle.rulebook.rules import Dice
from farkle.rulebook.scoring import keeps

_SELDOM = 1e-6  # dilemmas are looked for at stakes that are met more often than this


class Dilemma(Result):
    dice: int  # thrown
    most: Dice
    keep: Dice
    stakes: tuple[int, int]  # the least and the most at stake, before the throw
    gain: float  # on average, over taking the most
    share: float  # of turns, roughly: one turn can meet it twice
    throw: int | None = field(metadata=UNLESS_NONE)  # of the turn, if the rules limit them


def _lesser_keeps(
    values: StakeValues, count: int, used: int, stakes: Ints
) -> dict[tuple[Dice, Dice], Floats]:
    """By (best-paying keep, a better keep) and stake: how often that choice comes, and its gain."""
    rules, graph, worths = values.rules, values.graph, np.maximum(*values.worths(stakes))
    numbers = {edge: number for number, edge in enumerate(graph.edges)}
    found: dict[tuple[Dice, Dice], Floats] = defaultdict(lambda: np.zeros((2, len(stakes))))
    for throw, ways in throws(count):
        if len(options := list(keeps(rules, throw))) < 2:
            continue
        state = State(replace(rules, exact_finish=False), (Player(""),), count, showing=throw)
        state = replace(state, throws_used=used)
        offered = worths[[numbers[graph.edge_of(state, Keep(dice))] for dice in options]]
        best, gain = offered.argmax(axis=0), offered.max(axis=0) - offered[0]
        for lesser in set(best[gain > 1e-9].tolist()):
            often = ((best == lesser) & (gain > 1e-9)) * ways / 6**count
            found[options[0], options[lesser]] += often, often * gain
    return found


def _runs(holds: Floats) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(holds > 0, prepend=False, append=False)).tolist()
    return map(slice, edges[::2], edges[1::2])


def dilemmas_in(values: StakeValues, flow: Flow) -> list[Dilemma]:
    """Each holds over an unbroken run of stakes. Those that earn most come first."""
    found = []
    for node, count in enumerate(values.graph.counts.tolist()):
        met = sorted((s, v) for (s, n), v in flow.visits.items() if n == node and v > _SELDOM)
        _, sets, used = values.graph.nodes[node]
        if not met or sets or no_throw_left(values.rules, used + 1):  # a last throw is banked
            continue
        stakes, visits = map(np.array, zip(*met, strict=True))
        for (most, keep), (often, earned) in _lesser_keeps(values, count, used, stakes).items():
            for run in _runs(often):
                share = float(visits[run] @ often[run])
                gain = float(visits[run] @ earned[run]) / share
                span = int(stakes[run][0]), int(stakes[run][-1])
                found.append(
                    Dilemma(
                        dice=count,
                        most=most,
                        keep=keep,
                        stakes=span,
                        gain=gain,
                        share=share,
                        throw=used + 1 if values.rules.throws else None,
                    )
                )
    return sorted(found, key=lambda dilemma: (-dilemma.gain * dilemma.share, dilemma.most))
