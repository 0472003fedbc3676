"""What a move is measured by: win chance, or points where there is no win chance to be had."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ai import Progress
from ai.chances.exactness import why_not_exact
from ai.chances.fetch import prepare
from ai.chances.plans import plan
from ai.coaching.reasons import same_dice
from ai.players.builtin import Solved
from ai.players.choosing import closing_move
from ai.players.tables import points_table
from ai.turn.choices import ranked
from ai.turn.measures import A_WIN
from farkle.errors import BadInput
from farkle.game.actions import Decision
from farkle.game.engine import apply, choose, risk_after
from farkle.game.state import State
from farkle.game.turn_order import has_a_rival

Ranking = list[tuple[Decision, float]]

ALONE, TOO_LARGE = "there is nobody to beat", "this game is too large to solve"


def costs_in(ranking: Ranking) -> dict[Decision, float]:
    """What each move gives away, against the first."""
    return {move: max(ranking[0][1] - worth, 0.0) for move, worth in ranking}


class Evaluator(Protocol):
    """Every figure is the mover's, in wins."""

    @property
    def by_chance(self) -> bool: ...

    def why_inexact(self, state: State) -> str | None:
        """None if its figures are exact win chances."""

    def throwing(self, state: State) -> float:
        """What a position is worth just before its dice are thrown."""

    def farkled(self, state: State) -> float: ...

    def banked(self, state: State, points: int) -> float: ...

    def ranked(self, state: State) -> Ranking:
        """Every legal move, best first."""


@dataclass(frozen=True, slots=True)
class ByChance:
    progress: Progress | None = None
    by_chance = True

    def why_inexact(self, state: State) -> str | None:
        return why_not_exact(state)

    def throwing(self, state: State) -> float:
        return plan(state, self.progress).throwing(state)

    def farkled(self, state: State) -> float:
        return plan(state, self.progress).farkle

    def banked(self, state: State, points: int) -> float:
        return plan(state, self.progress).banked(state, points)

    def ranked(self, state: State) -> Ranking:
        return list(plan(state, self.progress).ranked(state))


@dataclass(frozen=True, slots=True)
class ByPoints:
    """Agrees with the `solved` bot. A turn counts for at most `cap`, unless that is 0."""

    cap: int = 0
    why: str = TOO_LARGE  # it does not go by win chance
    by_chance = False

    def why_inexact(self, state: State) -> str | None:
        return self.why

    def throwing(self, state: State) -> float:
        values = points_table(state, self.cap)
        return values.throw(state.stake, values.graph.node_of(state)) / A_WIN

    def farkled(self, state: State) -> float:
        return -points_table(state, self.cap).terms.cost / A_WIN

    def banked(self, state: State, points: int) -> float:
        return points_table(state, self.cap).bank(points) / A_WIN

    def expected(self, state: State) -> dict[Decision, float]:
        """Every legal move's points."""
        values = points_table(state, self.cap)
        worths = dict(ranked(values, state))
        if values.terms.cap and not self.cap:
            # The table ends a turn at all that the game needs, but a keep would throw on.
            for move in worths:
                if apply(state, move)[0].stake >= values.terms.cap:
                    worths[move] -= _risked(state, move)
        return worths

    def ranked(self, state: State) -> Ranking:
        worths = self.expected(state)
        most, closing = max(worths.values()), closing_move(Solved(), state)
        best = closing or (next(iter(worths)) if self.cap else choose(Solved(), state))
        if closing and worths[best] < most:
            # The end is in sight, so what counts is whether to risk the stake.
            risked = max(_risked(state, move) for move in worths if same_dice(move, best))
            worths = {move: most - risked * (type(move) is not type(best)) for move in worths}
        rows = [(move, worth / A_WIN) for move, worth in worths.items()]
        return sorted(rows, key=lambda row: (row[0] != best, -row[1]))


def _risked(state: State, move: Decision) -> float:
    """The points that the next throw loses, on average."""
    return apply(state, move)[0].stake * (risk_after(state, move) or 0.0)


def evaluator_for(states: Iterable[State], progress: Progress | None = None) -> Evaluator:
    """By win chance if all these positions have a rival and can be solved; otherwise by points."""
    try:
        for state in states:
            if not has_a_rival(state):
                return ByPoints(why=ALONE)
            prepare(state, progress)
    except BadInput:
        return ByPoints()
    return ByChance(progress)
