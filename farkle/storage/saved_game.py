"""A saved game as a result: what `farkle show --json` prints, and `load_game` returns."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import field

from farkle.game.actions import Action
from farkle.game.notation import spell
from farkle.game.state import Player, State, places
from farkle.game.table import Table
from farkle.results import UNLESS_NONE, Result
from farkle.rulebook.rules import Dice, Rules
from farkle.storage import store
from farkle.storage.typed_paths import typed_path
from farkle.text import must_be


class SavedDie(Result):
    name: str
    weights: tuple[int, ...]


class SavedPlayer(Result):
    name: str
    score: int
    place: int | None
    removed: bool | None = field(metadata=UNLESS_NONE)
    loadout: list[SavedDie] | None = field(metadata=UNLESS_NONE)
    badge: str | None = field(metadata=UNLESS_NONE)


class SavedOffer(Result):
    stake: int
    dice_left: int


class Game(Result):
    """It iterates as pairs: a state, and the action that was taken in it."""

    kind: str
    started: str
    players: list[SavedPlayer]
    round: int
    turn: str | None
    turn_points: int
    dice_left: int
    showing: Dice
    winners: list[str]
    offer: SavedOffer | None = field(metadata=UNLESS_NONE)
    moves: list[str]
    rules: Rules = field(repr=False)
    state: State = field(repr=False)  # the last
    _table: Table = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[tuple[State, Action]]:
        return ((step.before, step.action) for step in self._table.moves)


def _player(player: Player, place: int | None) -> SavedPlayer:
    return SavedPlayer(
        name=player.name,
        score=player.score,
        place=place,
        removed=player.removed or None,
        loadout=[SavedDie(name=die.name, weights=die.written) for die in player.loadout] or None,
        badge=player.badge.name if player.badge else None,
    )


def game_of(table: Table) -> Game:
    state, offer = table.state, table.state.offer
    return Game(
        kind=table.setup.kind,
        started=table.setup.started,
        players=list(map(_player, state.players, places(state))),
        round=state.round,
        turn=None if state.over else state.player.name,
        turn_points=state.stake,
        dice_left=state.dice_left,
        showing=state.showing,
        # Even a lone player, unlike `has_won`: readers take an empty list for a game in play.
        winners=[state.players[seat].name for seat in state.winners],
        offer=SavedOffer(stake=offer.stake, dice_left=offer.dice_left) if offer else None,
        moves=[spell(step.action) for step in table.moves],
        rules=state.rules,
        state=state,
        _table=table,
    )


def load_game(path: str | os.PathLike[str]) -> Game:
    """A save, as `farkle show` reads it. A last line that was cut short gives a warning."""
    if not isinstance(path, (str, os.PathLike)):
        raise must_be("path", "a save's path", path)
    return game_of(store.load(typed_path(path), warnings.warn))
