"""One sentence on why the best move is best. Every number in it comes from the ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

from ai.coaching.evaluators import A_WIN
from farkle.game.actions import Bank, Keep
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rulebook.odds import dice_after, farkle_chance


@dataclass(frozen=True, slots=True)
class Option:
    action: Keep | Bank
    points: int  # what these dice pay
    expected: float  # banked this turn, the stake included, if the rest is played for points
    win: float | None
    worth: float  # what it is ranked by: `win`, or else points as a share of a win


def percent(chance: float, places: int = 1) -> str:
    """Never 0% or 100% for what is only nearly so."""
    least = 10.0 ** -(places + 2)
    if 0 < chance < least / 2:
        return f"<{least:.{places}%}"
    if 1 - least / 2 < chance < 1:
        return f">{1 - least:.{places}%}"
    return f"{chance:.{places}%}"


def _figures(best: Option, other: Option) -> str:
    """The two worths, with as many places as it takes to tell them apart."""
    if best.win is None or other.win is None:
        one, two = best.worth * A_WIN, other.worth * A_WIN
        places = int(round(one) == round(two))
        return f"{one:,.{places}f} points on average, against {two:,.{places}f}"
    for places in (1, 2, 3):
        if (mine := percent(best.win, places)) != (theirs := percent(other.win, places)):
            return f"{mine} to win, against {theirs}"
    return f"{percent(best.win)} to win, and all but the same"


def _left(state: State, move: Option) -> int:
    return dice_after(state.rules, state.dice_left, len(move.action.dice))


def _risk(state: State, move: Option) -> str:
    """Such as `a 28% farkle risk on 3 dice`."""
    left = _left(state, move)
    dice, risk = "1 die" if left == 1 else f"{left} dice", farkle_chance(state.rules, left)
    figure = percent(risk, 0)
    article = "an" if figure.startswith(("8", "11%", "18%")) else "a"
    return f"{article} {figure} farkle risk on {dice}" if risk else f"no farkle risk on {dice}"


def _lead(state: State) -> int:
    rivals = [player.score for seat, player in enumerate(state.players) if seat != state.seat]
    return state.player.score - max(rivals, default=state.player.score)


def _because(state: State, best: Option, other: Option) -> str:
    """What outweighs the points, when the best move is not the one that expects the most."""
    if best.win is None or best.expected >= other.expected:
        return ""
    rules, lead = state.rules, _lead(state)
    short = rules.target - state.player.score - state.stake - best.points
    if rules.farkle_penalty and state.player.farkles and isinstance(best.action, Bank):
        return f"With {rules.farkle_penalty:,} to lose by a streak of farkles, "
    if isinstance(best.action, Bank) and not rules.rounds and 0 < short <= 1000:
        return f"With only {short:,} more to find after this, "
    if lead and (lead > 0) == isinstance(best.action, Bank):
        return f"As you are {abs(lead):,} {'ahead' if lead > 0 else 'behind'}, "
    return "At these scores, "


def _for_banking(state: State, best: Option, keep: Option) -> str:
    stake = state.stake + best.points
    after = apply(state, best.action)[0]
    if after.winners == (state.seat,):
        return f"Banking {stake:,} {'wins' if len(state.players) > 1 else 'ends'} the game."
    stakes = f"a sure {stake:,} beats {_risk(state, keep)}"
    return (
        f"{_because(state, best, keep)}{stakes}: {_figures(best, keep)} for {spell(keep.action)}."
    )


def _for_throwing(state: State, best: Option, bank: Option) -> str:
    stake = state.stake + bank.points
    if state.last_turn and (short := -_lead(state) - stake) > 0:
        chance = "" if best.win is None else f": {percent(best.win)} to win"
        return f"A bank now would leave you {short:,} short in your last turn, so throw on{chance}."
    if farkle_chance(state.rules, _left(state, best)):
        stakes = f"throwing on is worth {_risk(state, best)}"
    else:
        stakes = f"there is {_risk(state, best)}"
    return f"{_because(state, best, bank)}{stakes}: {_figures(best, bank)} for banking {stake:,}."


def _between_keeps(state: State, best: Option, other: Option) -> str:
    figures, gap = f"{_figures(best, other)} for {spell(other.action)}", best.points - other.points
    if gap < 0 and _left(state, best) > _left(state, other):
        return f"Giving up {-gap:,} points leaves just {_risk(state, best)}: {figures}."
    if gap > 0:
        return f"The {gap:,} extra points are worth having, with {_risk(state, best)}: {figures}."
    return f"At these scores {spell(best.action)} is the better keep: {figures}."


def reason_against(state: State, best: Option, other: Option) -> str:
    """Why the best move beats this particular one."""
    match best.action, other.action:
        case Bank(), Bank():
            sentence = f"banking {state.stake + best.points:,} gives {_figures(best, other)}."
        case Bank(), _:
            sentence = _for_banking(state, best, other)
        case _, Bank():
            sentence = _for_throwing(state, best, other)
        case _:
            sentence = _between_keeps(state, best, other)
    return sentence[0].upper() + sentence[1:]


def _runner_up(moves: Sequence[Option]) -> Option | None:
    """The move that a player would most likely weigh against the best one."""
    best = moves[0]
    throws = [move for move in moves if isinstance(move.action, Keep)]
    banks = [move for move in moves if isinstance(move.action, Bank)]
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
        return "Nothing scores: that throw is a farkle."
    best = moves[0]
    if other := _runner_up(moves):
        return reason_against(state, best, other)
    short = state.stake + best.points < state.minimum
    rule = f"a bank needs {state.minimum:,}" if short else "hot dice can't be banked"
    return f"There is no choice, since {rule}: throw on, with {_risk(state, best)}."
