"""Games that `perfect` plays out in every seat, from any position, thousands at a time.

A count of wins would need 10,000 games to be sure of a chance within a point. So each turn's luck
is taken back out: what the turn left its player with, less what they expected. That averages
exactly nothing, however wrong the expectation was, so it removes noise and adds no bias.

It plays the presets: it knows of no piggyback, exact finish, bump, play-off or loadout.
"""

import numpy as np

from ai.chances.batch import Batches
from ai.chances.endings import Positions, last_stakes
from ai.solver.kernel import work_back_compiled
from ai.solver.scores import after_farkles
from ai.solver.turn import FORBIDDEN
from ai.turn.throws import NO_EDGE
from farkle.game.state import Player, State
from farkle.rulebook.arithmetic import closes, is_last_turn, replies

_AT_ONCE = 256


class PlayOuts:
    def __init__(self, rules, players, seed=1):
        batches = Batches(rules, players)
        self.rules, self.planner, self.graph = rules, batches.planner, batches.mover.graph
        nodes = np.arange(len(self.graph.nodes))
        self._work_back = work_back_compiled(batches.mover, self.planner.horizon, nodes)
        self._dice = np.random.default_rng(seed)
        node, chances, offered = self.graph.throws
        self._offered = np.where(offered == NO_EDGE, offered[:, :1], offered)
        # A throw from node n is a number from n to n + 1. What lies past its throws is a farkle.
        before = np.append(0, np.bincount(node, chances).cumsum())
        self._cuts, self._node = node + chances.cumsum() - before[node], np.append(node, -1)

    def _turns(self, at):
        """By game: the steps banked; and the mover's chance before the turn, and after it."""
        _, firsts, plans = np.unique(self.planner.situations(at), True, True)
        endings, graph = self.planner.endings(at.take(firsts)), self.graph
        banks = endings.scaled()
        tops = last_stakes(banks)
        throws = self._work_back(banks[0], tops, int(tops.max()) + 1)
        stakes, nodes = np.zeros_like(plans), np.zeros_like(plans)
        games, worth = np.arange(len(plans)), np.zeros(len(plans))
        while len(games):
            thrown = self._cuts.searchsorted(nodes[games] + self._dice.random(len(games)))
            scores = self._node[thrown] == nodes[games]
            stakes[games[~scores]] = 0
            games, edges = games[scores], self._offered[thrown[scores]]
            plan, after = (
                plans[games, None],
                stakes[games, None] + graph.points[edges] // graph.step,
            )
            rows = np.minimum(after, tops[plan])
            banking = np.where(graph.may_bank[edges], banks[0, plan, rows], FORBIDDEN)
            throwing = np.minimum(throws[plan, rows, graph.leads_to[edges]], 1 - 1e-9)
            best = np.arange(len(games)), np.maximum(banking, throwing).argmax(axis=1)
            stakes[games], nodes[games] = after[best], graph.leads_to[edges[best]]
            done = banking[best] >= throwing[best]
            worth[games[done]], games = banking[best][done], games[~done]
        farkle = endings.farkle[plans]
        return stakes, farkle + (1 - farkle) * throws[plans, 0, 0], farkle + (1 - farkle) * worth

    def _play(self, at):
        """One turn of each game, in place. Gives which are now over, and `_turns`' chances."""
        rules, games, seat = self.rules, np.arange(len(at.seat)), at.seat.copy()
        order = np.argsort(self.planner.situations(at))
        parts = [
            self._turns(at.take(some)) for some in np.array_split(order, len(order) // _AT_ONCE + 1)
        ]
        steps, before, after = (
            np.concatenate(part)[order.argsort()] for part in zip(*parts, strict=True)
        )
        seats, grid = self.planner.seats(at), self.planner.grid
        score, mode = after_farkles(grid, seats.scores[:, 0], seats.modes[:, 0])
        at.scores[games, seat] = np.where(steps, seats.scores[:, 0] + steps * grid.step, score)
        at.farkles[games, seat] = np.where(steps, 0, mode % grid.streaks)
        at.opened[games, seat] |= steps > 0
        at.closer[:] = np.where(closes(rules, at.closer, at.scores[games, seat]), seat, at.closer)
        later = replies(rules, seat, at.scores.shape[1], at.closer, False)
        over = is_last_turn(rules, at.closer, at.round) & (later == 0)
        at.seat[:] = (seat + 1) % at.scores.shape[1]
        at.round[:] += at.seat == 0
        return over, before, after

    def positions(self, start, games):
        """The start of every turn of so many games."""
        at, found = Positions.of([start] * games), []
        while len(at.seat):
            for *players, seat, round_, closer, _ in zip(
                *(column.tolist() for column in at), strict=True
            ):
                seated = tuple(
                    Player(str(n), *each) for n, each in enumerate(zip(*players, strict=True))
                )
                closer = None if closer < 0 else closer
                found.append(
                    State(self.rules, seated, self.rules.dice, seat, round_, closer=closer)
                )
            at = at.take(~self._play(at)[0])
        return found

    def chances(self, states, guesses, games):
        """By [state, seat]: the share of wins, and its standard error. `guesses` only cut noise."""
        at = Positions.of(states).take(np.arange(len(states)).repeat(games))
        guess, playing = np.repeat(guesses, games, axis=0) + 1e-9, np.arange(len(at.seat))
        wins = np.zeros(guess.shape)
        while len(playing):
            mover = np.arange(guess.shape[1]) == at.seat[:, None]
            over, before, after = self._play(at)
            rivals = np.where(mover, 0, guess)
            rivals /= rivals.sum(axis=1, keepdims=True)
            wins[playing] -= (after - before)[:, None] * (mover - rivals)
            guess = np.where(mover, after[:, None], rivals * (1 - after[:, None])).clip(1e-9)
            leaders = at.scores[over] == at.scores[over].max(axis=1, keepdims=True)
            wins[playing[over]] += leaders / leaders.sum(axis=1, keepdims=True)
            at, guess, playing = at.take(~over), guess[~over], playing[~over]
        wins = wins.reshape(len(states), games, -1)
        return wins.mean(axis=1), wins.std(axis=1) / np.sqrt(games)
