"""Everything that can be done in a game, and everything that can come of it."""

from dataclasses import dataclass

from farkle.rulebook.scoring import Dice, Score


@dataclass(frozen=True, slots=True)
class _WithDice:
    dice: Dice

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", tuple(sorted(self.dice)))


class Roll(_WithDice):
    """Chance's move: these faces came up."""

    __slots__ = ()


class Keep(_WithDice):
    """Score these dice and throw the rest."""

    __slots__ = ()


class Bank(_WithDice):
    """Score these dice and end the turn."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Total:
    """A turn with real dice ended by banking this much in all."""

    points: int


@dataclass(frozen=True, slots=True)
class Farkle:
    """A turn with real dice was lost."""


@dataclass(frozen=True, slots=True)
class Add:
    """A latecomer takes the last seat."""

    name: str


Action = Roll | Keep | Bank | Total | Farkle | Add


# Corrections change the list of actions rather than the game, so the table applies them.


@dataclass(frozen=True, slots=True)
class Undo:
    pass


@dataclass(frozen=True, slots=True)
class Redo:
    pass


@dataclass(frozen=True, slots=True)
class Edit:
    turn: int  # from 1, across all players
    total: Total | Farkle


Correction = Undo | Redo | Edit
Entry = Action | Correction


@dataclass(frozen=True, slots=True)
class Rolled:
    seat: int
    dice: Dice


@dataclass(frozen=True, slots=True)
class Kept:
    """Dice were set aside, whether to throw on or to bank."""

    seat: int
    dice: Dice
    score: Score
    stake: int  # these dice included


@dataclass(frozen=True, slots=True)
class HotDice:
    seat: int


@dataclass(frozen=True, slots=True)
class Farkled:
    seat: int
    lost: int


@dataclass(frozen=True, slots=True)
class Penalised:
    seat: int
    points: int
    score: int


@dataclass(frozen=True, slots=True)
class Banked:
    seat: int
    points: int
    score: int


@dataclass(frozen=True, slots=True)
class FinalRound:
    """This seat reached the target, and others have a turn left to beat it."""

    seat: int
    score: int


@dataclass(frozen=True, slots=True)
class Joined:
    seat: int


@dataclass(frozen=True, slots=True)
class Won:
    seats: tuple[int, ...]
    score: int


Event = Rolled | Kept | HotDice | Farkled | Penalised | Banked | FinalRound | Joined | Won
