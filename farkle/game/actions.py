"""Everything that can be done in a game, and everything that can come of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from farkle.errors import BadInput
from farkle.frozen import Frozen
from farkle.rulebook.dice import JOKER
from farkle.rulebook.rules import Dice
from farkle.rulebook.scoring import Score


@dataclass(frozen=True, slots=True, repr=False, init=False)
class _WithDice:
    """Bots make and compare these by the million, so `__init__` and `__eq__` are by hand."""

    dice: Dice
    which: tuple[int, ...] = ()  # of a loadout, the die that shows each face, from 0 for A

    def __init__(self, dice: Iterable[int], which: Sequence[int] = ()) -> None:
        if not which:
            _set_dice(self, tuple(sorted(dice)))
            _set_which(self, ())
            return
        if len(which) != len(dice := tuple(dice)):
            raise BadInput("which must name one die for each face.")
        pairs = sorted(zip(dice, which, strict=True))
        _set_dice(self, tuple(JOKER if face == JOKER else face for face, _ in pairs))
        _set_which(self, tuple(die for _, die in pairs))

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        return self.dice == other.dice and self.which == other.which

    def __repr__(self) -> str:
        which = f", which={self.which}" if self.which else ""
        return f"{type(self).__name__}(dice={self.dice}{which})"


_set_dice, _set_which = (vars(_WithDice)[name].__set__ for name in ("dice", "which"))


class Roll(_WithDice):
    """A throw: these faces came up."""

    __slots__ = ()


class Keep(_WithDice):
    """Score these dice and throw the rest."""

    __slots__ = ()


class Bank(_WithDice):
    """Score these dice and end the turn."""

    __slots__ = ()


# Each class with fields adds to every command's start-up, so those with the same ones share a base.


class _WithNothing(Frozen):
    """An action or an event that has no fields."""


class Take(_WithNothing):
    """Piggyback: start with the last bank as a stake, and throw the dice that it left."""


class Fresh(_WithNothing):
    """Turn a piggyback down."""


class _WithPoints(Frozen):
    points: int


class Total(_WithPoints):
    """A turn with real dice ended by banking this much in all."""


class Farkle(_WithNothing):
    """A turn with real dice was lost."""


class Add(Frozen):
    """A latecomer joins, or a removed player comes back."""

    name: str
    score: int | None = None  # by default the head start, or the score that they left with
    after: str | None = None  # whom they follow; by default they play last


class Rename(Frozen):
    old: str
    new: str


class Remove(Frozen):
    """A player leaves, and neither wins nor loses."""

    name: str


class Reseat(Frozen):
    """A player changes seats, to play just before or just after another."""

    name: str
    side: Literal["before", "after"]
    other: str


class Swap(Frozen):
    """Two players take each other's seats."""

    name: str
    other: str


class Skip(_WithNothing):
    """A turn is passed over, which is no farkle."""


class Adjust(Frozen):
    name: str
    points: int  # added to the score


class Target(_WithPoints):
    """The score to reach is changed."""


class End(_WithNothing):
    """Finish now: the highest score wins."""


Decision = Keep | Bank | Take | Fresh
Amendment = Add | Rename | Remove | Reseat | Swap | Adjust | Target | End  # outside anyone's turn
Action = Roll | Decision | Total | Farkle | Skip | Amendment


# Corrections change the list of actions rather than the game, so the table applies them.


class Undo(_WithNothing):
    """Take the last entry back."""


class Redo(_WithNothing):
    """Put back what was last undone."""


class _WithTurn(Frozen):
    turn: int  # from 1, across all players
    total: Total | Farkle


class Edit(_WithTurn):
    """This turn ended differently."""


class Insert(_WithTurn):
    """A turn goes in under this number, and later ones move along one player."""


class Delete(Frozen):
    turn: int


Rewrite = Edit | Insert | Delete  # of an earlier turn
Correction = Undo | Redo | Rewrite
Entry = Action | Correction


# Events are never changed. Rolled, Kept and Banked occur in every turn, and are not declared
# frozen only because that would make them three times as slow to build.


@dataclass(slots=True, unsafe_hash=True)
class Rolled:
    seat: int
    dice: Dice
    which: tuple[int, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Kept:
    """Dice were set aside, whether to throw on or to bank."""

    seat: int
    dice: Dice
    score: Score
    stake: int  # these dice included
    which: tuple[int, ...] = ()


class _WithSeat(Frozen):
    seat: int


class _WithOffer(Frozen):
    seat: int
    stake: int
    dice_left: int  # 0 if only a total was entered


class Offered(_WithOffer):
    """This seat may piggyback."""


class Took(_WithOffer):
    """This seat piggybacked."""


class Declined(_WithSeat):
    """This seat turned a piggyback down."""


class HotDice(_WithSeat):
    """All six have scored, and may be thrown again."""


# Where dice scored: every keep passed the target (overshoot), the only keep to fit it had to be
# thrown on from (confirm), or nothing could be banked (last-throw).
Cause = Literal["nothing", "toxic", "overshoot", "confirm", "last-throw"]


class Farkled(Frozen):
    seat: int
    lost: int
    cause: Cause = "nothing"


class _WithScore(Frozen):
    seat: int
    points: int
    score: int


class Penalised(_WithScore):
    """Farkles cost this seat points."""


class Bumped(Frozen):
    """Another seat landed on this one's score, which fell by so many points."""

    seat: int
    points: int
    score: int
    by: int


@dataclass(slots=True, unsafe_hash=True)
class Banked:
    seat: int
    points: int
    score: int


class FinalRound(Frozen):
    """This seat reached the target, and others have a turn left to beat it."""

    seat: int
    score: int


class Joined(_WithSeat):
    """A latecomer sat down here."""


class Renamed(Frozen):
    seat: int
    old: str


class Removed(_WithSeat):
    """This seat left the game."""


class Reseated(_WithNothing):
    """The playing order has changed."""


class Skipped(_WithSeat):
    """This seat's turn was passed over."""


class Adjusted(_WithScore):
    """The scorekeeper changed this seat's score."""


class TargetChanged(Frozen):
    target: int


class PlayOff(Frozen):
    """These seats are tied, and have one more turn each."""

    seats: tuple[int, ...]
    score: int


class Won(Frozen):
    seats: tuple[int, ...]
    score: int
    how: Literal["score", "hand", "exact", "ended"] = "score"


Event = (
    Rolled | Kept | HotDice | Farkled | Penalised | Banked | Bumped | Offered | Took | Declined
    | FinalRound | PlayOff | Won
    | Joined | Renamed | Removed | Reseated | Skipped | Adjusted | TargetChanged
)  # fmt: skip
