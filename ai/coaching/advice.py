"""Advice on one choice: every legal move, what each is worth, and why the best is best."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ai import Progress
from ai.chances.fetch import is_solved, prepare
from ai.chances.plans import plan
from ai.coaching.evaluators import ALONE, ByPoints, Ranking, costs_in, evaluator_for
from ai.coaching.reasons import Option, reason, reason_against
from ai.coaching.wording import as_a_sentence, cost_in_words
from ai.players.tables import points_table
from ai.turn.choices import closes, listed_as, net_points, plain_points, ranked, worths
from ai.turn.finish import finish
from ai.turn.measures import A_WIN, THOROUGH
from ai.turn.stakes import Terms
from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Decision, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.notation import spell
from farkle.game.refusals import deciding
from farkle.game.state import Offer, State, changed, options, penalty
from farkle.game.turn_order import contenders, has_a_rival

MARKS = (0.005, 0.02, 0.05)  # the win chance lost by a slip, a mistake and a blunder
MARK_NAMES = ("slip", "mistake", "blunder")


def mark_for(cost: float) -> str | None:
    """None for a move that costs too little to count."""
    return (None, *MARK_NAMES)[bisect_right(MARKS, cost)]


@dataclass(frozen=True, slots=True)
class Advice:
    moves: tuple[Option, ...]  # best first
    exact: bool
    why: str
    state: State | None = None
    unsolved: str = ""  # why it goes by points, though there is a rival to beat
    farkle_cost: float = 0  # by points: what a farkle counts as losing, besides the stake
    cap: int = 0  # by points: the most that a turn counts for, if there is a limit

    @property
    def by_chance(self) -> bool:
        return bool(self.moves) and self.moves[0].win is not None

    @property
    def distinct(self) -> list[Option]:
        """The moves to list: which of two equal faces is banked makes no difference."""
        first: dict[object, Option] = {}
        for option in self.moves:
            move = option.action
            first.setdefault(move.dice if isinstance(move, Bank) else move, option)
        return list(first.values())

    @property
    def costs(self) -> dict[Decision, float]:
        return costs_in([(option.action, option.worth) for option in self.moves])

    @property
    def explanation(self) -> str:
        """What a hint says under its best move, on any screen."""
        return f"{self.why} {as_a_sentence(self.unsolved)}" if self.unsolved else self.why


def _points(state: State, move: Decision) -> int:
    return options(state)[move.dice].points if isinstance(move, (Keep, Bank)) else 0


def _advice(state: State, moves: Sequence[Option], exact: bool) -> Advice:
    return Advice(tuple(moves), exact, reason(state, moves), state)


def _on_terms(found: Advice, terms: Terms) -> Advice:
    """What an exact finish needs is a rule of the game, and no limit of the advice."""
    return replace(found, farkle_cost=terms.cost, cap=0 if terms.exact else terms.cap)


def _by_points(
    state: State, ranking: Ranking, net: dict[Decision, float], cap: int
) -> list[Option]:
    """`expected` is the `net` points that the ranking goes by, but an exact finish has `turns`."""
    rows = [Option(move, _points(state, move), net[move], None, worth) for move, worth in ranking]
    if not closes(state, cap):
        return rows
    table, plain = finish(state.rules, state.player.loadout), plain_points(state)
    now, expected = table.turns(plain.terms.cap), worths(plain, state, list(net))
    return [
        replace(row, expected=expected[row.action], turns=max(now - row.expected / table.pace, 0))
        for row in rows
    ]


def _uncounted(state: State, offer: Offer, progress: Progress | None) -> Advice:
    """After a typed total, only the players know how many dice are left, so no answer is wrong."""
    for count in range(1, state.rules.dice + 1):
        found = advice(replace(state, offer=replace(offer, dice_left=count)), progress)
        if takes := isinstance(found.moves[0].action, Take):
            break
    why = (
        f"Take it with {count} or more dice left."
        if takes
        else "Start fresh, however many dice are left."
    )
    moves = tuple(replace(move, worth=found.moves[0].worth) for move in found.moves)
    return replace(
        found, moves=moves, exact=False, why=f"The dice were not counted. {why}", state=state
    )


def advice(state: State, progress: Progress | None = None, cap: int = 0) -> Advice:
    """By win chance; or by points, in solitaire and under rules that are too large to solve."""
    deciding(state)
    if state.offer and state.offer.uncounted:
        return _uncounted(state, state.offer, progress)
    evaluator = evaluator_for([state], progress)
    why = evaluator.why_inexact(state)
    if not legal_actions(state):
        return _advice(state, [], not why)
    if not evaluator.by_chance:
        points = ByPoints(cap)
        rows = _by_points(state, points.ranked(state), points.expected(state), cap)
        unsolved = "" if why == ALONE else f"{why}, so this aims for the most points"
        found = replace(_advice(state, rows, False), unsolved=unsolved)
        return _on_terms(found, points_table(state, cap).terms)
    ranking = evaluator.ranked(state)
    expected = worths(plain_points(state, cap), state, legal_actions(state))
    moves = [Option(move, _points(state, move), expected[move], win, win) for move, win in ranking]
    return _advice(state, moves, not why)


def prepare_advice(state: State, seats: Collection[int]) -> None:
    """Work out now what advice to these seats will need, so that it comes at once when asked for.

    A game that has yet to be solved is left until somebody does ask.
    """
    if has_a_rival(state) and is_solved(state):
        prepare(state)
        if state.seat in seats:
            plan(state).throwing(state)
    for seat in set(contenders(state)).intersection(seats):
        theirs = state if seat == state.seat else changed(state, seat=seat)
        plain_points(theirs)
        if not has_a_rival(state):
            points_table(theirs)


def points_advice(state: State, cap: int = 0) -> Advice:
    """By the points expected from this turn alone, less any penalty that a farkle now brings.

    In a game, `advice` reads `points_table`, so as to agree with `solved`.
    """
    deciding(state)
    values = net_points(state, penalty(state), cap, THOROUGH // 8)
    net = dict(ranked(values, state))
    ranking = [(move, worth / A_WIN) for move, worth in net.items()]
    modelled = values.terms.exact or values.terms.handed_on
    exact = values.exact and not modelled and not state.stake % values.graph.step
    found = _advice(state, _by_points(state, ranking, net, cap), exact)
    return _on_terms(found, values.terms)


def option_for(advice: Advice, move: Decision) -> Option:
    """Raises IllegalAction, unless the move is one of those ranked, or comes to the same."""
    listed = listed_as(advice.state, move) if advice.state else move
    for option in advice.moves:
        if option.action == listed:
            return option
    raise IllegalAction(f"{spell(move)} is not a legal move here.")


def cost(advice: Advice, move: Decision) -> float:
    """The win chance that a legal move gives away. By points, 10,000 count as a whole win."""
    return advice.costs[option_for(advice, move).action]


def why_not(state: State, advice: Advice, move: Decision) -> str:
    """A sentence on why the best move beats this one, or on the best move if this is it."""
    played, best = option_for(advice, move), advice.moves[0]
    return advice.why if played is best else reason_against(state, best, played)


def costly(advice: Advice, move: Decision) -> str | None:
    """What a move costs, in words, if that is enough to count as a mistake."""
    if not mark_for(lost := cost(advice, move)):
        return None
    return cost_in_words(lost, by_chance=advice.by_chance, exact=advice.exact)
