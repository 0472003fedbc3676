"""The errors that a player may see. Each names the cause and, where it can, the next step."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class FarkleError(Exception):
    """Something failed, through no fault in what was typed. Exit status 1."""


class BadInput(FarkleError):
    """A typed value or a file can't be understood. Exit status 2."""


class IllegalAction(FarkleError):
    """A move was understood, but the rules don't allow it now."""


@contextmanager
def blaming(where: object, *also: type[Exception]) -> Iterator[None]:
    """Put the file, key or flag that was being read before a refusal, which becomes BadInput."""
    refusals: tuple[type[Exception], ...] = (BadInput, *also)
    try:
        yield
    except refusals as error:
        raise BadInput(f"{where}: {error}") from None


def install_command(requirement: str) -> str:
    """For this very environment. A plain `pip` may be another's, and a tool's own has no pip."""
    return f'uv pip install --python "{sys.executable}" "{requirement}"'
