"""`advise` and `review` as single calls, whose results are their commands' JSON."""

from collections.abc import Iterator
from dataclasses import field, replace

from ai import Progress
from ai.chances.exactness import why_not_exact
from ai.coaching.advice import Advice, advice, points_advice
from ai.coaching.decision import Decision
from ai.coaching.reasons import Option
from ai.coaching.review import Card, Review
from ai.coaching.wording import approximate, what_points_leave_out
from ai.turn.choices import cap_on, closes, handed_on, net_points, ranked
from ai.turn.measures import A_WIN
from farkle.errors import IllegalAction
from farkle.game import actions
from farkle.game.actions import Bank, Keep
from farkle.game.engine import risk_after
from farkle.game.notation import spell
from farkle.game.position import TurnAlone
from farkle.game.state import Player, State, stake_or_offer
from farkle.results import Result
from farkle.rulebook.badges import starting_score
from farkle.rulebook.dice import LETTERS
from farkle.rulebook.rules import MOST_ROUNDS, Dice


class RankedMove(Result):
    action: str  # keep, bank, take or fresh
    dice: Dice
    points: int
    expected: float
    win: float | None
    move: actions.Decision = field(repr=False)  # as `apply` takes it
    risk: float | None = field(repr=False)  # of a farkle, on the throw that follows
    turns: float | None = field(repr=False)
    cost: float = field(repr=False)  # against the best move, as a share of a win


class DetailedMove(RankedMove):
    """With a loadout or an exact finish."""

    letters: str  # the die that shows each of `dice`
    turns: float | None = field()  # still to come after this one, on average


class Recommendation(Result):
    moves: list[RankedMove]  # best first; empty for a farkle
    exact: bool
    why: str
    notes: list[str]  # what the figures count, and why any is an estimate
    for_points: bool = field(repr=False)

    @property
    def best(self) -> actions.Decision:
        if not self.moves:
            raise IllegalAction(self.why)
        return self.moves[0].move


def advise(
    state: State,
    *,
    for_points: bool | None = None,
    cap: int | None = None,
    progress: Progress | None = None,
) -> Recommendation:
    """Every legal move, by win chance where there is a rival.

    `for_points` leaves the scores and the end of the game out of it, but for an exact finish.
    That is the default for a position with no scores. A turn counts for at most `cap` points.
    """
    for_points = isinstance(state, TurnAlone) if for_points is None else for_points
    if not for_points:
        found = advice(state, progress, cap or 0)
    elif state.rules.exact_finish:
        found = points_advice(state, cap or 0)
    else:  # so that no bank ends the game
        found = points_advice(
            replace(state, rules=replace(state.rules, rounds=MOST_ROUNDS)), cap or 0
        )
    asked, costs = found.state or state, found.costs
    return Recommendation(
        moves=[_ranked_move(asked, each, costs[each.action]) for each in found.distinct],
        exact=found.exact,
        why=found.why,
        for_points=for_points,
        notes=list(_notes(state, found, for_points, cap or 0)),
    )


def _ranked_move(state: State, option: Option, cost: float) -> RankedMove:
    move = option.action
    dice, which = (move.dice, move.which) if isinstance(move, (Keep, Bank)) else ((), ())
    plain = RankedMove(
        action=type(move).__name__.lower(),
        dice=dice,
        points=option.points,
        expected=option.expected,
        win=option.win,
        move=move,
        risk=risk_after(state, move),
        turns=option.turns,
        cost=cost,
    )
    if not which and option.turns is None:
        return plain
    return DetailedMove(**vars(plain), letters="".join(LETTERS[die] for die in which))


def _what_counts(state: State, cap: int, by_chance: bool) -> Iterator[str]:
    rules = state.rules
    if (limit := cap_on(state, cap)) and by_chance:
        yield f"Expected points stop counting at {limit:,} a turn. Win chances have no such limit."
    elif limit:
        yield f"Points above {limit:,} in one turn are not counted."
    elif rules.scoring.winning_hands:
        yield f"In points, a winning hand counts as {A_WIN:,}, or as all that the game needs."


def _falls(state: State, by_chance: bool) -> Iterator[str]:
    rules = state.rules
    if rules.farkle_penalty == "last" and state.player.banks:
        yield f"This assumes that your latest bank was {state.player.latest_bank:,}."
    if state.in_pit:
        yield f"On {state.player.score:,} you are in a pit, and need {state.minimum:,} to get out."
    if not by_chance:
        yield from what_points_leave_out(rules)


def _notes(state: State, found: Advice, for_points: bool, cap: int) -> Iterator[str]:
    rules, by_chance = state.rules, found.by_chance
    if found.unsolved:
        yield approximate(found.unsolved)
    yield from _what_counts(state, found.cap or cap, by_chance)
    start = starting_score(rules, state.player.loadout, first=not state.seat)
    if rules.opening > state.minimum and state.player.score in (0, start):
        yield f"This assumes that you have banked before. Your first bank needs {rules.opening:,}."
    yield from _falls(state, by_chance)
    if by_chance:
        if why := why_not_exact(state):
            yield approximate(why)
        return
    if lost := found.farkle_cost:
        yield f"A farkle now also counts as losing {lost:,.0f}, for the penalty."
    elif rules.farkle_penalty and for_points:
        yield (
            "The farkle penalty counts only when the next farkle would bring it. That depends on "
            "the scores."
        )
    if closes(state, cap):
        yield approximate("this aims for an exact finish in the fewest turns, and ignores rivals")
    elif handed_on(state):
        yield approximate("what a rival would gain from a piggyback is taken off each bank")
    elif for_points and not found.exact:
        yield approximate("some turn totals were estimated from totals close to them")
    if (
        rules.piggyback
        and for_points
        and found.moves
        and not (handed_on(state) or closes(state, cap))
    ):
        yield _against_a_rival(state, found, cap)


def _against_a_rival(state: State, found: Advice, cap: int) -> str:
    paired = replace(state, players=(state.player, Player("Rival", opened=True)), seat=0)
    best = ranked(net_points(paired, found.farkle_cost, cap), paired)[0][0]
    verdict = "is still best" if best == found.moves[0].action else "is better"
    return f"These points leave out the next player's piggyback. With it, {spell(best)} {verdict}."


class PlayerReview(Result):
    name: str
    start: float
    result: float
    luck: float
    error: float
    decisions: int
    accuracy: float | None
    grade: str | None  # None on too few decisions


class PlayerByPoints(PlayerReview):
    luck_points: float
    error_points: float


class Mistake(Result):
    player: str
    turn: int
    round: int
    scores: list[int]
    turn_points: int
    showing: Dice
    played: str
    best: str
    cost: float
    mark: str | None
    state: State = field(repr=False)


class MistakeByPoints(Mistake):
    cost_points: float


class GameReview(Result):
    players: list[PlayerReview]
    mistakes: list[Mistake]  # the worst first
    exact: bool
    notes: list[str]
    lesson: str
    details: Review = field(repr=False)


def game_review(found: Review) -> GameReview:
    return GameReview(
        players=[_player(card, found.by_chance) for card in found.players],
        mistakes=[_mistake(decision, found.by_chance) for decision in found.mistakes],
        exact=found.exact,
        notes=list(found.caveats),
        lesson=found.lesson_for(found.people),
        details=found,
    )


def _player(card: Card, by_chance: bool) -> PlayerReview:
    keys = ("name", "start", "result", "decisions", "accuracy", "grade")
    facts = {key: getattr(card, key) for key in keys}
    if by_chance:
        return PlayerReview(**facts, luck=card.luck, error=card.error)
    luck, error = card.luck * A_WIN, card.error * A_WIN
    return PlayerByPoints(**facts, luck=0.0, error=0.0, luck_points=luck, error_points=error)


def _mistake(decision: Decision, by_chance: bool) -> Mistake:
    state = decision.state
    mistake = Mistake(
        player=state.player.name,
        turn=decision.turn,
        round=state.round,
        scores=[player.score for player in state.players],
        turn_points=stake_or_offer(state),
        showing=state.showing,
        played=spell(decision.played),
        best=spell(decision.best),
        cost=decision.cost if by_chance else 0.0,
        mark=decision.mark,
        state=state,
    )
    if by_chance:
        return mistake
    return MistakeByPoints(**vars(mistake), cost_points=decision.cost * A_WIN)
