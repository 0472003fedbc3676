"""Solving in a process of its own, since loading and compiling the kernel would hog the GIL.

The child reads a pickled grid, and writes pickles: shares done, and then the solution's bytes or a
refusal. It stops as soon as its input closes, so it never outlives the game.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from ai import Progress
from ai.compute.cores import give_way
from ai.solver import cache
from ai.solver.grid import Grid
from ai.solver.solution import Solution
from farkle.errors import BadInput

# The child imports this very copy of the program, whatever its working folder holds.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from ai.solver.child import serve; serve()"


def solve_apart(grid: Grid, progress: Progress, *, gently: bool = False) -> Solution | None:
    """None if no child could do it. `gently` is for a solve that nobody is waiting for."""
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=quiet, start_new_session=True
        ) as child,
    ):
        assert child.stdin and child.stdout
        pickle.dump((grid, gently), child.stdin)
        child.stdin.flush()
        while isinstance(news := pickle.load(child.stdout), float):
            progress(news)
        if isinstance(news, BadInput):
            raise news
        return cache.decode(grid, news)
    return None


def serve() -> None:
    def tell(news: object) -> None:
        pickle.dump(news, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    grid, gently = pickle.load(sys.stdin.buffer)
    if gently:
        give_way()
    # Windows stalls the loading of a library while another thread is reading a pipe.
    import ai.compute.jit  # noqa: F401
    from ai.solver.solve import solve

    threading.Thread(target=watch, daemon=True).start()
    try:
        tell(cache.encode(solve(grid, tell)))
    except BadInput as refusal:
        tell(refusal)
