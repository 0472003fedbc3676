"""Bots, solvers, the coach and the simulator."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from farkle.game.state import MOST_PLAYERS
from farkle.rulebook.rules import MOST_POINTS

Progress = Callable[[float], None]  # takes the share done, from 0 to 1
Stages = Callable[[str], AbstractContextManager[Progress]]  # begins the stage of work of this name
# What the command line and the Python calls both allow. Here, they load nothing heavy.
GAMES, GAMES_TO_CHECK, JOBS, OVER = (1, 10**11), (1, 10**9), (1, 256), (-(10**9), 10**9)
CAP, TOP, USUAL_TOP = (1, MOST_POINTS), (1, 1000), 10
PLAYERS, PLAYERS_TO_SOLVE, USUAL_PLAYERS = (1, MOST_PLAYERS), (2, MOST_PLAYERS), 2
DICE_TURN_SECONDS, BOARD_TURN_SECONDS = 30.0, 10.0  # guesses, until a table gives its own
SOLVING, PLAYING = "Finding the best moves", "Playing"


def unwatched(stage: str) -> AbstractContextManager[Progress]:
    return nullcontext(lambda share: None)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage of a longer work."""
    return lambda share: progress(start + (end - start) * share)
