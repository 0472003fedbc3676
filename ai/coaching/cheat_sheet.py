"""The facts on the cheat sheet: what best play for points does in a turn, and what it earns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import field
from math import isinf
from typing import Any

import numpy as np

from ai import Progress
from ai.coaching.dilemmas import Dilemma, dilemmas_in
from ai.coaching.wording import what_points_leave_out
from ai.turn.choices import long_run
from ai.turn.finish import Finish, finish
from ai.turn.flow import UNHEARD_OF, best_play, flow, myopic_play
from ai.turn.graph import TurnGraph
from ai.turn.measures import A_WIN, THOROUGH
from ai.turn.stakes import (
    LONG_TURN,
    StakeValues,
    Terms,
    break_evens,
    for_a_goal,
    for_points,
    for_the_lead,
)
from farkle.results import UNLESS_NONE, Result
from farkle.rulebook.arithmetic import no_throw_left
from farkle.rulebook.banking import (
    BANK_CONDITIONS,
    highest_minimum,
    least_bank,
    pits_in_play,
    widest_pit,
)
from farkle.rulebook.dice import ORDINARY, Loadout
from farkle.rulebook.odds import last_risk
from farkle.rulebook.rules import Dice, Rules
from farkle.text import percent
from farkle.words.falling import what_it_takes
from farkle.words.rule_card import opening_sentence, sentence

MOST_DILEMMAS = 8
# Stakes rarer than this are not followed if there are very many; or this, if some are estimated.
_RARE, _RARE_ENOUGH = 1e-9, 1e-7
_HOT_STAKES = (500, 1000, 2000, 5000)
_DISTANCES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20)  # from an exact finish, in steps

ByCount = list[int | None]  # stakes, from 1 die left up; None for never


class DiceLeft(Result):
    """Dice to throw, where it matters which they are or what has been set aside."""

    dice: int
    names: tuple[str, ...]  # empty for fair dice
    sets: Dice  # the dice set aside that may be added to
    farkle: float
    bank_at: int | None
    share: float  # how often a turn throws these


class Piggyback(Result):
    """Play for the lead over one rival, who may take over each bank."""

    take_at: ByCount
    bank_at: ByCount


class Closing(Result):
    needed: int
    turns: float  # to land on the target, on average
    this_turn: float  # the best chance of landing at once
    bank_at: ByCount


class Strategy(Result):
    expected: float
    farkle_rate: float
    long_run: float | None  # None where the penalty depends on the score
    bank_at: ByCount
    # If throws are limited: `bank_at` with 1 left, with 2 and so on. That itself is for the most.
    by_throws_left: list[ByCount] | None = field(metadata=UNLESS_NONE)
    myopic: list[float | None]
    myopic_expected: float
    dilemmas: list[Dilemma]
    exact: bool
    dice_left: list[DiceLeft]  # the commonest first
    keep_first: list[str]  # of dice that show the same face, the first here is the one to keep
    piggyback: Piggyback | None
    finish: list[Closing]
    notes: list[str]
    rules: Rules = field(repr=False)
    loadout: Loadout = field(repr=False)
    cap: int | None = field(repr=False)
    risks: list[float] = field(repr=False)  # from 1 die left up
    hot_gains: dict[int, float] = field(repr=False)  # by stake, from throwing on after hot dice

    def rows(self) -> list[dict[str, Any]]:
        """When to bank, for each number of dice left."""
        columns = zip(self.bank_at, self.myopic, self.risks, strict=True)
        return [
            {"dice": count, "bank_at": least, "myopic": even, "farkle": risk}
            for count, (least, even, risk) in enumerate(columns, 1)
        ]


def cheat_sheet(
    rules: Rules, progress: Progress | None = None, *, loadout: Loadout = (), cap: int | None = None
) -> Strategy:
    """`progress` hears only of rules with very many stakes: others take a moment."""
    terms = Terms(least_bank(rules, opened=True), cap=cap or 0)
    values = for_points(rules, loadout, terms)
    quick, tell = values.exact, progress or (lambda share: None)
    if not quick:
        values = StakeValues(rules, loadout, terms, THOROUGH, progress=lambda done: tell(done / 2))
    graph = values.graph
    negligible = UNHEARD_OF if quick else _RARE if values.exact else _RARE_ENOUGH
    best = flow(values, best_play, negligible)
    if not quick:
        tell(0.8)
    met: dict[int, float] = defaultdict(float)
    for (_, node), chance in best.visits.items():
        met[node % graph.width] += 0 if graph.spent[node] else chance
    typical, bank_at = _typical(values, met), values.bank_at()
    after = [graph.later(node) for node in typical]  # where a turn's first choice leads
    layers = range(rules.throws - 1, 0, -1)
    break_even = np.where(graph.must_throw, np.inf, break_evens(graph))
    evens = [None if isinf(even) else even for even in break_even.tolist()]
    estimates = list(_estimates(values, quick))
    sheet = Strategy(
        expected=values.expected,
        farkle_rate=best.farkle_rate,
        long_run=_long_run(values, loadout),
        bank_at=[bank_at[node] for node in after],
        by_throws_left=[[bank_at[n + used * graph.width] for n in typical] for used in layers]
        or None,
        myopic=[evens[node] for node in after],
        myopic_expected=flow(values, myopic_play, negligible).expected,
        dilemmas=[] if loadout else dilemmas_in(values, best)[:MOST_DILEMMAS],
        exact=not estimates,
        dice_left=_dice_left(values, loadout, met, bank_at),
        keep_first=_keep_first(values, loadout),
        piggyback=_piggyback(rules, loadout, terms, typical) if rules.piggyback else None,
        finish=_closings(rules, loadout, after) if rules.exact_finish else [],
        notes=[*_notes(rules), *_falls(rules, loadout), *estimates],
        rules=rules,
        loadout=loadout,
        cap=cap,
        risks=[_risk(graph, node) for node in typical],
        hot_gains={
            s: values.throw(s, after[-1]) - s
            for s in _HOT_STAKES
            if (not cap or s < cap) and rules.throws != 1
        },
    )
    if not quick:
        tell(1)
    return sheet


def _typical(values: StakeValues, met: dict[int, float]) -> list[int]:
    """For each number of dice, the node with no set that is thrown most often."""
    graph = values.graph
    plain = [number for number, node in enumerate(graph.nodes[: graph.width]) if not node.sets]
    return [
        max((node for node in plain if graph.counts[node] == count), key=lambda node: met[node])
        for count in range(1, values.rules.dice + 1)
    ]


def _risk(graph: TurnGraph, node: int) -> float:
    """Of throwing these dice after a turn's first throw, with points enough to bank."""
    if not no_throw_left(graph.rules, 2):
        return float(graph.farkle[node])
    places, sets, _ = graph.nodes[node]
    dice = tuple(graph.loadout[die] if graph.loadout else ORDINARY for die in places)
    return last_risk(graph.rules, dice, sets, None, 0)


def _long_run(values: StakeValues, loadout: Loadout) -> float | None:
    rules = values.rules
    if isinstance(rules.farkle_penalty, str):
        return None
    if not rules.farkle_penalty:
        return values.expected

    return long_run(rules, loadout, values.terms, rules.flat_penalty, 6).points


def _dice_left(
    values: StakeValues, loadout: Loadout, met: dict[int, float], bank_at: ByCount
) -> list[DiceLeft]:
    graph = values.graph
    if graph.width == values.rules.dice:
        return []
    return [
        DiceLeft(
            dice=len(node.dice),
            names=tuple(loadout[die].name for die in node.dice) if loadout else (),
            sets=tuple(face for face, count in node.sets for _ in range(count)),
            farkle=_risk(graph, number),
            bank_at=bank_at[graph.later(number)],
            share=met[number],
        )
        for number, node in sorted(
            enumerate(graph.nodes[: graph.width]), key=lambda row: -met[row[0]]
        )
    ]


def _keep_first(values: StakeValues, loadout: Loadout) -> list[str]:
    """The die to keep is the one without which the rest are worth most."""
    names, worths = Counter(die.name for die in loadout), {}
    for number, node in enumerate(values.graph.nodes[: values.graph.width]):
        if len(names) > 1 and len(node.dice) == len(loadout) - 1 and not node.sets:
            (missing,) = names - Counter(loadout[die].name for die in node.dice)
            worths[missing] = values.throw(values.least_keep, values.graph.later(number))
    return sorted(worths, key=lambda name: -worths[name])


def _piggyback(rules: Rules, loadout: Loadout, terms: Terms, typical: list[int]) -> Piggyback:
    lead = for_the_lead(rules, loadout, terms._replace(handed_on=1))
    take_at, bank_at = lead.first_stake(lambda _, worths: worths > lead.expected), lead.bank_at()
    if not terms.cap:  # so high a bank is only an effect of the table's own cap
        bank_at = [stake if stake and stake < LONG_TURN / 2 else None for stake in bank_at]
    return Piggyback(
        take_at=[take_at[node] for node in typical],
        bank_at=[bank_at[lead.graph.later(node)] for node in typical],
    )


def _closings(rules: Rules, loadout: Loadout, typical: list[int]) -> list[Closing]:
    table = finish(rules, loadout)
    distances = [steps * table.step for steps in _DISTANCES]
    return [
        Closing(
            needed=needed,
            turns=table.turns(needed),
            this_turn=for_a_goal(rules, loadout, needed, exact=True).expected,
            bank_at=_closing_banks(table, needed, rules, typical),
        )
        for needed in distances
    ]


def _closing_banks(table: Finish, needed: int, rules: Rules, typical: list[int]) -> ByCount:
    bank_at = table.turn(needed, least_bank(rules, opened=True)).bank_at()
    return [bank_at[node] for node in typical]


def _notes(rules: Rules) -> Iterator[str]:
    if opening := opening_sentence(rules):
        yield opening
    yield from filter(None, (sentence(rules, key) for key in BANK_CONDITIONS))
    if isinstance(rules.farkle_penalty, str):
        yield f"When one more farkle would cost {what_it_takes(rules)}, count that as at stake too."
    elif rules.farkle_penalty:
        yield "When one more farkle would bring the penalty, bank sooner."


def _falls(rules: Rules, loadout: Loadout) -> Iterator[str]:
    if pits_in_play(rules):
        start, end = widest_pit(rules)
        goal = highest_minimum(rules, opened=True)
        chance = for_a_goal(rules, loadout, goal).expected
        yield (
            "These figures are for a turn outside any pit. In a pit, keep throwing until you can "
            f"get out: from {start:,} to {end:,}, that works in {percent(chance)} of turns."
        )
    yield from what_points_leave_out(rules)


def _estimates(values: StakeValues, quick: bool) -> Iterator[str]:
    """A sentence for each part of the sheet that is not exact."""
    rules = values.rules
    if rules.piggyback:
        yield (
            "The piggyback table is an estimate: it aims to get ahead of one rival who plays "
            "like you."
        )
    if rules.exact_finish:
        yield (
            "The exact finish table is an estimate: it aims for the fewest turns, and ignores "
            "rivals."
        )
    if values.graph.wins.any():
        yield f"A winning hand counts here as {values.terms.cap or A_WIN:,} points. Always take it."
    if not values.exact or (rules.farkle_penalty and not quick):
        yield (
            "These rules allow so many different turn totals that the figures are close, not exact."
        )
