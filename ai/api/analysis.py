"""The public calls that work out a throw, a position, a game or the dice to bring."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ai import CAP, PLAYERS_TO_SOLVE, TOP, USUAL_PLAYERS, USUAL_TOP, Progress
from ai.api.shared import as_check, playable_rules, reporting
from farkle.arguments import (
    AnyBadge,
    AnyDice,
    AnyRules,
    as_badges,
    as_dice,
    as_list,
    as_loadouts,
    as_scores,
    as_typed,
)
from farkle.errors import BadInput
from farkle.game.position import (
    OFFER,
    ROUND,
    SEAT,
    STAKE,
    THROW,
    asked_about,
    standings_of,
    with_dice,
)
from farkle.game.state import MOST_PLAYERS, State
from farkle.storage.saved_game import Game, load_game
from farkle.text import must_be, whole

if TYPE_CHECKING:
    from ai.chances.outlook import Outlook
    from ai.coaching.cheat_sheet import Strategy
    from ai.coaching.results import GameReview, Recommendation
    from ai.coaching.throw_odds import Odds
    from ai.loadouts.best import Ranking


def _cap(cap: int | None) -> int | None:
    return None if cap is None else whole("cap", cap, *CAP)


@contextmanager
def _naming_arguments() -> Iterator[None]:
    """A refusal that was written for the command line names arguments, in place of its flags."""
    try:
        yield
    except BadInput as error:
        words = re.sub(r"--(set )?(?=[a-z])", "", str(error).replace("--turn", "stake"))
        raise BadInput(words) from None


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

    rules = playable_rules(rules)
    standing = [] if scores is None else as_scores(scores)
    if players is not None:
        players = whole("players", players, *PLAYERS_TO_SOLVE)
    dice = as_loadouts(rules, loadouts, max(len(standing), players or USUAL_PLAYERS), badges)
    with reporting(progress) as tell, _naming_arguments():
        standings = standings_of(standing)
        at = asked_about(rules, standings, 0, dice) if standings else None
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
    rules, stake = playable_rules(rules), whole("stake", stake, *STAKE)
    standing = [] if scores is None else as_scores(scores)
    dice = as_loadouts(rules, loadouts, MOST_PLAYERS, badges)
    number = None if throw is None else whole("throw", throw, *THROW)
    shown, kept = as_typed("showing", showing), as_typed("aside", aside)
    offer = None if offer is None else whole("offer", offer, *OFFER)
    seat = None if seat is None else whole("seat", seat, *SEAT)
    round = None if round is None else whole("round", round, *ROUND)
    if farkles is not None:
        farkles = [whole("each of farkles", each) for each in as_list("farkles", farkles)]
    if opened is not None:
        opened = as_list("opened", opened)
        if not all(each in (True, False) for each in opened):
            raise must_be("opened", "True or False for each player", opened)
        opened = list(map(bool, opened))
    with _naming_arguments():
        standings = standings_of(standing, farkles=farkles, opened=opened, seat=seat, round=round)
        return with_dice(asked_about(rules, standings, stake, dice), shown, kept, offer, number)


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
    with reporting(progress) as tell:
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

    rules, seed = playable_rules(rules), None if seed is None else whole("seed", seed)
    (dice,) = as_loadouts(rules, [as_dice("loadout", loadout)], 1, [badge])
    with reporting(progress) as tell:
        return throw_odds(rules, dice, as_check(check), seed, tell)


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

    rules = playable_rules(rules)
    (dice,) = as_loadouts(rules, [as_dice("loadout", loadout)], 1, [badge])
    with reporting(progress) as tell:
        return cheat_sheet(rules, tell, loadout=dice, cap=_cap(cap))


def review(game: Game | str | os.PathLike[str], *, progress: Progress | None = None) -> GameReview:
    """Luck and skill in a saved game, like `farkle review`."""
    from ai.coaching.results import game_review
    from ai.coaching.review import judged

    if isinstance(game, (str, os.PathLike)):
        game = load_game(game)
    if not isinstance(game, Game):
        raise must_be("game", "what load_game returns, or a path", game)
    with reporting(progress) as tell:
        return game_review(judged(game._table, tell))


def best_loadouts(
    rules: AnyRules,
    inventory: AnyDice | os.PathLike[str],
    *,
    badge: AnyBadge = None,
    against: AnyDice | None = None,
    against_badge: AnyBadge = None,
    top: int = USUAL_TOP,
    exhaustive: bool | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """The best dice to bring, like `farkle loadout`."""
    from ai.loadouts import best

    rules, top = playable_rules(rules), whole("top", top, *TOP)
    owned = inventory if isinstance(inventory, os.PathLike) else as_dice("inventory", inventory)
    rival = None if against is None else as_dice("against", against)
    with reporting(progress) as tell:
        return best.best_loadouts(
            rules,
            owned,
            against=rival,
            badges=as_badges(rules, [badge, against_badge], 2),
            top=top,
            exhaustive=exhaustive,
            progress=tell,
        )
