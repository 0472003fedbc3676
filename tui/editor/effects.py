"""What a set of rules does to a game, in the figures that the editor shows."""

from dataclasses import dataclass
from functools import lru_cache

from farkle.errors import FarkleError
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import Rules


@dataclass(frozen=True, slots=True)
class Effects:
    """Each is None where the rules are too large to work it out."""

    farkle_rate: float | None = None  # of turns played for points
    points: float | None = None  # a turn
    rounds: float | None = None  # of a game for two


@lru_cache(maxsize=256)
def effects(rules: Rules) -> Effects:
    from ai.coaching.cheat_sheet import cheat_sheet
    from ai.length.forecast import typical_rounds

    try:
        turn = cheat_sheet(rules)
    except FarkleError:
        return Effects()
    try:
        rounds = typical_rounds(rules)
    except FarkleError:
        rounds = None
    return Effects(turn.farkle_rate, turn.expected, rounds)


def compared(
    rules: Rules, start: Rules, now: Effects | None, before: Effects | None
) -> list[tuple[str, str, str]]:
    """A label, a figure, and what it was at the start if that differs. None is still to come."""
    labels = "A first throw farkles", "A turn ends in a farkle", "Points a turn", "A game for two"
    pairs = zip(labels, _figures(rules, now), _figures(start, before), strict=True)
    known = now and before
    return [
        (label, figure, f"(was {was})" if figure != was and (known or label == labels[0]) else "")
        for label, figure, was in pairs
    ]


def _figures(rules: Rules, found: Effects | None) -> list[str]:
    first = f"{farkle_chance(rules, rules.dice):.1%}"
    if found is None:
        return [first, "...", "...", "..."]
    forms = "{:.1%}", "{:,.0f}", "about {:,.1f} rounds"
    values = found.farkle_rate, found.points, found.rounds
    shown = (
        "unknown" if x is None else form.format(x) for form, x in zip(forms, values, strict=True)
    )
    return [first, *shown]
