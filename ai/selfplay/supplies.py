"""Gives stopped games what they need: a bot's table, or the answer of a user's bot."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from ai.compute.arrays import Ints
from ai.players.bank_rule import BankRule
from ai.players.goals import Goal
from ai.players.perfect import Perfect
from ai.players.policy import Policy
from ai.players.tables import Table
from ai.selfplay import arrays
from ai.selfplay.arrays import Records
from ai.selfplay.by_engine import Watch
from ai.selfplay.lineup import Lineup, policy_of
from ai.selfplay.own_bots import CheckedTurnBot, fail, make_move, takes_the_offer
from ai.selfplay.packing import VERDICT_CELLS, dice_in, turn_bots_move
from ai.selfplay.store import Store
from ai.turn.graph import turn_graph
from farkle.game.actions import Bank, Keep
from farkle.game.bot_faults import ANY_FAILURE
from farkle.game.engine import legal_actions
from farkle.game.state import Offer, Player, State, changed
from farkle.rulebook.scoring import keeps, rules_for

_FEWEST_ROWS = 64


class Supplies:
    """For games that all wait for the same of one bot. Each method may raise `store.Full`."""

    def __init__(
        self, lineup: Lineup, store: Store, place: int, games: Records, seats: Records, watch: Watch
    ) -> None:
        self._lineup, self._store, self._place, self._watch = lineup, store, place, watch
        self._games, self._seats = games, seats
        self._rules, self._step = lineup.match.rules, lineup.terms.step
        self._name, self._bot = lineup.match.bots[place], lineup.players[place]

    def give(self, need: int) -> None:
        games = self._games
        if need in (arrays.USUAL, arrays.CLOSING):
            if isinstance(self._bot, Perfect):
                from ai.selfplay.perfect_tables import give_plans

                usual = games["play_off"] == 0
                some = games.compress(usual), self._seats.compress(usual, 0)
                give_plans(self._lineup, self._store, self._place, *some)
                self._games, self._seats = games[~usual], self._seats[~usual]
            self._tables(closing=need == arrays.CLOSING)
            return
        firsts = np.unique(games["key"] + games["place"], return_index=True)[1]
        self._games, self._seats = games.take(firsts), self._seats.take(firsts, 0)
        ask, size = {
            arrays.MOVE: (self._moves, len(self._lineup.graphs.shown)),
            arrays.VERDICT: (self._verdicts, VERDICT_CELLS),
            arrays.ANSWER: (self._answers, self._lineup.graphs.throws.taken.shape[1]),
        }[need]
        self._store.check_room(size)  # before any questions are asked in vain
        answers = ask()
        self._watch(None)
        self._store.set_cells(self._games["key"], size, self._games["place"], answers)

    def _turn_start(self, index: int) -> State:
        game, seats = self._games[index], self._seats[index].tolist()
        loadouts = self._lineup.loadouts
        players = tuple(
            Player(
                *(f"Seat {seat + 1}", score, bool(opened), farkles, loadouts[bot]),
                banks=(latest,) if latest else (),
            )
            for seat, (score, _, bot, opened, farkles, latest, _) in enumerate(seats)
        )
        closer, tied = int(game["closer"]), int(game["play_off"])
        return State(
            *(self._rules, players, self._rules.dice, int(game["seat"]), int(game["round"])),
            closer=None if closer < 0 else closer,
            play_off=tuple(seat for seat in range(len(players)) if tied >> seat & 1),
        )

    def _tables(self, closing: bool) -> None:
        games, policy = self._games, cast(Policy, policy_of(self._bot))
        deepest = np.argsort(-games["place"])
        firsts = deepest[np.unique(games["key"][deepest], return_index=True)[1]]
        dice = self._lineup.loadouts[self._place]
        for index in firsts.tolist():
            if closing:
                table = policy.closing(self._rules, dice, Goal(games["about"][index]))
            else:
                table = policy.usual(self._turn_start(index))
            place = self._stored(table, -closing, int(games["place"][index]))
            self._store.link(games["key"][index : index + 1], np.array([place]))

    def _stored(self, table: Table, first: int, rows: int) -> int:
        """Where a table is, with at least so many rows from this stake in steps."""
        store = self._store
        if not store.reaches(place := store.known.get(table, 0), rows):
            columns = self._lineup.columns(self._place)
            rows, cells = max(2 * rows, _FEWEST_ROWS), np.unique(columns, return_index=True)[1]
            store.check_room(rows * len(cells))
            orders = table.orders(self._step * np.arange(first, first + rows))
            place = int(store.add(orders.reshape(-1, rows)[cells].T[None])[0])
            if not isinstance(self._bot, Perfect):  # whose tables are large, and never recur
                store.add_notes(place, len(self._lineup.graphs.throws.starts))
                store.known[table] = place
        return place

    def _own(self, field: str) -> Ints:
        return np.asarray(self._seats[field][np.arange(len(self._games)), self._games["seat"]])

    def _alone(self) -> Iterator[State]:
        """Each game, with only enough in it to settle what a turn bot may see."""
        rules = rules_for(self._rules, self._lineup.loadouts[self._place])
        for score, opened in zip(self._own("score").tolist(), self._own("opened"), strict=True):
            yield State(rules, (Player("Seat 1", score, bool(opened)),), rules.dice)

    def _moves(self) -> list[int]:
        graphs, answers = self._lineup.graphs, []
        bot = CheckedTurnBot(self._name, self._bot)
        asked = self._games[["stake", "place"]].tolist()
        for (steps, shown), start in zip(asked, self._alone(), strict=True):
            (throw, sets, used, listed), stake = graphs.shown[shown], steps * self._step
            kept = changed(start, stake=stake, sets=sets, throws_used=used)
            state = changed(kept, dice_left=len(throw), showing=throw)
            self._watch((self._name, state))
            move = bot(state)
            # Playing every move, and not only those that look wrong, takes a third longer.
            if type(move) not in (Keep, Bank) or move not in legal_actions(state):
                make_move(state, self._name, move)
            keep = list(keeps(listed, throw, sets, None)).index(move.dice)
            answers.append(turn_bots_move(keep, isinstance(move, Bank)))
        return answers

    def _answers(self) -> list[int]:
        nodes, answers = turn_graph(self._rules).nodes, []
        asked = self._games[["stake", "place"]].tolist()
        for (steps, node), start in zip(asked, self._alone(), strict=True):
            offer = Offer(steps * self._step, len(nodes[node].dice), nodes[node].sets)
            self._watch((self._name, state := changed(start, offer=offer)))
            takes = takes_the_offer(self._bot, state)
            answers.append(arrays.ASK_THE_ENGINE if takes is None else arrays.NO + takes)
        return answers

    def _verdicts(self) -> list[int]:
        games, answers, rule = self._games, [], cast(BankRule, self._bot)
        stakes = games["about"] * self._step
        columns = self._own("score"), games["rival"], stakes, dice_in(games["place"])
        for facts in zip(*(column.tolist() for column in columns), strict=True):
            self._watch((self._name, facts))
            try:
                answers.append(arrays.YES if rule.function(*facts) else arrays.NO)
            except ANY_FAILURE as error:
                fail(self._name, facts, error)
        return answers
