"""A process that calculates for this one, a job at a time, and never outlives it.

A game's solves and a server's jobs go here. A loky worker, as simulations use, comes with two more
processes: they take 30 MB, and starting them held up a busy server for half a second.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import cloudpickle

from ai import Progress

T = TypeVar("T")

# The child imports this very copy of the program, whatever its working folder holds.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from ai.compute.child import serve; serve()"
_LOOK_EVERY = 0.2  # seconds


class Child:
    """`niceness` lets this process come first, where the system has such a thing."""

    def __init__(self, niceness: int = 0, *, quiet: bool = True) -> None:
        """Raises OSError. Unless it is `quiet`, its errors go where this process's do."""
        command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
        pipe, errors = subprocess.PIPE, subprocess.DEVNULL if quiet else None
        # On POSIX, its own group keeps Ctrl-C from it. A session would make Linux ignore niceness.
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=errors, process_group=0
        )
        if sys.platform != "win32":
            with suppress(OSError):
                own = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, self._process.pid, own + niceness)

    def run(self, work: Callable[[Progress], T], progress: Progress = lambda share: None) -> T:
        """Raises what the work raises, or ChildProcessError if the process has ended."""
        job, jobs, answers = cloudpickle.dumps(work), self._process.stdin, self._process.stdout
        assert jobs and answers
        try:
            pickle.dump(job, jobs)
            jobs.flush()
            while not isinstance(news := pickle.load(answers), bytes):
                if news is not None:
                    progress(news)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise ChildProcessError from None
        result, error = pickle.loads(news)
        if error:
            raise error
        return cast(T, result)

    def close(self) -> None:
        """Any thread may call this, and a job under way then fails."""
        with suppress(OSError), self._process:
            self._process.kill()


def serve() -> None:
    """For each job it writes shares done, and then the pickled result and error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    writing, working = threading.Lock(), threading.Event()

    def tell(news: float | bytes | None) -> None:
        try:
            with writing:
                pickle.dump(news, answers)
                answers.flush()
        except OSError:  # the parent has gone
            os._exit(0)

    def look_for_the_parent() -> None:
        """By writing, since Windows stalls the loading of a library while a thread reads a pipe."""
        while working.wait():
            tell(None)
            time.sleep(_LOOK_EVERY)

    threading.Thread(target=look_for_the_parent, daemon=True).start()
    with suppress(EOFError):
        while job := pickle.load(sys.stdin.buffer):
            working.set()
            answer = _outcome(job, tell)
            working.clear()
            tell(answer)


def _outcome(job: bytes, progress: Progress) -> bytes:
    try:
        return pickle.dumps((pickle.loads(job)(progress), None))
    except Exception as error:
        error.add_note(traceback.format_exc())  # for the parent's log
        return pickle.dumps((None, error))
