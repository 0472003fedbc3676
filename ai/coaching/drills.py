"""Mistakes from saved games, as positions to try again."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest

from ai.coaching.decision import Decision
from ai.coaching.review import Review, choice_in
from ai.players.registry import make_bot
from farkle.game import actions
from farkle.game.engine import apply, choose
from farkle.game.state import options, stake_or_offer
from farkle.game.table import Table
from farkle.game.turn_order import leaders
from farkle.rooms.bot_runner import STAND_IN
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.scores import usual_bank
from farkle.rulebook.scoring import most_points
from farkle.storage.files import file_key
from farkle.storage.record import started


@dataclass(frozen=True, slots=True)
class Drill:
    key: str  # the same whenever this mistake is found again
    day: date
    mistake: Decision
    exact: bool

    @property
    def game(self) -> str:
        return self.key.rsplit(" ", 2)[0]

    @property
    def kind(self) -> str:
        state, moves = self.mistake.state, (self.mistake.played, self.mistake.best)
        if _near_the_end(self.mistake):
            return "the end of the game"
        if state.offer:
            return "take it or start fresh"
        return "what to keep" if type(moves[0]) is type(moves[1]) else "when to bank"

    @property
    def question(self) -> str:
        """The same for two mistakes that a player would call the same puzzle. The dice that can't
        score and the players' scores don't count, unless they change the answer."""
        state, best = self.mistake.state, self.mistake.best
        if apply(state, best)[0].over:  # whatever the dice, the answer is to finish
            return "finish"
        keeps = sorted((dice, paid.points) for dice, paid in options(state).items())
        asked = self.kind, len(state.showing), keeps, stake_or_offer(state), _answer(best)
        return file_key(repr(asked), 16)


def _answer(move: actions.Decision) -> str:
    return f"{type(move).__name__} {spell_dice(getattr(move, 'dice', ()))}"


def _near_the_end(mistake: Decision) -> bool:
    """In the last round, or with someone about to reach the target."""
    state, rules = mistake.state, mistake.state.rules
    if state.last_turn or rules.rounds:
        return state.last_turn
    most = most_points(options(state))
    _, leader = leaders(state)
    return rules.target <= max(state.player.score + state.stake + most, leader + usual_bank(rules))


def by_question(drills: Iterable[Drill]) -> list[list[Drill]]:
    """Each puzzle with all its repeats, and the worst first, within each and among them."""
    alike = defaultdict[str, list[Drill]](list)
    for drill in sorted(drills, key=lambda drill: -drill.mistake.cost):
        alike[drill.question].append(drill)
    return list(alike.values())


def mixed(drills: Sequence[Drill]) -> list[Drill]:
    """One of each kind in turn. Within a kind they keep their order, but one waits for the others
    if an earlier one had as many dice and the same answer."""
    kinds = defaultdict[str, list[tuple[int, Drill]]](list)
    met = Counter[tuple[str, int, str]]()
    for drill in drills:
        like = drill.kind, len(drill.mistake.state.showing), _answer(drill.mistake.best)
        kinds[drill.kind].append((met[like], drill))
        met[like] += 1
    queues = [sorted(queue, key=lambda pair: pair[0]) for queue in kinds.values()]
    return [pair[1] for row in zip_longest(*queues) for pair in row if pair]


def played_by(table: Table, seats: Collection[int]) -> bool:
    """Did any of these seats make a choice? If not, the game need not be solved."""
    return any(step.before.seat in seats and choice_in(step) for step in table.moves)


def _key(table: Table, mistake: Decision) -> str:
    state = mistake.state
    return f"{table.setup.id} {mistake.turn} {'offer' if state.offer else state.stake}"


def drills_in(
    table: Table, found: Review, seats: Collection[int], on_auto: Collection[int] = ()
) -> list[Drill]:
    """The worst first. In a seat that a bot sometimes played, that bot's own moves are left out."""
    day, stand_in = started(table.setup).date(), make_bot(STAND_IN)
    return [
        Drill(_key(table, each), day, each, found.exact)
        for each in found.mistakes_of(seats)
        if not (each.state.seat in on_auto and each.played == choose(stand_in, each.state))
    ]
