"""Phrases that reviews, lessons and advice share."""

from collections.abc import Iterator

from ai.turn.measures import A_WIN
from farkle.game.notation import spell_lettered
from farkle.game.state import State
from farkle.rulebook.in_force import left_out_of_points
from farkle.rulebook.rules import Rules
from farkle.text import percent
from farkle.words.narration import dice_offered

APPROXIMATE = "Approximate"


def approximate(why: str) -> str:
    return f"{APPROXIMATE}: {why}."


def as_a_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def faced(state: State) -> str:
    """What a player had to choose from, in words that follow their name or "you"."""
    if offer := state.offer:
        return f"got an offer of {offer.stake:,} with {dice_offered(offer.dice_left)}"
    stake = f" with {state.stake:,} at stake" if state.stake else ""
    return f"threw {spell_lettered(state.showing, state.which)}{stake}"


def worth_figure(wins: float, *, by_chance: bool, signed: bool = False, about: str = "") -> str:
    """A share of a win, as a chance or else as a bare number of points. Luck is `signed`."""
    if not by_chance:
        return f"{wins * A_WIN:{'+' if signed else ''}z,.0f}"
    return f"{wins:+z.1%}" if signed else percent(wins, 1, about)


def in_points(wins: float) -> str:
    """A share of a win, where play is judged by points."""
    return f"{worth_figure(wins, by_chance=False)} points"


def cost_in_words(wins: float, *, by_chance: bool, exact: bool) -> str:
    """What a mistake gives away."""
    if not by_chance:
        return f"{in_points(wins)} on average"
    chance = worth_figure(wins, by_chance=True, about="" if exact else "about ")
    return f"{chance} in chance of winning"


_LEFT_OUT = {
    "pits": "These points ignore whether a bank lands in a pit.",
    "bump": "These points leave out bumps: count what a rival would lose as part of your bank.",
}


def what_points_leave_out(rules: Rules) -> Iterator[str]:
    """For advice and the cheat sheet, which weigh an opening, a penalty and a piggyback."""
    for key in left_out_of_points(rules, "opening", "farkle_penalty", "piggyback"):
        yield _LEFT_OUT.get(key, f"These points leave out {key}.")
