"""The random numbers of a bot that plays partly by chance."""

STATES = 1 << 32


def draw(state: int) -> tuple[int, float]:
    """The next state, and a number from 0 up to 1. This is SplitMix, in 32 bits.

    The simulator compiles this very function, so every product must fit in 63 bits.
    """
    state = (state + 0x9E3779B9) % STATES
    mixed = (state ^ state >> 16) * 0x21F0AAAD % STATES
    mixed = (mixed ^ mixed >> 15) * 0x735A2D97 % STATES
    return state, (mixed ^ mixed >> 15) / STATES
