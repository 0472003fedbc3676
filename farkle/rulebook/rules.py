"""What a table agrees on before the first throw. Each key has its range and its meaning here."""

# ruff: noqa: RUF009  (`_rule` only makes a dataclass field)

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Literal, TypeVar, cast, get_args

from farkle.rulebook.arithmetic import (
    BUMP_LAST,
    BUMP_SWAP,
    FINISH_ROUND,
    INSTANT,
    LAST_TURN,
    LATEST_BANK,
    NO_BUMP,
    WHOLE_SCORE,
    penalised,
    replies,
)
from farkle.rulebook.confirming import HANDS_TO_CONFIRM
from farkle.rulebook.shapes import MOST_DICE
from farkle.rulebook.values import (
    MOST_FOR_A_HAND,
    HandValues,
    Pits,
    checked,
    of_type,
)
from farkle.rulebook.values import MOST_POINTS as MOST_POINTS
from farkle.rulebook.values import Dice as Dice
from farkle.text import whole

MOST_ROUNDS = 1000
TARGETS = 1, MOST_POINTS
MOST_THROWS = 10  # that `throws` can allow

T = TypeVar("T")
Ending = Literal["instant", "last-turn", "finish-round"]
Alike = Literal["double", "add", "flat", "none"]
MayOrMust = Literal["may", "must"]
Tie = Literal["share", "play-off"]
Catalogue = Literal["latest", "kcd1", "kcd2"]

# The title of each game that has a catalogue of dice, oldest first.
GAME_TITLES = {"kcd1": "Kingdom Come: Deliverance", "kcd2": "Kingdom Come: Deliverance II"}
KEEP_ALL = "You must keep the dice that score most"


def _rule(
    default: T,
    meaning: str,
    span: tuple[int, int] | None = None,
    words: Iterable[str] = (),
    *,
    in_turn: bool = False,
) -> T:
    """A key that takes a number within `span`, or one of `words`.

    `in_turn` promises that the key only changes what a throw lets a player keep or bank, through
    scoring.py or banking.py. The turn graph then carries it to everything that calculates.
    """
    about = {"meaning": meaning, "span": span, "words": tuple(words), "in_turn": in_turn}
    return field(default=default, metadata=about)


def _hand(default: int, meaning: str) -> int:
    return _rule(default, meaning, (0, MOST_FOR_A_HAND))


def _points(meaning: str) -> int:
    return _rule(0, meaning, (0, MOST_POINTS))


class _Keys:
    """A base that checks each key as it is set. Its repr leaves out those at their default."""

    __slots__ = ("_hash",)
    _hash: int

    def _check(self, prefix: str) -> None:
        keys = fields(cast(Any, self))
        for key in keys:
            value = getattr(self, key.name)
            if value is not key.default:
                object.__setattr__(self, key.name, checked(prefix + key.name, key, value))

    def __hash__(self) -> int:
        # The hash is stored, since every look-up of a throw's keeps hashes the rules.
        try:
            return self._hash
        except AttributeError:
            values = [getattr(self, key.name) for key in fields(cast(Any, self)) if key.compare]
            object.__setattr__(self, "_hash", hash(tuple(values)))
            return self._hash

    def __repr__(self) -> str:
        given = [(key, getattr(self, key.name)) for key in fields(cast(Any, self))]
        changed = [f"{key.name}={value!r}" for key, value in given if value != key.default]
        return f"{type(self).__name__}({', '.join(changed)})"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Scoring(_Keys):
    """What each hand pays. A hand that pays 0 does not exist."""

    single_one: int = _hand(100, "Points for a 1.")
    single_five: int = _hand(50, "Points for a 5.")
    three_ones: int = _hand(
        1000, "Points for three 1s. Three of any other number score 100 times that number."
    )
    alike: Alike | tuple[int, ...] = _rule(
        "double",
        "Points for four, five and six of a kind: double (2, 4 and 8 times the triple), add "
        "(2, 3 and 4 times), flat (1,000, 2,000 and 3,000), none, or three numbers of your "
        "own.",
        words=get_args(Alike),
    )
    straight: int = _hand(0, "Points for 1 2 3 4 5 6.")
    low_straight: int = _hand(0, "Points for 1 2 3 4 5.")
    high_straight: int = _hand(0, "Points for 2 3 4 5 6.")
    three_pairs: int = _hand(0, "Points for three different pairs.")
    four_and_pair: int = _hand(0, "Points for four of a kind with a pair.")
    two_triples: int = _hand(0, "Points for two different triples.")
    full_house: int = _hand(0, "Points for any three of a kind with a pair.")
    no_score: int = _hand(0, "Points for a throw of all the dice in which nothing else scores.")
    full_house_bonus: int = _hand(0, "Extra points when three of a kind comes with a pair.")
    hands: HandValues = _rule(
        (), 'Hands of your own: a new value, 0 to remove one, or "win" to win the game on the spot.'
    )
    loose_hands: bool = _rule(
        False,
        "A hand that you added scores as smaller hands if they are worth more. Changing "
        "three of a kind does not change four or more.",
    )

    def __post_init__(self) -> None:
        self._check("scoring.")

    __hash__ = _Keys.__hash__

    @property
    def winning_hands(self) -> list[Dice]:
        return [dice for dice, pays in self.hands if pays == "win"]

    def without_wins(self) -> "Scoring":
        """The dice of a winning hand then pay what they otherwise would."""
        return replace(self, hands=tuple(hand for hand in self.hands if hand[1] != "win"))


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Rules(_Keys):
    """One complete rule set. The defaults are the `classic` preset."""

    dice: int = _rule(6, "How many dice are thrown.", (1, MOST_DICE), in_turn=True)
    target: int = _rule(1000, "The score to reach.", (0, MOST_POINTS))
    rounds: int = _rule(0, "Play this many turns each, instead of to the target.", (0, MOST_ROUNDS))
    ending: Ending = _rule(
        "instant",
        "What reaching the target does: it wins (instant), gives everyone else one more turn "
        "(last-turn), or lets the round finish (finish-round).",
        words=get_args(Ending),
    )
    opening: int = _points("A player's first bank must be at least this.")
    bank_minimum: int = _points("Every bank must be at least this.")
    hot_dice: MayOrMust = _rule(
        "may",
        "When every die has scored, you may or must throw them again.",
        words=get_args(MayOrMust),
        in_turn=True,
    )
    confirm: tuple[str, ...] = _rule(
        (),
        f"Hands that can't be banked until you throw again: any of {HANDS_TO_CONFIRM}.",
        in_turn=True,
    )
    bank_dice: int | Literal["any"] = _rule(
        "any",
        "You can bank only with this many dice left, or fewer.",
        (0, 6),
        ["any"],
        in_turn=True,
    )
    throws: int = _rule(
        0, "The most throws in a turn, or 0 for no limit.", (0, MOST_THROWS), in_turn=True
    )
    pits: Pits = _rule(
        (),
        "Ranges of scores. If your score is in one, your next bank must reach its end.",
    )
    bump: int | Literal["none", "swap", "last"] = _rule(
        "none",
        "Land on a rival's exact score, and they fall: to this score, to your old score "
        "(swap), or by their last bank (last).",
        (0, MOST_POINTS),
        ["none", "swap", "last"],
    )
    farkle_penalty: int | Literal["all", "last"] = _rule(
        0,
        "What farkles in a row cost: points, all of the score, or the latest bank (last).",
        (0, MOST_POINTS),
        ["all", "last"],
    )
    farkle_streak: int = _rule(3, "How many farkles in a row bring the penalty.", (1, 20))
    score_floor: int = _rule(-2500, "No penalty takes a score below this.", (-MOST_POINTS, 0))
    head_start: int = _points("What everyone but the first player starts with.")
    piggyback: bool = _rule(
        False, "After a bank, the next player may start with those points and the dice left."
    )
    add_to_triple: bool = _rule(
        False,
        "After you keep three or more of a kind, more of that number add to it, as if thrown "
        "together. Hot dice end this.",
        in_turn=True,
    )
    toxic: Dice = _rule(
        (), "A throw that holds these dice is a farkle, whatever else scores.", in_turn=True
    )
    keep_all: bool = _rule(False, f"{KEEP_ALL}.", in_turn=True)
    exact_finish: bool = _rule(False, "You must land on the target exactly, which wins at once.")
    tie: Tie = _rule(
        "share",
        "Tied leaders share the win, or play on in a play-off.",
        words=get_args(Tie),
    )
    # The catalogue only says which die a name means, so it is left out when rules are compared.
    catalogue: Catalogue = field(
        default="latest",
        compare=False,
        metadata={
            "meaning": "Which Kingdom Come game's dice a loadout names. The latest is kcd2.",
            "span": None,
            "words": get_args(Catalogue),
        },
    )
    scoring: Scoring = _rule(
        Scoring(straight=1500, low_straight=500, high_straight=750),
        "Points for each hand.",
        in_turn=True,
    )

    def __post_init__(self) -> None:
        self._check("")
        if not self.rounds:
            whole("target", self.target, *TARGETS)

    __hash__ = _Keys.__hash__

    @property
    def flat_penalty(self) -> int:
        """The penalty, if it is a fixed number of points; otherwise 0."""
        return 0 if isinstance(self.farkle_penalty, str) else self.farkle_penalty

    @property
    def free_farkles(self) -> int:
        """How many in a row come before the one that brings any penalty."""
        return self.farkle_streak - 1

    @property
    def lowest_score(self) -> int:
        return self.score_floor if self.flat_penalty else 0

    @property
    def bumps(self) -> bool:
        return self.bump != "none"

    @property
    def undoes_banks(self) -> bool:
        """Then what happens next depends on how each score was made."""
        return self.bump == "last" or self.farkle_penalty == "last"

    @property
    def has_last_turns(self) -> bool:
        """Can a turn have a final score to beat? If not, the first to reach the target wins."""
        return bool(replies(self, 0, 2, -1, False))

    def after_penalty(self, score: int, latest_bank: int = 0) -> int:
        """What a streak of farkles leaves of a score."""
        return penalised(self.penalty_number, self.lowest_score, score, latest_bank)

    @property
    def ending_number(self) -> int:
        """The ending as arithmetic.py takes it."""
        named = {"instant": INSTANT, "last-turn": LAST_TURN, "finish-round": FINISH_ROUND}
        return named[self.ending]

    @property
    def penalty_number(self) -> int:
        """The penalty as arithmetic.py takes it."""
        named = {"all": WHOLE_SCORE, "last": LATEST_BANK}
        return (
            named[self.farkle_penalty]
            if isinstance(self.farkle_penalty, str)
            else self.farkle_penalty
        )

    @property
    def bump_number(self) -> int:
        """The bump as arithmetic.py takes it."""
        named = {"none": NO_BUMP, "swap": BUMP_SWAP, "last": BUMP_LAST}
        return named[self.bump] if isinstance(self.bump, str) else self.bump


# Every key, spelt as in `--set`. A field's metadata has its `meaning`, `span` and `words`.
FIELDS: Mapping[str, Field[Any]] = MappingProxyType(
    {key.name: key for key in fields(Rules) if key.name != "scoring"}
    | {f"scoring.{key.name}": key for key in fields(Scoring)}
)


def check_rules(rules: object) -> None:
    of_type("rules", rules, Rules, "a Rules, from load_rules")


def is_in_force(rules: Rules, key: str) -> bool:
    return bool(value_of(rules, key) != FIELDS[key].default)


def value_of(rules: Rules, key: str) -> Any:
    group, _, name = key.rpartition(".")
    return getattr(rules.scoring if group else rules, name)


def identity_of(rules: Rules) -> tuple[Rules, str]:
    """Equal rules play alike, but may differ in their catalogue. This tells those apart."""
    return rules, rules.catalogue


def first_equal(rules: Rules) -> Rules:
    """One object for all equal rules, which every cache then finds without comparing keys."""
    return _first_equal(identity_of(rules))


@lru_cache(maxsize=256)
def _first_equal(identity: tuple[Rules, str]) -> Rules:
    return identity[0]


def with_target(rules: Rules, target: int) -> Rules:
    """A target takes the place of fixed rounds."""
    return replace(rules, target=target, rounds=0)


def untimed(rules: Rules) -> Rules:
    """For comparing rules, however long each game is set to run."""
    return _untimed(identity_of(rules))


@lru_cache(maxsize=256)
def _untimed(identity: tuple[Rules, str]) -> Rules:
    return with_target(identity[0], MOST_POINTS)
