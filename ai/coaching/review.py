"""A game gone over move by move, to tell luck from skill.

A throw's luck is the thrower's win chance after it, less the chance before, which is the average
over all throws. A decision's error is the best move's win chance, less that of the move played.
Between two players, nothing else ever moves the chances.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from ai import Progress
from ai.chances.everyone import win_chances
from ai.coaching.decision import Decision
from ai.coaching.evaluators import Evaluator, costs_in, evaluator_for
from ai.coaching.lessons import lesson
from ai.coaching.wording import as_a_sentence
from ai.turn.choices import listed_as
from farkle.game import actions
from farkle.game.actions import (
    Add,
    Amendment,
    Banked,
    Farkle,
    Farkled,
    Fresh,
    Rename,
    Roll,
    Rolled,
    Skip,
    Total,
)
from farkle.game.engine import apply, legal_actions
from farkle.game.history import Step, numbered
from farkle.game.state import State
from farkle.game.table import Table
from farkle.statistics.error_rates import Errors, remember
from farkle.text import listed

GRADES = ("F", "D", "C", "B", "A", "A+")
_GRADE_FROM = (0.72, 0.82, 0.90, 0.96, 0.998)  # the least accuracy for D, C, B, A and A+
FEWEST_TO_GRADE = 10  # decisions: on fewer, one slip would decide the grade
_LONG_GAME = 1500  # moves: enough to be worth a progress bar


@dataclass(frozen=True, slots=True)
class Throw:
    turn: int
    state: State  # before it
    action: Roll | Total | Farkle  # with real dice, a turn entered whole counts as one throw
    luck: float
    farkled: bool


@dataclass(frozen=True, slots=True)
class Card:
    """One player's game."""

    name: str
    score: int
    start: float  # the win chance on sitting down
    result: float  # at the end, or where the game stopped
    luck: float
    error: float
    decisions: int
    accuracy: float | None  # 1 for the best moves, 0 for moves at random; None with no decisions
    bot: bool = False

    @property
    def grade(self) -> str | None:
        if self.accuracy is None or self.decisions < FEWEST_TO_GRADE:
            return None
        return GRADES[bisect_right(_GRADE_FROM, self.accuracy)]


@dataclass(frozen=True, slots=True)
class Moment:
    round: int
    chances: tuple[float, ...]  # by seat, for those who have sat down


@dataclass(frozen=True, slots=True)
class Review:
    state: State  # where the game stands
    by_chance: bool  # or else by points, where 10,000 count as a whole win
    players: tuple[Card, ...]
    mistakes: tuple[Decision, ...]  # every marked decision, the worst first
    throws: tuple[Throw, ...]  # the luckiest first
    chart: tuple[Moment, ...]  # the start, and after each move; empty by points
    caveats: tuple[str, ...]  # why the figures are approximate

    @property
    def exact(self) -> bool:
        return not self.caveats

    @property
    def people(self) -> list[int]:
        """Their seats; or those of the bots, if they played alone."""
        seats = range(len(self.players))
        return [seat for seat in seats if not self.players[seat].bot] or list(seats)

    def mistakes_of(self, seats: Collection[int]) -> list[Decision]:
        return [each for each in self.mistakes if each.state.seat in seats]

    def lesson_for(self, seats: Collection[int]) -> str:
        if mistakes := self.mistakes_of(seats):
            return lesson(mistakes)
        return self.faultless(seats, listed([self.players[seat].name for seat in sorted(seats)]))

    def faultless(self, seats: Collection[int], who: str) -> str:
        """What there is to say of seats that have no mistake."""
        if any(self.players[seat].decisions for seat in seats):
            return f"{who} made no mistake that mattered."
        why = why_nothing_to_judge(throw.action for throw in self.throws)
        return as_a_sentence(f"{why}, so there is no play to judge")


def choice_in(move: Step) -> actions.Decision | None:
    """What its player chose, if they had a choice that can be judged."""
    state, action = move.before, move.action
    if state.offer and state.offer.uncounted:
        return None
    if isinstance(action, actions.Decision):
        return action if len(legal_actions(state)) > 1 else None
    return Fresh() if _goes_on_unanswered(move) else None


def _goes_on_unanswered(move: Step) -> bool:
    """Did the engine drop a piggyback, for a throw or a result that came with no answer?"""
    played = any(isinstance(event, Rolled | Banked | Farkled) for event in move.events)
    return bool(move.before.offer) and played


def _decision(turn: int, state: State, played: actions.Decision, evaluator: Evaluator) -> Decision:
    ranked = evaluator.ranked(state)
    costs = costs_in(ranked)
    cost, at_random = costs[listed_as(state, played)], fmean(costs.values())
    return Decision(turn, state, played, ranked[0][0], cost, at_random)


def cost_of(move: Step, evaluator: Evaluator) -> float:
    """Nothing, unless the move was a choice."""
    return _decision(0, move.before, played, evaluator).cost if (played := choice_in(move)) else 0.0


def _worth(state: State, evaluator: Evaluator) -> float:
    return evaluator.ranked(state)[0][1] if state.phase == "choice" else evaluator.throwing(state)


def _left(move: Step, evaluator: Evaluator) -> float:
    """What a move leaves its player with, as judged within their own turn."""
    if isinstance(move.action, Total):
        return evaluator.banked(move.before, move.action.points)
    if isinstance(move.action, actions.Decision):
        return dict(evaluator.ranked(move.before))[listed_as(move.before, move.action)]
    return evaluator.farkled(move.before) if move.ends_turn else _worth(move.after, evaluator)


def _card(
    table: Table,
    seat: int,
    decisions: Sequence[Decision],
    throws: Sequence[Throw],
    chart: Sequence[Moment],
    drift: float,
) -> Card:
    player, mine = table.state.players[seat], [d for d in decisions if d.state.seat == seat]
    error, at_random = sum(d.cost for d in mine), sum(d.at_random for d in mine)
    chances = [moment.chances[seat] for moment in chart if seat < len(moment.chances)]
    if not chances:  # judged by points: all that is known is that everyone starts with a share
        share = 1 / len(table.state.players)
        chances = [share, win_chances(table.state)[seat] if table.state.over else share]
    return Card(
        player.name,
        player.score,
        start=chances[0],
        result=chances[-1],
        luck=drift + float(sum(throw.luck for throw in throws if throw.state.seat == seat)),
        error=float(error),
        decisions=len(mine),
        accuracy=max(1 - error / max(at_random, 1e-12), 0.0) if mine else None,
        bot=seat in table.setup.bot_seats,
    )


def _settings(table: Table) -> list[State]:
    """The start, and each position in which the players or the terms have changed."""
    changed = [move.after for move in table.moves if isinstance(move.action, Amendment)]
    return [table.start, *(state for state in changed if not state.over)]


def why_nothing_to_judge(moves: Iterable[object]) -> str:
    """For games in which the players in question made no decision."""
    thrown = any(isinstance(move, Roll) for move in moves)
    return "no choices were made" if thrown else "no throws were recorded"


def _caveats(table: Table, evaluator: Evaluator) -> list[str]:
    caveats = []
    if why := next(filter(None, map(evaluator.why_inexact, _settings(table))), None):
        so = "" if evaluator.by_chance else ", so play is measured in points"
        caveats.append(as_a_sentence(why + so))
    changes = (move.action for move in table.moves if isinstance(move.action, Amendment | Skip))
    if any(not isinstance(change, Add | Rename) for change in changes):
        caveats.append(
            "The scorekeeper's changes count as neither luck nor mistakes."
            if table.setup.kind == "score"
            else "The game was ended early, which counts as neither luck nor a mistake."
        )
    if any(isinstance(move.action, (Total, Farkle)) for move in table.moves):
        caveats.append("A turn entered as a total shows no choices, so it counts as luck.")
    return caveats


def judged(
    table: Table, progress: Progress | None = None, *, evaluator: Evaluator | None = None
) -> Review:
    """The game as it stands, finished or not, after any corrections."""
    evaluator = evaluator or evaluator_for(_settings(table), progress)
    caveats = _caveats(table, evaluator)
    decisions: list[Decision] = []
    throws: list[Throw] = []
    chart = [Moment(1, win_chances(table.start))] if evaluator.by_chance else []
    # The estimates for fixed rounds shift a little between turns. That is nobody's error.
    drift = [0.0] * len(table.state.players)
    for done, (turn, move) in enumerate(numbered(table.moves), 1):
        if played := choice_in(move):
            decisions.append(_decision(turn, move.before, played, evaluator))
        if isinstance(move.action, Roll | Total | Farkle):
            thrown = move
            if _goes_on_unanswered(move):
                thrown = move._replace(before=apply(move.before, Fresh())[0])
            luck = _left(thrown, evaluator) - _worth(thrown.before, evaluator)
            throws.append(Throw(turn, thrown.before, move.action, luck, move.farkled))
        if evaluator.by_chance:
            chart.append(Moment(move.before.round, win_chances(move.after)))
            if move.ends_turn and move.before.rules.rounds and len(move.before.players) == 2:
                drift[move.before.seat] += chart[-1].chances[move.before.seat] - _left(
                    move, evaluator
                )
        if progress and len(table.moves) > _LONG_GAME and (len(table.moves) - done) % 100 == 0:
            progress(done / len(table.moves))
    seats = range(len(table.state.players))
    return Review(
        table.state,
        evaluator.by_chance,
        tuple(_card(table, seat, decisions, throws, chart, drift[seat]) for seat in seats),
        tuple(sorted((d for d in decisions if d.mark), key=lambda decision: -decision.cost)),
        tuple(sorted(throws, key=lambda throw: -throw.luck)),
        tuple(chart),
        tuple(caveats),
    )


def review(table: Table, progress: Progress | None = None) -> Review:
    """Judge the game, and note each player's errors for `stats`."""
    found = judged(table, progress)
    if found.by_chance:
        remember(table.setup.id, (Errors(p.name, p.decisions, p.error) for p in found.players))
    return found
