"""The calls that `farkle` exports for each command that calculates.

Each checks its arguments, and then makes the very call that its command makes. What a call needs
is imported when it runs, so that one call never pays for another's.
"""

from __future__ import annotations

import os
import re
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING

from ai import Progress, part_of
from ai.players.bank_rule import bank_rule as bank_rule
from ai.players.registry import make_bot
from ai.players.turn_bot import turn_bot as turn_bot
from farkle.arguments import (
    AnyBadge,
    AnyDice,
    AnyRules,
    as_badges,
    as_dice,
    as_list,
    as_loadouts,
    as_rules,
    as_scores,
    as_typed,
    whole,
)
from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Bank, Keep
from farkle.game.position import Standings, TurnAlone, turn_alone, with_dice
from farkle.game.position import position as standing_at
from farkle.game.state import MOST_PLAYERS, MOST_SEATS, Bot, State
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.storage.saved_game import Game
from farkle.storage.saved_game import load_game as load_game
from farkle.text import must_be

if TYPE_CHECKING:
    from ai.chances.outlook import Outlook
    from ai.coaching.cheat_sheet import Strategy
    from ai.coaching.results import GameReview, Recommendation
    from ai.coaching.throw_odds import Odds
    from ai.length.game_length import GameLength
    from ai.loadouts.best import Ranking
    from ai.simulator.summary import Simulation


def _rules(rules: AnyRules) -> Rules:
    return playable(as_rules(rules))


def _cap(cap: int | None) -> int | None:
    return None if cap is None else whole("cap", cap, 1, MOST_POINTS)


def _check(check: int | None) -> int | None:
    return None if check is None else whole("check", check, 1, 10**9)


@contextmanager
def _naming_arguments() -> Iterator[None]:
    """A refusal that was written for the command line names arguments, in place of its flags."""
    try:
        yield
    except BadInput as error:
        words = re.sub(r"--(set )?(?=[a-z])", "", str(error).replace("--turn", "stake"))
        raise BadInput(words) from None


@contextmanager
def _reporting(progress: Progress | None) -> Iterator[Progress]:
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


@contextmanager
def _same_path() -> Iterator[None]:
    """Loading a bot by its module's name adds the current folder to `sys.path`."""
    before = list(sys.path)
    try:
        yield
    finally:
        sys.path[:] = before


def solve(
    rules: AnyRules = "classic",
    scores: Sequence[int] | None = None,
    *,
    players: int | None = None,
    loadouts: Iterable[AnyDice] = (),
    badges: Iterable[AnyBadge] = (),
    fresh: bool = False,
    progress: Progress | None = None,
) -> Outlook:
    """Win chances at best play, like `farkle solve`. `scores` starts with the player to move."""
    from ai.chances.outlook import outlook

    rules, at = _rules(rules), None
    standing = [] if scores is None else as_scores(scores)
    if players is not None:
        players = whole("players", players, 2, MOST_PLAYERS)
    dice = as_loadouts(rules, loadouts, max(len(standing), players or 2), badges)
    if scores is not None:
        if len(standing) < 2:
            raise must_be("scores", "your score and then your rival's, like (3000, 4500)", scores)
        at = standing_at(rules, Standings(scores=standing), loadouts=dice)
    with _reporting(progress) as tell:
        return outlook(rules, at, dice, players=players, fresh=fresh, progress=tell)


def position(
    rules: AnyRules = "classic",
    *,
    scores: Sequence[int] | None = (),
    stake: int = 0,
    showing: str | Iterable[int | None] = (),
    loadouts: Iterable[AnyDice] = (),
    badges: Iterable[AnyBadge] = (),
    aside: str | Iterable[int] = (),
    offer: int | None = None,
    throw: int | None = None,
    farkles: Sequence[int] | None = None,
    opened: Sequence[bool] | None = None,
    seat: int | None = None,
    round: int | None = None,
) -> State:
    """The state that `farkle advise` is asked about. Each list starts with the player to move."""
    rules, stake = _rules(rules), whole("stake", stake, 0, MOST_POINTS)
    standing = [] if scores is None else as_scores(scores)
    dice = as_loadouts(rules, loadouts, MOST_PLAYERS, badges)
    number = None if throw is None else whole("throw", throw, 1)
    shown, kept = as_typed("showing", showing), as_typed("aside", aside)
    offer = None if offer is None else whole("offer", offer, 1, 6)
    if shown and offer:
        raise BadInput("Give showing or offer: a piggyback is answered before its dice are thrown.")
    details = {"farkles": farkles, "opened": opened, "seat": seat, "round": round}
    if not standing and (stray := [key for key, value in details.items() if value is not None]):
        raise BadInput(f"{stray[0]} needs scores too, like scores=(500, 1200).")
    if farkles is not None:
        farkles = [whole("each of farkles", each) for each in as_list("farkles", farkles)]
    if opened is not None:
        opened = as_list("opened", opened)
        if not all(each in (True, False) for each in opened):
            raise must_be("opened", "True or False for each player", opened)
        opened = list(map(bool, opened))
    standings = Standings(
        scores=standing,
        farkles=farkles,
        opened=opened,
        seat=None if seat is None else whole("seat", seat, 1),
        round=1 if round is None else whole("round", round, 1, 1000),
    )
    with _naming_arguments():
        if standing:
            state = standing_at(rules, standings, (), stake, dice)
        else:
            state = turn_alone(rules, stake, dice)
        return with_dice(state, shown, kept, offer, number)


def advise(
    state: State,
    *,
    for_points: bool | None = None,
    cap: int | None = None,
    progress: Progress | None = None,
) -> Recommendation:
    """Every legal move, best first, like `farkle advise`.

    `for_points` leaves the scores out, which is the default for a `position` that was given none.
    """
    from ai.coaching import results

    if not isinstance(state, State):
        raise must_be("state", "a State, from position or apply", state)
    for_points = isinstance(state, TurnAlone) if for_points is None else for_points
    with _reporting(progress) as tell:
        return results.advise(state, for_points=for_points, cap=_cap(cap), progress=tell)


def odds(
    rules: AnyRules = "classic",
    *,
    loadout: AnyDice = "",
    badge: AnyBadge = None,
    check: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """What each number of dice can show, like `farkle odds`. `check` throws so many too."""
    from ai.coaching.throw_odds import throw_odds

    rules, seed = _rules(rules), None if seed is None else whole("seed", seed)
    (dice,) = as_loadouts(rules, [as_dice("loadout", loadout)], 1, [badge])
    with _reporting(progress) as tell:
        return throw_odds(rules, dice, _check(check), seed, tell)


def best_turn(
    rules: AnyRules = "classic",
    *,
    loadout: AnyDice = "",
    badge: AnyBadge = None,
    cap: int | None = None,
    progress: Progress | None = None,
) -> Strategy:
    """One turn played for points, like `farkle strategy`."""
    from ai.coaching.cheat_sheet import cheat_sheet

    rules = _rules(rules)
    (dice,) = as_loadouts(rules, [as_dice("loadout", loadout)], 1, [badge])
    with _reporting(progress) as tell:
        return cheat_sheet(rules, tell, loadout=dice, cap=_cap(cap))


def review(game: Game | str | os.PathLike[str], *, progress: Progress | None = None) -> GameReview:
    """Luck and skill in a saved game, like `farkle review`."""
    from ai.coaching.results import review_game

    if isinstance(game, (str, os.PathLike)):
        game = load_game(game)
    if not isinstance(game, Game):
        raise must_be("game", "what load_game returns, or a path", game)
    with _reporting(progress) as tell:
        return review_game(game._table, progress=tell)


def best_loadouts(
    rules: AnyRules,
    inventory: AnyDice | os.PathLike[str],
    *,
    badge: AnyBadge = None,
    against: AnyDice | None = None,
    against_badge: AnyBadge = None,
    top: int = 10,
    exhaustive: bool | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """The best dice to bring, like `farkle loadout`."""
    from ai.loadouts import best

    rules, top = _rules(rules), whole("top", top, 1, best.MOST_SHOWN)
    owned = inventory if isinstance(inventory, os.PathLike) else as_dice("inventory", inventory)
    rival = None if against is None else as_dice("against", against)
    with _reporting(progress) as tell:
        return best.best_loadouts(
            rules,
            owned,
            against=rival,
            badges=as_badges(rules, [badge, against_badge], 2),
            top=top,
            exhaustive=exhaustive,
            progress=tell,
        )


class _Named:
    """A bot that remembers its name, so that `simulate` can play it as quickly as by that."""

    def __init__(self, name: str, play: Bot) -> None:
        self.name, self._play = name, play

    def __call__(self, state: State) -> Keep | Bank:
        if not state.showing:
            raise IllegalAction("A bot chooses from the dice that are showing, and none are.")
        return self._play(state)

    def piggyback(self, state: State) -> bool:
        wants = getattr(self._play, "piggyback", None)
        return bool(wants and wants(state))

    def __repr__(self) -> str:
        return f"bot({self.name!r})"


def bot(name: str, *, seed: int | None = None) -> Bot:
    """The bot of that name, as a function from a state to a move. `seed` is for `rookie`."""
    if not isinstance(name, str):
        raise must_be("name", "a bot's name, like 'solved'", name)
    seed = None if seed is None else whole("seed", seed)
    with _same_path():
        return _Named(name.strip(), make_bot(name, seed=seed))


def _lineup(bots: Iterable[str | Bot]) -> tuple[tuple[str, ...], dict[int, Bot]]:
    """Each bot's name, and by their places those that are functions."""
    names, functions = list[str](), {}
    for given in as_list("bots", bots):
        if isinstance(given, _Named) and "piggyback" not in vars(given):
            names.append(given.name)
        elif isinstance(given, str):
            names.append(given.strip())
        elif callable(given):
            functions[len(names)] = given
            inner = getattr(given, "func", given)  # of a functools.partial
            names.append(getattr(inner, "__name__", type(inner).__name__))
        else:
            raise must_be("each of bots", "a name or a function", given)
    if not 1 <= len(names) <= MOST_SEATS:
        raise BadInput(f"bots must have from 1 to {MOST_SEATS} bots, not {len(names)}.")
    return tuple(names), functions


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
    from ai.length.forecast import solitaire_scores
    from ai.selfplay.match import Match
    from ai.simulator import run
    from ai.simulator.summary import summary

    rules, (names, functions) = _rules(rules), _lineup(bots)
    seed = secrets.randbelow(10**9) if seed is None else whole("seed", seed)
    games = None if games is None else whole("games", games, 1)
    jobs = None if jobs is None else whole("jobs", jobs, 1)
    over = None if over is None else whole("over", over)
    if not isinstance(scheduler, str | None):
        raise must_be("scheduler", "an address like tcp://10.0.0.5:8786", scheduler)
    dice = as_loadouts(rules, loadouts, len(names))
    worn = as_badges(rules, badges, len(names))
    matches = [Match(rules, names, seed, fixed_seats, dice, functions, worn)]
    with _same_path(), _reporting(progress) as tell:
        run.check_bots(matches)
        solving = 0.5 if "perfect" in matches[0].kinds and scheduler is None else 0
        if solving:
            run.prepare_bots(matches, part_of(tell, 0, solving))
        played = run.simulate(
            matches,
            games or run.usual_games(matches),
            jobs=jobs,
            scheduler=scheduler,
            progress=part_of(tell, solving, 1),
            keep_partial=False,
        )
        return summary(matches[0], played, over, solitaire_scores(matches[0]))


def length(
    rules: AnyRules | None = None,
    players: int = 2,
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
    from ai.selfplay.match import Match

    players, check = whole("players", players, 1, MOST_PLAYERS), _check(check)
    seed = secrets.randbelow(10**9) if seed is None else whole("seed", seed)
    if turn_seconds is not None:
        if not (isinstance(turn_seconds, Real) and 0 < turn_seconds <= game_length.LONGEST_TURN):
            raise must_be("turn_seconds", "more than 0, and no more than a day", turn_seconds)
        turn_seconds = float(turn_seconds)
    if board is not None:
        if rules is not None or bot is not None or as_list("loadouts", loadouts):
            raise BadInput("rules, bot and loadouts are for Farkle, and do not go with a board.")
        if as_list("badges", badges):
            raise BadInput("badges are for Farkle, and do not go with a board.")
        if not isinstance(board, (str, os.PathLike)):
            raise must_be("board", "a board's name or a path", board)
        with _reporting(progress) as tell:
            source = os.fspath(board)
            return game_length.board_length(source, players, check, seed, turn_seconds, tell)
    if not (bot is None or isinstance(bot, str) or callable(bot)):
        raise must_be("bot", "a name or a function", bot)
    rules = _rules("classic" if rules is None else rules)
    names, functions = _lineup([game_length.USUAL_BOT if bot is None else bot])
    seats = dict.fromkeys(range(players), functions[0]) if functions else {}
    dice, worn = as_loadouts(rules, loadouts, players), as_badges(rules, badges, players)
    match = Match(rules, names * players, seed, True, dice, seats, worn)
    with _same_path(), _reporting(progress) as tell:
        solving = 0.5 if "perfect" in match.kinds else 0
        game_length.prepare(match, check, part_of(tell, 0, solving))
        return game_length.farkle_length(match, check, turn_seconds, part_of(tell, solving, 1))
