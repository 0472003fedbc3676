"""A process that calculates for this one, a job at a time, and never outlives it.

A game's solves, a server's jobs and a simulation's games through the engine all go here.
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
from typing import BinaryIO, TypeVar, cast

import cloudpickle

from ai import Progress

T = TypeVar("T")

# The child imports this very copy of the program, whatever its working folder holds.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from ai.compute.child import serve; serve()"
_READY = b"\0ready\n"  # whatever Python printed as it started comes before this
_LOOK_EVERY, _TO_FINISH = 0.2, 5.0  # seconds


class Child:
    """`niceness` lets this process come first, where the system has such a thing."""

    def __init__(self, niceness: int = 0, *, quiet: bool = True, alike: bool = False) -> None:
        """Raises OSError. Unless it is `quiet`, what it prints goes where this process's errors do.

        One that is `alike` takes this process's `sys.path` and `sys.argv`, for a user's own code.
        """
        self._ready = False
        self._surroundings = (list(map(str, sys.path)), list(sys.argv)) if alike else None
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
            if not self._ready:
                self._ready = any(line.endswith(_READY) for line in answers)
                pickle.dump(self._surroundings, jobs)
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

    def finish(self) -> None:
        """Let an idle one end by itself, so that any files that its jobs opened are written out."""
        assert self._process.stdin
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(_TO_FINISH)

    def close(self) -> None:
        """Any thread may call this, and a job under way then fails."""
        with suppress(OSError), self._process:
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)  # with all that a job has started


def _own_pipes() -> tuple[BinaryIO, BinaryIO]:
    """The jobs and the answers, moved to where a job that reads or prints can't reach them."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    with suppress(OSError):  # a program with no console has nowhere for errors
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    return jobs, answers


def serve() -> None:
    """For each job it writes shares done, and then the pickled result and error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # under `stty tostop`, a job that prints would stop this group
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    jobs, answers = _own_pipes()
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
    with suppress(EOFError, BrokenPipeError):
        answers.write(_READY)
        answers.flush()
        sys.path[:], sys.argv[:] = pickle.load(jobs) or (sys.path, sys.argv[:1])
        while job := pickle.load(jobs):
            working.set()
            answer = _outcome(job, tell)
            working.clear()
            tell(answer)


def _outcome(job: bytes, progress: Progress) -> bytes:
    try:
        return pickle.dumps((pickle.loads(job)(progress), None))
    except BaseException as error:
        error.add_note(traceback.format_exc())  # for the parent's log
        return cast(bytes, cloudpickle.dumps((None, error)))  # its class may be a script's own
