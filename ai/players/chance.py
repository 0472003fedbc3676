"""The random numbers of `rookie`, and what it makes of them.

The simulator compiles these very functions.
"""

STATES = 1 << 32
SINGLES = 1, 5
_OVERLOOKS = 0.1  # how often a beginner sees only the singles


def draw(state: int) -> tuple[int, float]:
    """The next state, and a number from 0 up to 1. This is SplitMix, in 32 bits.

    When compiled, every product must fit in 63 bits.
    """
    state = (state + 0x9E3779B9) % STATES
    mixed = (state ^ state >> 16) * 0x21F0AAAD % STATES
    mixed = (mixed ^ mixed >> 15) * 0x735A2D97 % STATES
    return state, (mixed ^ mixed >> 15) / STATES


def mood(chance: float) -> float:
    """A mood of 1 is about right. A beginner is anywhere from timid to reckless."""
    return float(0.25 * 8.0**chance)


def overlooks(chance: float, dice_left: int) -> bool:
    """Does it keep only singles that leave so many dice? With none left, it misses nothing."""
    return chance < _OVERLOOKS and dice_left > 0


def is_content(chance: float, at_risk: int, enough: float) -> bool:
    """Does it bank, where it would take `enough` points in an even mood?"""
    return at_risk >= mood(chance) * enough


def is_tempted(chance: float, taking: int, fresh: int) -> bool:
    """Does it take a piggyback, given what that and a fresh turn are worth?"""
    return bool(mood(chance) ** 0.5 * taking > fresh)
