"""A review in a few sentences for each player, as a phone shows it after the game."""

from ai.chances.fetch import unasked, waits_for
from ai.coaching.decision import Decision
from ai.coaching.evaluators import ByPoints
from ai.coaching.review import Review, judged
from ai.coaching.wording import cost_in_words, faced, in_points
from ai.solver.grid import estimate
from farkle.game import actions
from farkle.game.actions import Bank, Keep, Take
from farkle.game.notation import spell_lettered
from farkle.game.table import Table
from farkle.text import percent

WORST_CHOICES = 2
# Seconds of solving. Nobody asked for this review, and a bot in the next game would wait for it.
LONGEST_SOLVE = 10
_AVERAGE_LUCK = 0.02  # of a win, either way


def summaries(table: Table) -> list[list[str]]:
    """By seat: the player's luck, and then their worst choices."""
    grid = waits_for(table.start)
    slow = grid and grid.seats == 2 and estimate(grid).seconds > LONGEST_SOLVE  # more are estimated
    with unasked():
        found = judged(table, evaluator=ByPoints() if slow else None)
    return [summary(found, seat) for seat in range(len(found.players))]


def summary(found: Review, seat: int) -> list[str]:
    luck = _luck(found.players[seat].luck, found.by_chance)
    choices = [_choice(found, each) for each in found.mistakes_of([seat])[:WORST_CHOICES]]
    return [luck, *(choices or [found.faultless([seat], "You")])]


def _luck(luck: float, by_chance: bool) -> str:
    if abs(luck) < _AVERAGE_LUCK:
        return "Your luck was about average."
    verdict = "You were lucky" if luck > 0 else "You were unlucky"
    if not by_chance:
        points, than = in_points(abs(luck)), "more" if luck > 0 else "less"
        return f"{verdict}: your throws were worth about {points} {than} than average."
    if abs(luck) >= 1:  # a lead can be won and lost many times over
        return f"{verdict}: your throws were enough to {'win' if luck > 0 else 'lose'} a game."
    change = f"added {percent(luck)} to" if luck > 0 else f"took {percent(-luck)} off"
    return f"{verdict}: your throws {change} your chance of winning."


def _choice(found: Review, choice: Decision) -> str:
    state = choice.state
    gain = cost_in_words(choice.cost, by_chance=found.by_chance, exact=found.exact)
    (did, _), (_, doing) = _move(choice.played), _move(choice.best)
    return (
        f"In round {state.round} you {faced(state)} and {did}, but {doing} would have added {gain}."
    )


def _move(move: actions.Decision) -> tuple[str, str]:
    """As it was done, and as it might have been."""
    match move:
        case Keep(dice, which):
            kept = spell_lettered(dice, which)
            return f"kept {kept}", f"keeping {kept} and throwing on"
        case Bank(dice, which):
            kept = spell_lettered(dice, which)
            return f"banked {kept}", f"banking {kept}"
        case Take():
            return "took it", "taking it"
    return "started fresh", "starting fresh"
