"""The one way that this program compiles a function, and keeps the result for the next run.

numba is optional. Call `need_numba`, or look at `HAVE_NUMBA`, before importing a kernel.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast, get_args

import numpy as np

from ai import Progress
from ai.compute.cores import NoNumba
from farkle.errors import install_command

try:
    from numba import njit
    from numba.core.caching import FunctionCache
    from numba.core.event import Listener, install_listener
    from numba.extending import register_jitable

    HAVE_NUMBA = True
except Exception:  # its compiled libraries can fail to load in any way
    FunctionCache = Listener = object
    HAVE_NUMBA = False

F = TypeVar("F", bound=Callable[..., Any])

u64: Any = np.uint64  # an unsigned index spares a look-up its test for a negative one
i64: Any = np.int64

_USUAL = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"_nrt": False, "inline": "never", "forceinline": True}  # LLVM inlines faster than numba
_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}
_USUAL_PASSES = 300  # of the compiler, for one solver's kernels


def need_numba(work: str) -> None:
    """Raises NoNumba if numba is missing. `work` begins the sentence: "Solving these rules"."""
    if not HAVE_NUMBA:
        raise NoNumba(
            f"{work} needs numba, which is not installed or does not load here. "
            f"Install it with: {install_command('numba<0.69')}"
        )


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _drawn_on(thing: Any, found: dict[int, bytes]) -> None:
    """Collect a constant's value, or the source of a function or class and all that it names."""
    thing = inspect.unwrap(thing)
    if id(thing) in found:
        return
    named = list(get_args(thing))
    if inspect.isfunction(thing) or inspect.isclass(thing) or inspect.ismodule(thing):
        module = getattr(thing, "__module__", thing.__name__)
        if module.partition(".")[0] not in _LIBRARIES:
            found[id(thing)] = Path(inspect.getfile(thing)).read_bytes()
            named += inspect.get_annotations(thing).values()
            if inspect.isfunction(thing):
                scope = thing.__globals__
                named += [scope[name] for name in _global_names(thing.__code__) if name in scope]
    elif isinstance(thing, (np.ndarray, np.generic)):
        found[id(thing)] = thing.tobytes()
    elif isinstance(thing, (int, float, str, tuple)):
        found[id(thing)] = repr(thing).encode()
    for other in named:
        _drawn_on(other, found)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, made quicker to load, and proof against stale code and damaged files.

    numba watches only a function's own file. This watches all that is compiled into it.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function)
        self._function, self._options = function, options

    def _stamp(self) -> bytes:
        found = {0: repr(self._options).encode()}
        _drawn_on(self._function, found)
        return hashlib.sha256(b"\0".join(sorted(set(found.values())))).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Not sooner, since a function may name what its module defines after it.
        self._cache_file._source_stamp = self._stamp()
        try:
            if self._options.get("_nrt") is False and hasattr(self, "_load_overload"):
                # Code that allocates nothing needs none of numba's runtime. The usual way first
                # sets up the whole compiler, which takes longer than a solve.
                return self._load_overload(signature, context)
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can fail in any way
            self._forget()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        try:
            super().save_overload(signature, data)
        except OSError:  # the index is written first, and may now point at older code
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()


def compiled(**options: Any) -> Callable[[F], F]:
    """Like numba's njit. The code releases the GIL."""
    need_numba("This")
    options = _USUAL | options

    def decorate(function: F) -> F:
        dispatcher = njit(**options)(function)
        if "inline" not in options:
            with suppress(RuntimeError):  # there is nowhere to keep code, so compile each time
                dispatcher._cache = _Cache(function, options)
        return cast(F, dispatcher)

    return decorate


def inlined(function: F) -> F:
    """A part of a kernel. It allocates nothing, and Python can't call it."""
    return compiled(**_INLINED, no_cpython_wrapper=True)(function)


def share(*functions: Callable[..., Any]) -> None:
    """Let kernels call these plain functions, and inline them. Python still calls them as usual."""
    for function in functions:
        register_jitable(**_USUAL, **_INLINED)(function)


class _Passes(Listener):  # type: ignore[misc]
    """Gives the compiler a part of the bar, which grows with each of its passes."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._passes, self._done = progress, 0, 0.0

    def on_start(self, event: Any) -> None:
        self._passes += 1
        self.advance(self._done)

    def on_end(self, event: Any) -> None:
        pass

    def advance(self, done: float) -> None:
        self._done, compiler = done, self._passes / (self._passes + _USUAL_PASSES)
        self._progress(1 - (1 - compiler) * (1 - done))


@contextmanager
def compiling(progress: Progress) -> Iterator[Progress]:
    """Progress for work that may have to compile first: it moves during the compiling too."""
    if not HAVE_NUMBA:
        yield progress
        return
    passes = _Passes(progress)
    with install_listener("numba:run_pass", passes):
        yield passes.advance
