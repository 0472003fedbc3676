"""One turn under any rules and dice, by backward induction on the turn graph, in numpy.

With s at stake and the dice of node n about to be thrown, a turn is worth

    throw(s, n) = the mean, over throws, of the best keep's
                  max(bank(s + p), throw(s + p, next node))

where a keep pays p, a bank must be allowed, and a farkle is worth minus what it costs. Stakes only
rise, so one sweep downwards settles every value. What a bank pays is a parameter, so the same pass
plays for points, for a goal, or for an exact finish.

It plays one turn through stakes of any size. The solver needs thousands at once, each with a limit,
so ai/solver/turn.py has `work_back`. ai/loadouts has another, to value thousands of loadouts.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai import Progress
from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import bank_steps, ceil_div
from ai.turn.graph import FULL, MOST_POLICIES, TurnGraph, turn_graph
from ai.turn.high_stakes import high_stakes
from ai.turn.measures import A_WIN, QUICK, root, stake_grid, won_as
from farkle.errors import BadInput
from farkle.rulebook.arithmetic import fits, forced_order, keep_order
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import rules_for, unforced

LONG_TURN = 25_000  # the cap for a turn that needs one, where the game sets none
_ROUGH = 4096  # the most stakes solved one by one, if the rest must be interpolated anyway
_MOST_WORK = 4e8  # stakes solved one by one, times the keeps weighed at each: a few seconds


class Terms(NamedTuple):
    """What a turn is played under, beyond what the dice pay."""

    minimum: int = 0
    cost: float = 0  # what a farkle loses besides the stake
    cap: int = 0  # the turn ends on reaching this stake
    exact: bool = False  # no keep may pass the cap
    must_bank: bool = False  # the cap counts only once it is banked, which may take more throws
    handed_on: float = 0  # how much of the next player's gain from a piggyback counts against me
    fresh: float = 0  # what that player makes by starting afresh


def counts_at_the_cap(
    terms: Terms, after: Array, may_bank: Array, may_land: Array | bool, spent: Array
) -> Array:
    """Does a keep that brings the stake to the cap, or past it, earn the cap?

    Under an exact finish it must fit. Otherwise it does, unless it is a last throw with no bank.
    """
    counts: Array = fits(after, terms.cap, may_land, False) if terms.exact else may_bank | ~spent
    return counts


@lru_cache(maxsize=16)
def greedy_order(graph: TurnGraph) -> Ints:
    """Ranks the edges: a winning hand, and then by `keep_order`."""
    order = keep_order(graph.points, graph.left[graph.leads_to])
    return np.argsort(np.lexsort((order, graph.wins)))


class StakeValues:
    """What each node is worth at each stake, just before its dice are thrown.

    `pays` gives the worth of banking a stake, by default the stake itself. A winning hand counts
    as reaching the cap, or with no cap as A_WIN more points. `plain` is the same turn with no
    minimum and no cost, from which most stakes can be read.
    """

    def __init__(
        self,
        rules: Rules,
        loadout: Loadout,
        terms: Terms,
        one_by_one: int = QUICK,
        pays: Callable[[Ints], Floats] = lambda stakes: stakes.astype(float),
        progress: Progress | None = None,
        plain: "StakeValues | None" = None,
    ) -> None:
        self.rules, self.terms, self._pays = rules_for(rules, loadout), terms, pays
        listed = unforced(rules, exact=terms.exact)
        self._forced = listed is not rules
        self.graph = graph = turn_graph(listed, loadout)
        self._winning, self._barred = np.flatnonzero(graph.wins), np.flatnonzero(~graph.may_bank)
        self.least_keep = int(graph.points[~graph.wins].min(initial=A_WIN))
        if terms.cap:
            lines, slopes, top = None, np.zeros(len(graph.nodes)), terms.cap - 1.0
        elif lines := high_stakes(rules, loadout):
            slopes, top = lines.slopes, max(lines.start - terms.cost, terms.minimum)
        else:
            raise BadInput(
                "With these dice a turn could go on for ever without a farkle. Give it a cap: "
                "the most points that count."
            )
        one_by_one = min(one_by_one, max(int(_MOST_WORK / len(graph.on_offer[0])), QUICK))
        self.exact = top < one_by_one * graph.step
        fine = one_by_one if self.exact else min(one_by_one, _ROUGH)
        self._stakes = np.array(stake_grid(graph.step, top, fine, (terms.minimum, terms.cap)))
        self._values = np.zeros((len(self._stakes), len(graph.nodes)))
        self._slopes = np.tile(slopes, (len(self._stakes), 1))
        if lines:
            self._values[-1] = slopes * (self._stakes[-1] + terms.cost) + lines.heights - terms.cost
        else:
            self._values[-1] = self._capped = pays(np.array([terms.cap]))[0]
            self._values[-1, graph.spent] = -terms.cost
        known = self._read_from(plain) if plain and plain.exact and self.exact else None
        self._sweep(len(self._stakes) - 1 if known is None else known, progress)

    def _read_from(self, plain: "StakeValues") -> int:
        """Past the minimum, a farkle's cost is only so much more at stake. Gives the first row.

        That makes each further table a twentieth of the work, and a game with pits needs dozens.
        """
        first, cost = int(self._stakes.searchsorted(self.terms.minimum)), int(self.terms.cost)
        nodes = np.arange(len(self.graph.nodes))
        self._store(first, plain._looked_up(self._stakes[first:-1, None] + cost, nodes) - cost)
        return first

    def _sweep(self, end: int, progress: Progress | None) -> None:
        """Work out the rows before `end`."""
        stakes = self._stakes
        # Stakes closer together than the least keep don't depend on each other.
        firsts = np.searchsorted(stakes, stakes - self.least_keep).tolist()
        while end:
            start = min(firsts[end], end - 1)
            if firsts[end] < end:
                self._store(start, self.look_ahead(stakes[start:end]).T)
            else:
                self._settle(start)
            if progress and start // 512 < end // 512:
                progress(1 - start / len(stakes))
            end = start

    def _store(self, start: int, rows: Floats) -> None:
        values, end = self._values, start + len(rows)
        values[start:end] = rows
        gaps = self._stakes[start + 1 : end + 1] - self._stakes[start:end]
        self._slopes[start:end] = (values[start + 1 : end + 1] - rows) / gaps[:, None]

    def _settle(self, row: int) -> None:
        """Solve a stake from which a keep may land short of the next, by policy iteration.

        Such a keep is interpolated, so the row depends on itself. Solved exactly, every worth is a
        mean of real endings, and an error can't grow from row to row as that of a guess would.
        """
        graph, stake = self.graph, self._stakes[row : row + 1]
        near = np.maximum(1 - graph.points / (self._stakes[row + 1] - stake), 0) * ~graph.wins
        self._store(row, self._values[row + 1 : row + 2])
        for _ in range(MOST_POLICIES):
            throwing, banking = (worths[:, 0] for worths in self.worths(stake))
            worths = np.maximum(throwing, banking)
            taken = self._taken(stake, worths[:, None])[:, 0]
            ahead = graph.mean(worths[taken]) - self.terms.cost * graph.farkle
            shares = (near * (throwing > banking))[taken]  # of each worth, read from this row
            change = graph.following(taken, shares, ahead - self._values[row])
            self._store(row, self._values[row : row + 1] + change)
            if abs(change).max() <= 1e-7 * abs(self._values[row]).max():
                break

    def _taken(self, stakes: Ints, worths: Floats) -> Ints:
        """By [class of throw, stake], the edge that is taken, from worths by [edge, stake]."""
        graph = self.graph
        if not self._forced:
            return graph.preferred(worths)
        fitting = graph.fitting(self.terms.cap - stakes)
        order = forced_order(graph.wins, graph.points, graph.left[graph.leads_to])
        return graph.preferred(np.where(fitting, order[:, None], -1))

    def _looked_up(self, stakes: Ints, nodes: Ints) -> Floats:
        row = self._stakes.searchsorted(stakes, "right") - 1
        cell = row * self._values.shape[1] + nodes
        beyond: Floats = self._slopes.take(cell) * (stakes - self._stakes.take(row))
        return self._values.take(cell) + beyond

    def worths(self, stakes: Ints) -> tuple[Floats, Floats]:
        """By [edge, stake before it]: throwing on, and banking (minus infinity if not allowed)."""
        graph = self.graph
        after = graph.points[:, None] + stakes
        nodes, may_land = graph.leads_to[:, None], graph.may_land[:, None]
        return self.after_keeps(after, nodes, self._winning, self._barred, may_land)

    def by_node(self, stakes: Ints) -> tuple[Floats, Floats]:
        """`worths`, by [the node that a keep leads to, the stake after it]."""
        nodes = np.arange(len(self.graph.nodes))[:, None]
        return self.after_keeps(np.tile(stakes, nodes.shape), nodes, np.zeros(0, np.int64))

    def after_keeps(
        self,
        after: Ints,
        nodes: Ints,
        won: Ints,
        barred: Ints | tuple[()] = (),
        may_land: Array | bool = True,
    ) -> tuple[Floats, Floats]:
        """`worths`, for keeps that leave these stakes and nodes.

        Those at `won` win the game, and those at `barred` may not be banked.
        """
        terms = self.terms
        throwing, banking = self._looked_up(after, nodes), self._pays(after)
        if terms.handed_on:
            banking -= self._given_away(after, nodes)
        if terms.minimum:
            banking[after < terms.minimum] = -np.inf
        if len(barred):
            banking[barred] = -np.inf
        if terms.cap:
            ended = after >= terms.cap
            if terms.must_bank and len(self._barred):
                survives = self.graph.safest.sum(axis=1)[nodes]
                throwing = np.where(ended, self._capped * survives, throwing)
                banking[ended & (banking > -np.inf)] = self._capped
            else:
                if terms.exact:  # a keep that does not fit is as good as a farkle
                    throwing[ended] = banking[ended] = -terms.cost
                if terms.exact or self.rules.throws:
                    spent = self.graph.spent[nodes]
                    ended &= counts_at_the_cap(terms, after, banking > -np.inf, may_land, spent)
                throwing[ended] = banking[ended] = self._capped
        if len(won):
            throwing[won] = banking[won] = self._capped if terms.cap else won_as(after[won])
        return throwing, banking

    def _given_away(self, stakes: Ints, nodes: Ints) -> Floats:
        """What counts against a bank that is offered on. Its taker has every throw to come."""
        taking = self._looked_up(stakes, self.graph.taken_at[nodes])
        given: Floats = self.terms.handed_on * np.maximum(taking - self.terms.fresh, 0)
        return given

    def banked(self, stakes: Ints) -> Ints:
        """By [edge, stake before it]: the points that a turn ending there counts for."""
        points, cap = self.graph.points[:, None] + stakes, self.terms.cap
        counted = np.minimum(points, cap) if cap else points
        return np.where(self.graph.wins[:, None], won_as(points, cap), counted)

    def look_ahead(self, stakes: Ints) -> Floats:
        """By [node, stake], worked out afresh from the stakes above."""
        graph, worths = self.graph, np.maximum(*self.worths(stakes))
        if self._forced:
            taken = np.take_along_axis(worths, self._taken(stakes, worths), axis=0)
            means = graph.mean(taken)
        else:
            means = graph.mean_best(worths)
        return means - self.terms.cost * graph.farkle[:, None] if self.terms.cost else means

    def throw(self, stake: int, node: int = FULL) -> float:
        if 0 < self.terms.cap <= stake:
            return float(self._capped)
        return float(self.look_ahead(np.array([stake]))[node, 0])

    def bank(self, stake: int) -> float:
        """What a turn that ends on this stake is worth, if it hands nothing on."""
        return float(self._pays(np.array([min(stake, self.terms.cap or stake)]))[0])

    @property
    def expected(self) -> float:
        return float(self._values[0, FULL])

    def first_stake(self, holds: Callable[[Ints, Floats], NDArray[np.bool_]]) -> list[int | None]:
        """By node, the least stake that may be banked at which `holds(stakes, worths)`.

        It must hold for every stake above that one, except in an exact finish. None means never.
        """
        step, nodes = self.graph.step, np.arange(len(self.graph.nodes))
        never = ceil_div(self.terms.cap, step) if self.terms.cap else 1 << 34
        low = np.full(len(nodes), min(bank_steps(self.terms.minimum, step), never))
        high = np.full(len(nodes), never)
        if self.terms.exact and len(every := np.arange(low[0], never)):  # so each stake is tried
            there = holds(every[:, None] * step, self.look_ahead(every * step).T)
            low = high = np.where(there.any(axis=0), every[there.argmax(axis=0)], never)
        while (low < high).any():
            middle = (low + high) // 2
            stakes = middle * step
            worths = self._looked_up(stakes, nodes) if self.exact else self._afresh(stakes)
            there = holds(stakes, worths)
            low, high = (
                np.where(there, low, np.minimum(middle + 1, high)),
                np.where(there, middle, high),
            )
        return [None if steps == never else steps * step for steps in high.tolist()]

    def _afresh(self, stake_by_node: Ints) -> Floats:
        stakes, lane = np.unique(stake_by_node, return_inverse=True)
        worths: Floats = self.look_ahead(stakes)[np.arange(len(lane)), lane]
        return worths

    def bank_at(self) -> list[int | None]:
        """By node, the least stake to bank rather than throw it; None for never."""
        nodes = np.arange(len(self.graph.nodes))

        def banks(stakes: Ints, worths: Floats) -> NDArray[np.bool_]:
            banking = self._pays(stakes) - self._given_away(stakes, nodes)
            return np.asarray(self.graph.spent | (banking >= worths))

        found = zip(self.first_stake(banks), self.graph.must_throw, strict=True)
        return [None if must_throw else stake for stake, must_throw in found]


@lru_cache(maxsize=512)
def for_points(
    rules: Rules, loadout: Loadout, terms: Terms, one_by_one: int = QUICK
) -> StakeValues:
    shifted = terms == Terms(terms.minimum, terms.cost) and not terms.cost % point_step(rules)
    plain = for_points(rules, loadout, Terms(), one_by_one) if shifted and any(terms) else None
    return StakeValues(rules, loadout, terms, one_by_one, plain=plain)


@lru_cache(maxsize=32)
def for_the_lead(rules: Rules, loadout: Loadout, terms: Terms) -> StakeValues:
    """Under `piggyback`: points, less what a bank hands to a rival who plays the same way."""
    terms = terms._replace(cap=terms.cap or LONG_TURN)
    solved = cache(lambda fresh: StakeValues(rules, loadout, terms._replace(fresh=fresh)))
    alone = for_points(rules, loadout, terms._replace(handed_on=0)).expected
    # What my fresh turn is worth depends on what the rival's is, and the two are equal.
    return solved(root(lambda fresh: fresh - solved(fresh).expected, alone, within=0.1))


@lru_cache(maxsize=64)
def for_a_goal(
    rules: Rules, loadout: Loadout, goal: int, level: float = 1.0, exact: bool = False
) -> StakeValues:
    """The chance of a bank of `goal` or more, or of just that much. A tie is worth `level`."""
    cap = goal if level == 1 else goal + 1

    def pays(stakes: Ints) -> Floats:
        return np.where(stakes >= cap, 1.0, level * (stakes == goal))

    terms = Terms(cap=cap, exact=exact, must_bank=not exact)
    return StakeValues(rules, loadout, terms, 4 * QUICK, pays)


def chance_of_at_least(rules: Rules, points: int, loadout: Loadout = ()) -> float:
    """The best chance that a fresh turn banks this much; a close estimate, for very much.

    A winning hand banks nothing, so its dice count here for what they would otherwise pay.
    """
    rules = replace(rules, scoring=rules.scoring.without_wins())
    return for_a_goal(rules, loadout, points).expected if points > 0 else 1.0


@lru_cache(maxsize=16)
def break_evens(graph: TurnGraph) -> Floats:
    """By node, the stake at which one more throw risks as much as it gains.

    Where only hot dice can be banked, the risk is that of all the throws up to the next of them.
    """
    risk = (1 - graph.safest.sum(axis=1)).round(9) if graph.banks_only_hot else graph.farkle
    gain = graph.mean_best(graph.paid.astype(float))
    evens = np.full(len(gain), np.inf)
    np.divide(gain, risk, out=evens, where=risk > 0)
    return evens.round(6)
