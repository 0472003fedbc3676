"""Bots, solvers, the coach and the simulator."""

from collections.abc import Callable

from farkle._old_paths import old_modules

Progress = Callable[[float], None]  # takes the share done, from 0 to 1

__getattr__ = old_modules(__name__)
