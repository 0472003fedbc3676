"""A sentence or two on why the best move is best. Every number in it comes from the ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

from farkle.game.actions import Bank, Decision, Fresh, Keep, Take, Won
from farkle.game.engine import apply, legal_actions, risk_after
from farkle.game.history import Step
from farkle.game.notation import spell
from farkle.game.refusals import why_lost
from farkle.game.state import State
from farkle.game.turn_order import behind
from farkle.rulebook.banking import is_enough
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.scoring import Score
from farkle.text import dice_count, percent
from farkle.words.falling import farkles_cost
from farkle.words.narration import penalty_in_words, whom_it_bumps, why_farkled, wins_the_game

_SMALL_RISK = 0.25
_AT_ONCE = {
    "hand": "That hand {} right away.",
    "exact": "That lands exactly on the target, and {}.",
}


@dataclass(frozen=True, slots=True)
class Option:
    action: Decision
    points: int  # what these dice pay
    expected: float  # banked this turn, the stake included, if the rest is played for points
    win: float | None
    worth: float  # what it is ranked by: `win`, or else points as a share of a win
    turns: float | None = None  # still to come after this one, when playing for an exact finish


def _figures(best: Option, other: Option) -> str:
    """The two worths, with as many places as it takes to tell them apart."""
    if best.turns is not None and other.turns is not None:
        return f"{best.turns:.2f} more turns to finish on average, against {other.turns:.2f}"
    if best.win is None or other.win is None:
        one, two = best.expected, other.expected
        if one < two - 1:  # it is best for the goal in sight, whatever the points
            return "a better chance of finishing than there is"
        places = int(round(one) == round(two))
        return f"{one:,.{places}f} points on average, against {two:,.{places}f}"
    for places in (1, 2, 3):
        if (mine := percent(best.win, places)) != (theirs := percent(other.win, places)):
            return f"{mine} to win, against {theirs}"
    return f"{percent(best.win, 1)} to win, and almost the same"


def same_dice(move: Decision, other: Decision) -> bool:
    return getattr(move, "dice", ()) == getattr(other, "dice", ())


def _left(state: State, move: Option) -> int:
    return apply(state, move.action)[0].dice_left


def _risk(state: State, move: Option) -> str:
    """Such as `a 28% farkle risk on 3 dice`."""
    left = _left(state, move)
    dice, risk = dice_count(left), risk_after(state, move.action) or 0.0
    figure = percent(risk)
    article = "an" if figure.startswith(("8", "11%", "18%")) else "a"
    return f"{article} {figure} farkle risk on {dice}" if risk else f"no farkle risk on {dice}"


def _because(state: State, best: Option, other: Option) -> str:
    """What outweighs the points, when the best move is not the one that expects the most."""
    if best.win is None or best.expected >= other.expected:
        return ""
    rules, lead = state.rules, -behind(state)
    short = rules.target - state.player.score - state.stake - best.points
    if _bumping(state, best):
        return ""
    looming = rules.farkle_penalty and (state.player.farkles or rules.farkle_streak == 1)
    if looming and isinstance(best.action, Bank) and (lost := penalty_in_words(state)):
        return f"As {farkles_cost(rules).lower()} {lost}, "
    if isinstance(best.action, Bank) and not rules.rounds and 0 < short <= 1000:
        return f"With only {short:,} more to score after this, "
    if lead and (lead > 0) == isinstance(best.action, Bank):
        return f"As you are {abs(lead):,} {'ahead' if lead > 0 else 'behind'}, "
    if rules.piggyback and isinstance(other.action, Bank) and apply(state, other.action)[0].offer:
        return "As the next player could piggyback on a bank, "
    return "At these scores, "


def _for_banking(state: State, best: Option, keep: Option) -> str:
    stake = state.stake + best.points
    if apply(state, best.action)[0].winners == (state.seat,):
        return f"Banking {stake:,} {wins_the_game(state)}."
    if best.win is None and best.worth == keep.worth and best.expected == keep.expected:
        return f"Throwing again does no better than a sure {best.expected:,.0f}, so bank it."
    stakes = f"a sure {stake:,} beats {_risk(state, keep)}"
    return (
        f"{_because(state, best, keep)}{stakes}: {_figures(best, keep)} for {spell(keep.action)}."
    )


def _throw_again(state: State, move: Option) -> str:
    """Such as `throw again: 5 dice farkle only 7.7% of the time`."""
    left, risk = _left(state, move), risk_after(state, move.action)
    if not risk:
        return f"throw again: there is {_risk(state, move)}"
    dice = "1 die farkles" if left == 1 else f"{left} dice farkle"
    if risk < _SMALL_RISK:
        return f"throw again: {dice} only {percent(risk)} of the time"
    return f"throw again, even though {dice} {percent(risk)} of the time"


def _for_throwing(state: State, best: Option, bank: Option) -> str:
    stake = state.stake + bank.points
    if state.last_turn and not state.alone and (short := behind(state) - stake) > 0:
        chance = "" if best.win is None else f": {percent(best.win, 1)} to win"
        return (
            f"A bank now would leave you {short:,} short in your last turn, so throw again{chance}."
        )
    gives = f"That gives {_figures(best, bank)} for banking {stake:,}."
    return f"{_because(state, best, bank)}{_throw_again(state, best)}. {gives}"


def _between_keeps(state: State, best: Option, other: Option) -> str:
    figures, gap = f"{_figures(best, other)} for {spell(other.action)}", best.points - other.points
    if same_dice(best.action, other.action):
        return f"That leaves better dice to throw, with {_risk(state, best)}: {figures}."
    if gap < 0 and _left(state, best) > _left(state, other):
        safer = f"Keep fewer dice, to throw again with just {_risk(state, best)}"
        return f"{safer}. That gives {figures}."
    if gap > 0:
        return f"The {gap:,} extra points are worth having, with {_risk(state, best)}: {figures}."
    return f"At these scores {spell(best.action)} is the better choice: {figures}."


def _on_a_piggyback(state: State, best: Option, other: Option) -> str:
    assert state.offer
    stake, figures = f"{state.offer.stake:,}", _figures(best, other)
    if isinstance(best.action, Take):
        return f"Starting with {stake} is worth {_risk(state, best)}: {figures} for fresh dice."
    return f"Starting with {stake} is not worth {_risk(state, other)}: {figures} for taking it."


def _at_once(state: State, best: Option) -> str:
    won = (event for event in apply(state, best.action)[1] if isinstance(event, Won))
    return next((_AT_ONCE.get(event.how, "") for event in won), "").format(wins_the_game(state))


def _bumping(state: State, best: Option) -> str:
    """A further sentence, if the move bumps anyone."""
    bumps = whom_it_bumps(Step(best.action, state, *apply(state, best.action)))
    return f" That bank {bumps}." if bumps else ""


def _house_rule(state: State, best: Option, other: Option) -> str:
    """A further sentence on a rule that the figures alone would leave a puzzle."""
    if isinstance(best.action, Keep) and isinstance(other.action, Bank):
        banks = [move.dice for move in legal_actions(state) if isinstance(move, Bank)]
        if best.points > other.points and best.action.dice not in banks:
            return f" The rules don't let you bank {spell_dice(best.action.dice)}."
    return _bumping(state, best)


def reason_against(state: State, best: Option, other: Option) -> str:
    """Why the best move beats this particular one."""
    if won := _at_once(state, best):
        return won
    match best.action, other.action:
        case Take() | Fresh(), _:
            sentence = _on_a_piggyback(state, best, other)
        case Bank(), Bank():
            sentence = f"banking {state.stake + best.points:,} gives {_figures(best, other)}."
        case Bank(), _:
            sentence = _for_banking(state, best, other)
        case _, Bank():
            sentence = _for_throwing(state, best, other)
        case _:
            sentence = _between_keeps(state, best, other)
    return sentence[0].upper() + sentence[1:] + _house_rule(state, best, other)


def _runner_up(moves: Sequence[Option]) -> Option | None:
    """The move that a player would most likely weigh against the best one."""
    best = moves[0]
    if isinstance(best.action, (Take, Fresh)):
        return moves[1]
    throws = [move for move in moves if isinstance(move.action, Keep)]
    banks = [move for move in moves if isinstance(move.action, Bank)]
    if not throws:  # after a turn's last throw
        return max(banks, key=lambda move: move.points)
    richest = max(throws, key=lambda move: move.points)
    if isinstance(best.action, Bank):
        return throws[0]
    if richest.points > best.points and not (banks and banks[0].worth > richest.worth):
        return richest
    if banks:
        return banks[0]
    return throws[1] if len(throws) > 1 else None


def reason(state: State, moves: Sequence[Option]) -> str:
    """`moves` is every legal one, best first."""
    if not moves:
        return f"{why_farkled(state.rules, why_lost(state))} That throw is a farkle."
    best = moves[0]
    if won := _at_once(state, best):
        return won
    if state.showing and state.must_bank and best.points == max(move.points for move in moves):
        return (
            f"That was your last throw, so bank all that you can: {state.stake + best.points:,}."
            + _bumping(state, best)
        )
    if other := _runner_up(moves):
        return reason_against(state, best, other)
    throw_on = f"throw again, with {_risk(state, best)}."
    if not is_enough(Score(best.points, ()), state.minimum - state.stake):
        return f"There is no choice, since a bank needs {state.minimum:,}: {throw_on}"
    return f"There is no choice, since the rules don't let you bank these dice: {throw_on}"
