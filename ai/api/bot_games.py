"""The public calls that make bots, and have them play."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ai import GAMES, JOBS, OVER, PLAYERS, USUAL_PLAYERS, Progress
from ai.api.shared import as_check, in_stages, playable_rules, reporting
from ai.players.registry import NamedBot
from farkle.arguments import (
    AnyBadge,
    AnyDice,
    AnyRules,
    as_badges,
    as_list,
    as_loadouts,
)
from farkle.errors import BadInput
from farkle.game.state import MOST_PLAYERS, Bot, check_seats_for
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules
from farkle.text import must_be, whole

if TYPE_CHECKING:
    from ai.length.game_length import GameLength
    from ai.selfplay.match import Match
    from ai.simulator.run import Run
    from ai.simulator.summary import Simulation


@contextmanager
def _same_path() -> Iterator[None]:
    """Loading a bot by its module's name adds the current folder to `sys.path`."""
    before = list(sys.path)
    try:
        yield
    finally:
        sys.path[:] = before


def bot(name: str, *, seed: int | None = None) -> Bot:
    """The bot of that name, as a function from a state to a move. `seed` is for `rookie`."""
    if not isinstance(name, str):
        raise must_be("name", "a bot's name, like 'solved'", name)
    seed = None if seed is None else whole("seed", seed)
    with _same_path():
        return NamedBot(name, seed)


def _lineup(bots: Iterable[str | Bot]) -> tuple[tuple[str, ...], dict[int, Bot]]:
    """Each bot's name, and by their places those that are functions."""
    names, functions = list[str](), {}
    for given in as_list("bots", bots):
        if isinstance(given, NamedBot) and "piggyback" not in vars(given):
            names.append(given.name)
        elif isinstance(given, str):
            names.append(given)
        elif callable(given):
            functions[len(names)] = given
            inner = getattr(given, "func", given)  # of a functools.partial
            names.append(getattr(inner, "__name__", type(inner).__name__))
        else:
            raise must_be("each of bots", "a name or a function", given)
    return tuple(names), functions


def matches_for(
    rules: Rules,
    lineups: Sequence[Sequence[str]],
    seed: int | None,
    fixed_seats: bool,
    loadouts: Sequence[Loadout],
    badges: tuple[Badge | None, ...],
    functions: Mapping[int, Bot] | None = None,
) -> list[Match]:
    """One for each lineup of as many bots, all on one seed. Raises BadInput."""
    from ai.selfplay.match import Match, seed_or_any

    if not lineups[0]:
        raise BadInput("A simulation needs a bot. For a game alone, give just one, like solved.")
    check_seats_for(len(lineups[0]), "bots")
    terms = seed_or_any(seed), fixed_seats, tuple(loadouts), functions or {}, badges
    return [Match(rules, tuple(map(str.strip, names)), *terms) for names in lineups]


def outcome(match: Match, played: Run, over: int | None) -> Simulation:
    """With the exact figures too, where they are known."""
    from ai.length.forecast import solitaire_scores
    from ai.simulator.summary import summary

    return summary(match, played, over, solitaire_scores(match))


def simulate(
    rules: AnyRules,
    bots: Iterable[str | Bot],
    games: int | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    loadouts: Iterable[AnyDice] = (),
    badges: Iterable[AnyBadge] = (),
    over: int | None = None,
    fixed_seats: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play bots against each other, like `farkle simulate`. A bot is a name or any callable."""
    from ai.simulator import run

    rules, (names, functions) = playable_rules(rules), _lineup(bots)
    seed = None if seed is None else whole("seed", seed)
    games = None if games is None else whole("games", games, *GAMES)
    jobs = None if jobs is None else whole("jobs", jobs, *JOBS)
    over = None if over is None else whole("over", over, *OVER)
    if not isinstance(scheduler, str | None):
        raise must_be("scheduler", "an address like tcp://10.0.0.5:8786", scheduler)
    brought = as_loadouts(rules, loadouts, MOST_PLAYERS), as_badges(rules, badges, MOST_PLAYERS)
    (match,) = matches_for(rules, [names], seed, fixed_seats, *brought, functions)
    with _same_path(), reporting(progress) as tell:
        stages = in_stages(tell)
        played = run.simulate(
            [match], games, jobs=jobs, scheduler=scheduler, stages=stages, keep_partial=False
        )
        return outcome(match, played, over)


def length(
    rules: AnyRules | None = None,
    players: int = USUAL_PLAYERS,
    *,
    bot: str | Bot | None = None,
    loadouts: Iterable[AnyDice] = (),
    badges: Iterable[AnyBadge] = (),
    board: str | os.PathLike[str] | None = None,
    check: int | None = None,
    turn_seconds: float | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> GameLength:
    """How long a game takes, like `farkle length`: by default `classic`, played like `solved`."""
    from ai.length import game_length

    players, check = whole("players", players, *PLAYERS), as_check(check)
    seed = None if seed is None else whole("seed", seed)
    if turn_seconds is not None:
        turn_seconds = game_length.as_turn_seconds("turn_seconds", turn_seconds)
    loadouts, badges = as_list("loadouts", loadouts), as_list("badges", badges)
    if board is not None:
        given = {"rules": rules, "bot": bot, "loadouts": loadouts, "badges": badges}
        chosen = [name for name in game_length.NOT_FOR_A_BOARD if given[name] not in (None, [], ())]
        game_length.refuse_with_a_board("board", chosen)
        if not isinstance(board, (str, os.PathLike)):
            raise must_be("board", "a board's name or a path", board)
    if not (bot is None or isinstance(bot, str) or callable(bot)):
        raise must_be("bot", "a name or a function", bot)
    rules = playable_rules("classic" if rules is None else rules)
    (name,), functions = ([None], {}) if bot is None else _lineup([bot])
    dice, worn = as_loadouts(rules, loadouts, players), as_badges(rules, badges, players)
    with _same_path(), reporting(progress) as tell:
        return game_length.game_length(
            rules,
            players,
            bot=name,
            function=functions.get(0),
            loadouts=dice,
            badges=worn,
            board=None if board is None else os.fspath(board),
            check=check,
            turn_seconds=turn_seconds,
            seed=seed,
            stages=in_stages(tell),
            keep_partial=False,
        )
