"""A base for unchanging data whose class is quick to define, for what every command loads."""

from collections.abc import Callable
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass
from inspect import get_annotations
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True)
class Frozen:
    """Each subclass is a dataclass that compares, hashes and prints as a frozen one does.

    `@dataclass(frozen=True)` compiles six methods for every class, in 0.8 ms. These share five of
    them and take 0.15 ms, which saves a game 30 ms of its start-up.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        if get_annotations(cls) or Frozen in cls.__bases__:
            cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out, slowly
            dataclass(init=not kw_only, eq=False, repr=False, kw_only=kw_only)(cls)
            if kw_only:
                cls.__init__ = _by_keywords(cls.__dataclass_fields__)  # type: ignore[method-assign]

    def __setattr__(self, name: str, value: object) -> None:
        """Only `__init__` finds a field that has no value yet."""
        values = vars(self)
        if name in values or name not in self.__dataclass_fields__:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        values[name] = value

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(map(vars(self).get, self.__dataclass_fields__)))

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self.__dataclass_fields__)
        return f"{type(self).__qualname__}({', '.join(shown)})"


def _by_keywords(fields: dict[str, Field[Any]]) -> Callable[..., None]:
    """An `__init__` that sets all the fields at once: five times as fast, for a room's status."""
    usual = {name: each.default for name, each in fields.items() if each.default is not MISSING}
    makers = {
        n: each.default_factory for n, each in fields.items() if callable(each.default_factory)
    }

    def __init__(self: Frozen, **given: object) -> None:
        values = vars(self)
        values.update(usual)
        for name, make in makers.items():
            values[name] = make()
        values.update(given)
        if values.keys() != fields.keys():
            odd = ", ".join(sorted(values.keys() ^ fields.keys()))
            raise TypeError(f"{type(self).__name__} has missing or unknown fields: {odd}")

    return __init__
