"""Win chances. Two-player games are solved; every other game is judged from one.

grid, solutions, cache, child   which table a game needs, and getting it
race, rounds, workers           solving for a target, and for fixed rounds
kernels, lanes, program         the compiled inner loops, and the throws as they read them
turns, chase, tables            reading a solved game, with numpy alone
field, plans, batch             from any position to the worth of each move

docs/solver.md has the mathematics.
"""

from collections.abc import Callable

Progress = Callable[[float], None]  # takes the share done, from 0 to 1
