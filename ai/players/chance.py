"""The random numbers of a bot that plays partly by chance."""

STATES = 1 << 32
OVERLOOKS = 0.1  # how often a beginner sees only the 1s and 5s


def draw(state: int) -> tuple[int, float]:
    """The next state, and a number from 0 up to 1. This is SplitMix, in 32 bits.

    The simulator compiles this very function, so every product must fit in 63 bits.
    """
    state = (state + 0x9E3779B9) % STATES
    mixed = (state ^ state >> 16) * 0x21F0AAAD % STATES
    mixed = (mixed ^ mixed >> 15) * 0x735A2D97 % STATES
    return state, (mixed ^ mixed >> 15) / STATES


def mood(chance: float) -> float:
    """A mood of 1 is about right. A beginner is anywhere from timid to reckless."""
    return float(0.25 * 8.0**chance)
