"""What several public calls do alike: check the rules and a count, and report progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai import GAMES_TO_CHECK, SOLVING, Progress, Stages, part_of
from farkle.arguments import AnyRules, as_rules
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import Rules
from farkle.text import must_be, whole


def playable_rules(rules: AnyRules) -> Rules:
    return playable(as_rules(rules))


def as_check(check: int | None) -> int | None:
    return None if check is None else whole("check", check, *GAMES_TO_CHECK)


@contextmanager
def reporting(progress: Progress | None) -> Iterator[Progress]:
    """Whatever stages the work has, the share never falls, and it ends on 1."""
    if progress is not None and not callable(progress):
        raise must_be("progress", "a function that takes the share done", progress)
    furthest = 0.0

    def tell(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, min(share, 1.0))
        if progress:
            progress(furthest)

    yield tell
    tell(1.0)


def in_stages(progress: Progress) -> Stages:
    """One share for all the stages: a solve, if there is one, takes the first half."""
    start = 0.0

    @contextmanager
    def stage(name: str) -> Iterator[Progress]:
        nonlocal start
        end = 0.5 if name == SOLVING else 1.0
        yield part_of(progress, start, end)
        start = end

    return stage
