"""The parts of the picture of a game, each drawn from plain data."""
