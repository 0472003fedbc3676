"""The types of the command line's values: how each is read from what was typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from farkle.errors import BadInput
from farkle.rulebook.rules import TARGETS
from farkle.storage.config import LONGEST_WAIT
from farkle.storage.record import LOCAL_YEARS
from farkle.storage.typed_paths import typed_path
from farkle.text import check_range, must_be, number, quoted, seconds_in, yes_or_no


class _File(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Path:
        return typed_path(value)


class Number(click.ParamType[int]):
    name = "n"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        try:
            check_range("It", count := number(str(value)), self.least, self.most)
        except BadInput as error:
            self.fail(str(error), param, ctx)
        return count


FILE, TARGET = _File(), Number(*TARGETS)


class Seconds(click.ParamType[float]):
    name = "seconds"

    def __init__(self, least: float = 0, most: float = LONGEST_WAIT) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: Any, ctx: Any) -> float:
        try:
            return seconds_in(str(value), self.least, self.most)
        except BadInput as error:
            self.fail(str(error), param, ctx)


_DAYS = "%Y-%m-%d", "%Y%m%d", "%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y"


def day(typed: str) -> date:
    """A day, a month or a year."""
    return _date(typed, ("%Y-%m", "%Y", *_DAYS))


def day_played(typed: str) -> date:
    played = _date(typed, _DAYS)
    if played.year not in LOCAL_YEARS or played > date.today():
        raise click.BadParameter(f"{played} is not from {LOCAL_YEARS.start} to today.")
    return played


def _date(typed: str, forms: Sequence[str]) -> date:
    """The year comes first, since 01/02/2026 has two meanings."""
    if (word := typed.strip().lower()) in ("today", "yesterday"):
        return date.today() - timedelta(days=0 if word == "today" else 1)
    # With no dashes, 202612 would be read as the 2nd of January.
    for form in () if re.fullmatch(r"\d{5,7}", word) else forms:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[ ,./]+", "-", word), form).date()
    raise click.BadParameter(f"write {quoted(typed)} as year, month and day, like 2026-12-01.")


def has_opened(word: str) -> bool:
    if (opened := yes_or_no(word)) is None:
        raise must_be("Each of --opened", "yes or no", word)
    return opened
