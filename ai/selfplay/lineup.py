"""A match's bots and rules as the kernel takes them, and what it has learnt of those bots."""

import threading
from typing import Any

import numpy as np

from ai.compute.arrays import Array
from ai.compute.recent import Recent
from ai.compute.rounding import ceil_div
from ai.players.bank_rule import BankRule
from ai.players.builtin import Rookie
from ai.players.perfect import Perfect
from ai.players.policy import Policy, Reads
from ai.players.tables import BANK, rookies_enough
from ai.selfplay import arrays, packing, store
from ai.selfplay.arrays import Bots, KernelRules
from ai.selfplay.graph_arrays import graph_arrays, is_forced
from ai.selfplay.lanes import MOST_IN_A_LANE
from ai.selfplay.match import Match
from ai.selfplay.store import Store
from ai.turn.graph import turn_graph
from farkle.game.state import Bot
from farkle.rulebook.banking import pits_in_play
from farkle.rulebook.dice import all_ordinary
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules

_MOST_MOVES = 1 << 22  # that are remembered: 16 MB
_FEWEST_ROWS = 32  # stakes that they cover, before any layer is added for a pit or a lead
_MOST_HELD = 1 << 29  # bytes, for all the matches of a sweep


def _terms(rules: Rules, throws: arrays.Throws) -> KernelRules:
    derived: dict[str, Any] = {
        "step": point_step(rules),
        "farkle_penalty": bool(rules.farkle_penalty),
        "forced": is_forced(rules),
        "winning_hands": (throws.plays & packing.WINS).any(),
        "play_off": rules.tie == "play-off",
    }
    keys = (key for key in KernelRules._fields if key != "pits")
    numbers = {key: int(derived[key] if key in derived else getattr(rules, key)) for key in keys}
    return KernelRules(**numbers, pits=np.array(pits_in_play(rules), np.int64).reshape(-1, 2))


def policy_of(bot: Bot) -> Policy | None:
    """Whose tables say what it keeps."""
    return bot.keeper if isinstance(bot, BankRule) else bot if isinstance(bot, Policy) else None


class Lineup:
    def __init__(self, match: Match) -> None:
        self.match, places = match, range(len(match.bots))
        self.players = [match.bot(place) for place in places]
        self.loadouts = tuple(player.loadout for player in match.start().players)
        # By the bot that goes first, each seat's score.
        self.starts = np.array([[each.score for each in match.start(n).players] for n in places])
        by_face = any(isinstance(bot, Rookie) or not policy_of(bot) for bot in self.players)
        self.graphs = graph_arrays(match.rules, self.loadouts, by_face or is_forced(match.rules))
        self.terms = _terms(match.rules, self.graphs.throws)
        about = np.array([self._about(place) for place in places], arrays.BOT)
        nodes = self.graphs.throws.nodes.shape[1]
        columns = np.zeros((len(places), 3, nodes), np.int32)
        enough = np.zeros((len(places), nodes))
        for place, dice in enumerate(self.loadouts):
            its = self.columns(place)
            columns[place, : len(its), : its.shape[1]] = its
            if about["style"][place] == arrays.ROOKIE:
                enough[place, : its.shape[1]] = rookies_enough(match.rules, dice)
        self.bots = Bots(about, columns, enough, *self._memory(about))
        fair = self.graphs.by_slot[: None if all_ordinary(self.loadouts) else 0]
        self.by_slot = self.bots.column[fair].astype(np.uint16)
        # These two would soon fill a small store, and their work would be lost with it.
        sizes = {Perfect: store.MOST_ENTRIES, BankRule: store.MOST_ENTRIES // 4}
        self.store = Store(max(sizes.get(type(bot), store.FEWEST_ENTRIES) for bot in self.players))

    def _about(self, place: int) -> tuple[int, ...]:
        match, bot = self.match, self.players[place]
        alike = match.alike[place]
        if not (policy := policy_of(bot)):
            return arrays.TURN_BOT, alike, 0, False, True, bool(getattr(bot, "piggyback", None)), 0
        reads = policy.reads(match.rules, self.loadouts[place])
        if reads & Reads.EVERYTHING and not all_ordinary(self.loadouts):
            alike = place  # it matters whose dice follow it
        style = {Rookie: arrays.ROOKIE, BankRule: arrays.BANK_RULE}.get(type(bot), arrays.POLICY)
        # A pit and a lead have layers of their own, and a latest bank counts only in a few turns.
        layered = Reads.PIT | Reads.LEAD | Reads.LATEST_BANK
        steady = style == arrays.POLICY and not reads & ~layered
        return style, alike, reads, policy.reads_the_table, steady, True, policy.most_behind

    def columns(self, place: int) -> Array:
        """By [kind of move, node], its column in this bot's tables."""
        rules, dice = self.match.rules, self.loadouts[place]
        nodes, kinds = len(turn_graph(rules, dice).nodes), 2 + rules.piggyback
        if not isinstance(self.players[place], Perfect):
            return np.arange(kinds * nodes).reshape(kinds, nodes)
        from ai.chances.batch import columns_of
        from ai.solver.turn import mover

        banks, throws = columns_of(mover(rules, dice))
        columns = np.tile(throws, (kinds, 1))
        columns[BANK] = banks
        return columns

    def _memory(self, about: Array) -> tuple[Array, Array, int, int]:
        """`Bots`, from `remembered` on. A turn bot tells all throws apart."""
        column, terms = self.graphs.classes, self.terms
        if (about["style"] == arrays.TURN_BOT).any():
            column = np.arange(len(column), dtype=np.int32)
        bots, columns = int(about["alike"].max()) + 1, int(column.max()) + 1
        streaks = packing.standing(terms.free_farkles * terms.farkle_penalty, True) + 1
        room = max(_MOST_MOVES // (bots * streaks * columns * _FEWEST_ROWS), 1)
        pits = min(ceil_div(int(np.diff(terms.pits).max(initial=0)), terms.step) + 1, room)
        layers = streaks * min(pits * (int(about["most_behind"].max()) // terms.step + 1), room)
        rows = min(_MOST_MOVES // (bots * layers * columns), MOST_IN_A_LANE // terms.step)
        rows = min(max(rows, 1), packing.MOST_REMEMBERED) if about["steady"].any() else 1
        return np.zeros((bots, layers, rows, columns), np.int32), column, streaks, pits

    @property
    def size(self) -> int:
        """About the bytes that it uses. Most of the room for moves is never touched."""
        return self.bots.remembered.nbytes // 4 + self.store.size

    def replace(self, full: Store) -> bool:
        """Start afresh. Is there more room now?"""
        size = len(full.tables.entries)
        if self.store is full:
            self.store = Store(min(8 * size, store.MOST_ENTRIES))
        return size < store.MOST_ENTRIES


_lineups = Recent[Lineup](lambda each: each.size, _MOST_HELD)
_lock = threading.Lock()  # so that the threads of a match make only one


def lineup(match: Match) -> Lineup:
    """The same one for every chunk of a match, unless it had to make room for others."""
    key = match.run, match.rules, match.bots, match.loadouts
    with _lock:
        return _lineups.hold(key, _lineups.get(key) or Lineup(match))
