"""The real command in this process, for tests in which starting one is not the point."""

import gc
import json
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from io import BufferedReader, BytesIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import patch

import cli


def run(*args, typed="", status=0):
    """As the `farkle` fixture does it, with `typed` piped in."""
    piped = TextIOWrapper(BufferedReader(BytesIO(typed.encode())), "utf-8")
    out, err = TextIOWrapper(BytesIO(), "utf-8"), TextIOWrapper(BytesIO(), "utf-8")
    code = 0
    with ExitStack() as stack:
        stack.enter_context(patch.multiple(sys, argv=["farkle", *map(str, args)], stdin=piped))
        stack.enter_context(patch.object(gc, "freeze"))  # or the test's garbage would stay
        stack.enter_context(redirect_stdout(out))
        stack.enter_context(redirect_stderr(err))
        try:
            cli.main()
        except SystemExit as exit:
            code = exit.code
    done = CompletedProcess(args, code, _written(out), _written(err))
    assert "Something went wrong" not in done.stdout, done.stdout
    assert done.returncode == status, done.stdout[-2000:] + done.stderr
    return done


def json_of(*args):
    return json.loads(run(*args, "--json").stdout)


def _written(stream):
    stream.flush()
    return stream.buffer.getvalue().decode().replace("\r\n", "\n")
