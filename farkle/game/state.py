"""Where a game stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from farkle.errors import BadInput
from farkle.game.actions import Bank, Keep
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Dice
from farkle.text import player_name, same_name

MOST_SEATS = 8  # with the computer's dice
MOST_PLAYERS = 20  # with real dice


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    score: int = 0
    opened: bool = False  # has banked at least once
    farkles: int = 0  # in a row, towards the penalty


@dataclass(frozen=True, slots=True)
class State:
    rules: Rules
    players: tuple[Player, ...]  # in playing order
    dice_left: int  # the number showing, or about to be thrown
    seat: int = 0  # whose turn it is
    round: int = 1
    stake: int = 0  # what this turn's keeps have scored so far
    showing: Dice = ()  # empty when a throw is due
    kept: tuple[Dice, ...] = ()  # set aside since all the dice were last in hand
    closer: int | None = None  # the seat that first reached the target
    winners: tuple[int, ...] = ()

    @property
    def player(self) -> Player:
        return self.players[self.seat]

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def minimum(self) -> int:
        """The least that the player to move may bank."""
        return max(self.rules.bank_minimum, 0 if self.player.opened else self.rules.opening)

    @property
    def last_turn(self) -> bool:
        """Is it certain that the player to move gets no other turn?"""
        return self.closer is not None or self.round == self.rules.rounds


Bot = Callable[[State], Keep | Bank]


def seated(rules: Rules, players: tuple[Player, ...], name: str) -> tuple[Player, ...]:
    """The players, with one more in the last seat."""
    name = player_name(name)
    if any(same_name(name, player.name) for player in players):
        raise BadInput(f"Two players can't both be called {name}.")
    if len(players) == MOST_PLAYERS:
        raise BadInput(f"A game has room for {MOST_PLAYERS} players.")
    return (*players, Player(name, rules.head_start if players else 0))


def new_game(rules: Rules, names: Sequence[str]) -> State:
    if not names:
        raise BadInput("A game needs at least one player.")
    players: tuple[Player, ...] = ()
    for name in names:
        players = seated(rules, players, name)
    return State(rules, players, rules.dice)
