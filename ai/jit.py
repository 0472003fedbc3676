"""The one way that this program compiles a function, and keeps the result for the next run."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, made quicker to load, and proof against damaged files and full disks."""

    standalone = False  # the code allocates nothing, so it needs none of numba's runtime

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if self.standalone and hasattr(self, "_load_overload"):
                # The usual way first sets up the whole compiler, which takes longer than a solve.
                return self._load_overload(signature, context)
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can fail in any way
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, data)


def compiled(**options: Any) -> Callable[[F], F]:
    """Like numba's njit. The code releases the GIL."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def decorate(function: F) -> F:
        dispatcher = njit(**options)(function)
        if "inline" not in options:
            with suppress(RuntimeError):  # there is nowhere to keep code, so compile each time
                dispatcher._cache = _Cache(function)
                dispatcher._cache.standalone = options.get("_nrt") is False
        return cast(F, dispatcher)

    return decorate
