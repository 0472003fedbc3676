"""Chance for users' bots, seeded afresh for each game so that a bot that calls on it repeats."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_in_use = threading.Lock()
_isolated: set[str] = set()
_private = random.Random()
vars(_private).update(Random=random.Random, SystemRandom=random.SystemRandom)


def isolate(module: str) -> None:
    """Only for a Dask worker, whose own threads draw on `random`: give a module its own."""
    _isolated.add(module)
    names, shared = vars(sys.modules[module]), getattr(random.seed, "__self__", random)
    for name, value in list(names.items()):
        if value is random:
            names[name] = _private
        elif getattr(value, "__self__", None) is shared:  # from random import ...
            names[name] = getattr(_private, value.__name__)


@contextmanager
def borrowed() -> Iterator[None]:
    """The global generators, for one thread at a time, and afterwards as they were."""
    with _in_use:
        python, numpy = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)


def reseed(seed: int) -> None:
    if _isolated:
        _private.seed(seed)
    random.seed(seed)
    np.random.seed(seed % 2**32)
