"""Chance for users' bots, seeded afresh for each game so that a bot that calls on it repeats."""

import importlib.util
import random
import sys
from typing import Any

import numpy as np


def _second_random() -> Any:
    """The `random` module over again, with a generator of its own."""
    spec = importlib.util.find_spec("random")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_private = _second_random()


def isolate(module: str) -> None:
    """Give a bot's module the private `random`, since Dask's threads draw on the usual one."""
    names, shared = vars(sys.modules[module]), getattr(random.seed, "__self__", random)
    for name, value in list(names.items()):
        if value is random:
            names[name] = _private
        elif getattr(value, "__self__", None) is shared:  # from random import ...
            names[name] = getattr(_private, value.__name__, value)


def reseed(seed: int) -> None:
    _private.seed(seed)
    random.seed(seed + 1)
    np.random.seed(seed % 2**32)
