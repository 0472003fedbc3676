"""What a set of rules does to a game, in the figures that the editor shows."""

from collections.abc import Callable
from functools import lru_cache

from farkle.errors import FarkleError
from farkle.rulebook.banking import least_bank
from farkle.rulebook.in_force import turns_stand_alone
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import Rules
from farkle.text import percent

Figure = Callable[[Rules], str]


def _first_throw(rules: Rules) -> str:
    return percent(farkle_chance(rules, rules.dice), 1)


def _farkle_rate(rules: Rules) -> str:
    from ai.length.by_totals import turn_for_points

    return percent(turn_for_points(rules, least_bank(rules, opened=True)).farkle_rate, 1)


def _points(rules: Rules) -> str:
    from ai.length.by_totals import turn_for_points

    return f"{turn_for_points(rules, least_bank(rules, opened=True)).expected:,.0f}"


def _length(rules: Rules) -> str:
    from ai.length.by_totals import mean_rounds

    if turns_stand_alone(rules):
        rounds = mean_rounds(rules)
        return f"about {rounds:,.1f} rounds" if rounds else "too long to tell"
    from ai.length.forecast import typical_rounds

    rounds = typical_rounds(rules)  # from few games, so its tenths would be noise
    return f"roughly {rounds:,.0f} rounds" if rounds else "too long to tell"


QUICK: dict[str, Figure] = {
    "A first throw farkles": _first_throw,
    "A turn ends in a farkle": _farkle_rate,
    "Points a turn": _points,
}
SLOW: dict[str, Figure] = {"A game for two": _length}  # under some rules it takes seconds


@lru_cache(maxsize=1024)
def figure(label: str, rules: Rules) -> str:
    try:
        return (QUICK | SLOW)[label](rules)
    except FarkleError:  # the rules are too large to work it out
        return "unknown"


def compared(
    rules: Rules, start: Rules, known: Callable[[str, Rules], str | None] = figure
) -> list[tuple[str, str, str]]:
    """A label, a figure, and what it was at the start if that differs. None is still to come."""
    figures = ((label, known(label, rules), known(label, start)) for label in QUICK | SLOW)
    return [
        (label, now or "...", f"(was {was})" if now and was and now != was else "")
        for label, now, was in figures
    ]
