"""The one way that this program compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[F], F]:
    """Like numba's njit. The code releases the GIL, and is kept on disk for the next run."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def decorate(function: F) -> F:
        try:
            return cast(F, njit(cache="inline" not in options, **options)(function))
        except RuntimeError:  # there is nowhere to keep compiled code, so compile each time
            return cast(F, njit(**options)(function))

    return decorate
