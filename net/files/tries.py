"""Where this computer has tried a room code in vain. A false host can test one guess at the code
with each try, so the tries are few, and starting farkle again does not bring more."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from farkle.storage.files import file_key
from farkle.storage.folders import data_folder
from farkle.storage.json_files import editing, json_or_none
from net.wire import limits

_CODES_KEPT = 200


class _Entry(msgspec.Struct):
    missed: int = 0  # tries that the code's own table has not been told of
    wrong: list[str] = []  # the pins of tables that have another code


class Tries:
    def __init__(self, room_code: str) -> None:
        self._path = data_folder() / "tries"
        self._key = file_key(room_code, 16)
        self._entry = self._read().get(self._key, _Entry())

    @property
    def missed(self) -> int:
        return self._entry.missed

    @property
    def used_up(self) -> bool:
        return self.missed >= limits.TRIES

    def known_wrong(self, pin: str) -> bool:
        return pin in self._entry.wrong

    def miss(self, wrong_pin: str | None) -> None:
        """With no pin, the table did not say that the code was wrong, so it may be tried again."""
        pins = [wrong_pin] if wrong_pin else []
        self._change(lambda old: _Entry(old.missed + 1, [*old.wrong, *pins][-limits.TRIES :]))

    def reported(self) -> None:
        if told := self.missed:
            self._change(lambda old: _Entry(max(old.missed - told, 0), old.wrong))

    def _change(self, change: Callable[[_Entry], _Entry]) -> None:
        before, self._entry = self._entry, change(self._entry)
        # With no disk, it holds for this run.
        with suppress(OSError), editing(self._path, self._read) as entries:
            entries[self._key] = change(entries.pop(self._key, before))
            for oldest in list(entries)[:-_CODES_KEPT]:
                del entries[oldest]

    def _read(self) -> dict[str, _Entry]:
        return json_or_none(self._path, dict[str, _Entry]) or {}
