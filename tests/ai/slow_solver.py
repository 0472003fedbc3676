"""A two-player solver that learns the rules only by calling `apply`, and prunes nothing."""

from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np

from farkle import Bank, IllegalAction, Keep, Roll, apply, legal_actions
from farkle.game.actions import Farkle


def offers(start, count):
    """The chance of each set of (gain, dice left); and for each of those, a way to get it."""
    chances, examples = Counter(), {}
    for dice in combinations_with_replacement(range(1, 7), count):
        thrown, offered = apply(replace(start, dice_left=count), Roll(dice))[0], set()
        for move in legal_actions(thrown):
            if isinstance(move, Keep):
                after = apply(thrown, move)[0]
                offered.add(option := (after.stake, after.dice_left))
                examples[option] = dice, move.dice
        ways = factorial(count) / prod(map(factorial, Counter(dice).values()))
        chances[frozenset(offered)] += ways / 6**count
    return chances, examples


def banking(start, stake, example):
    """The state after a bank; None if it is refused."""
    dice, kept = example
    try:
        return apply(replace(start, stake=stake, showing=dice, dice_left=len(dice)), Bank(kept))[0]
    except IllegalAction:
        return None


class SlowSolver:
    """Value iteration over every position that can follow `start`. A bank of `cap` is a win."""

    def __init__(self, start, cap):
        self.dice, self.cap = start.rules.dice, cap
        self.offers = {count: offers(start, count) for count in range(1, self.dice + 1)}
        self.picks = {count: self._picks(count) for count in self.offers}
        self.nodes, self.totals = self._one_turn(start)
        self.ends = {}
        waiting = [start]
        while waiting:
            if (state := waiting.pop()) not in self.ends and not state.over:
                self.ends[state] = self._endings(state)
                waiting += filter(None, self.ends[state])
        self.values = dict.fromkeys(self.ends, 0.5)
        # Nothing follows from a later stage to an earlier one, so each can settle in its turn.
        for stage in sorted({self._stage(state) for state in self.ends}, reverse=True):
            self._settle([state for state in self.ends if self._stage(state) == stage])

    def _stage(self, state):
        return (state.round, state.seat) if state.rules.rounds else state.closer is not None

    def _one_turn(self, start):
        """The options at each (stake, dice), and a way to bank each total, minimums apart."""
        free = replace(start, rules=replace(start.rules, opening=0, bank_minimum=0))
        nodes, totals, waiting = {}, {}, [(0, self.dice)]
        may_bank = {
            (count, option): bool(banking(free, 0, example))
            for count, (_, examples) in self.offers.items()
            for option, example in examples.items()
        }
        while waiting:
            stake, count = node = waiting.pop()
            if node not in nodes:
                nodes[node] = []
                for (gain, left), example in self.offers[count][1].items():
                    held, allowed = min(stake + gain, self.cap), may_bank[count, (gain, left)]
                    nodes[node].append((held, left, allowed))
                    waiting.append((held, left))
                    if allowed and held < self.cap:
                        totals[held] = stake, example
        return dict(sorted(nodes.items(), reverse=True)), dict(sorted(totals.items()))

    def _endings(self, state):
        """The states after a farkle and after each total, as far as the first outright win."""
        ends = [apply(state, Farkle())[0]]
        for stake, example in self.totals.values():
            ends.append(after := banking(state, stake, example))
            if after and after.winners == (state.seat,):
                break
        return [end if not end or end.rules.rounds else replace(end, round=1) for end in ends]

    def _settle(self, states):
        index = {state: n for n, state in enumerate(states)}
        known = np.ones((len(self.totals) + 1, len(states)))
        links = []
        for n, state in enumerate(states):
            for row, end in enumerate(self.ends[state]):
                if end is None:
                    known[row, n] = -1
                elif end.over:
                    known[row, n] = (state.seat in end.winners) / len(end.winners)
                elif end in index:
                    links.append((row, n, index[end]))
                else:
                    known[row, n] = 1 - self.values[end]
        rows, columns, targets = np.array(links, int).reshape(-1, 3).T
        values, change = np.full(len(states), 0.5), 1.0
        while change > 1e-9:
            known[rows, columns] = 1 - values[targets]
            before, values = (
                values,
                self._play(known[0], dict(zip(self.totals, known[1:], strict=True))),
            )
            change = np.abs(values - before).max() if links else 0
        self.values.update(zip(states, values.tolist(), strict=True))

    def _play(self, farkle, banks):
        won = np.ones_like(farkle)
        throws = dict.fromkeys(self.nodes, farkle)

        def throw(stake, count):
            worths = [
                np.maximum(throws[held, left], banks.get(held, won) if allowed else -1)
                for held, left, allowed in self.nodes[stake, count]
            ]
            picks, chances = self.picks[count]
            return chances @ np.array([*worths, farkle])[picks].max(axis=1)

        fresh, change = (self.cap, self.dice), 1
        while fresh in throws and change > 1e-12:  # forced hot dice lead from the cap to itself
            before, throws[fresh] = throws[fresh], throw(*fresh)
            change = np.abs(throws[fresh] - before).max()
        for node in self.nodes:
            throws[node] = throw(*node)
        return throws[0, self.dice]

    def _picks(self, count):
        """For each kind of throw, the places of its options; -1 is the farkle."""
        chances, examples = self.offers[count]
        places = [[list(examples).index(option) for option in kind] or [-1] for kind in chances]
        most = max(map(len, places))
        return np.array([(row * most)[:most] for row in places]), np.array(list(chances.values()))
