"""Keeps what phones are offered from this computer's own rules and dice, until those are edited."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from farkle.rulebook.rules import Rules, identity_of
from farkle.storage.catalogue import own_dice_file
from farkle.storage.files import edition
from farkle.storage.folders import config_file
from farkle.storage.rules_file import saved_files

T = TypeVar("T")


def until_edited(read: Callable[[Rules], T]) -> Callable[[Rules], T]:
    """Tables with the same rules share the answer."""
    kept = lru_cache(maxsize=32)(lambda rules, _catalogue, _files: read(rules))
    return lambda rules: kept(*identity_of(rules), _editions())


def _editions() -> tuple[object, ...]:
    found = []
    for path in (config_file(), own_dice_file(), *saved_files().values()):
        with suppress(OSError):
            found.append((path, edition(path)))
    return tuple(found)
