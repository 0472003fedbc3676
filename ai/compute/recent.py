"""A cache in memory for a few large things."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from math import inf
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The last few used, up to a size in all. The very last stays, however large it is."""

    def __init__(self, size_of: Callable[[T], int], most_bytes: int, most: float = inf) -> None:
        self._size_of, self._most_bytes, self._most = size_of, most_bytes, most
        self._held: OrderedDict[object, T] = OrderedDict()  # the most recent last
        self._lock = threading.Lock()

    def __contains__(self, key: object) -> bool:
        return key in self._held

    def get(self, key: object) -> T | None:
        with self._lock:
            if (found := self._held.get(key)) is not None:
                self._held.move_to_end(key)
            return found

    def hold(self, key: object, value: T) -> T:
        """Sizes are read afresh, so hold again whatever may have grown."""
        with self._lock:
            held = self._held
            held[key] = value
            held.move_to_end(key)
            while len(held) > 1 and (
                len(held) > self._most or sum(map(self._size_of, held.values())) > self._most_bytes
            ):
                held.popitem(last=False)
        return value
