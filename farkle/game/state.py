"""Where a game stands."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from farkle.errors import BadInput
from farkle.frozen import Frozen
from farkle.game.actions import Bank, Keep
from farkle.rulebook.arithmetic import closes, is_last_turn, no_throw_left, penalty_due, pit_binds
from farkle.rulebook.badges import at_one_table, check_one_each, starting_score
from farkle.rulebook.banking import bankable, least_bank, out_of_pit
from farkle.rulebook.dice import (
    ORDINARY,
    Badge,
    Die,
    Loadout,
    badge_of,
    first_free,
    loadout_of,
    spell_dice,
)
from farkle.rulebook.odds import farkle_chance, last_risk, point_step, risk
from farkle.rulebook.presets import title
from farkle.rulebook.rules import MOST_POINTS, Dice, Rules
from farkle.rulebook.scoring import Score, Sets, keeps, rules_for
from farkle.text import listed, player_name, plural, same_name

MOST_SEATS = 8  # with the computer's dice
MOST_PLAYERS = 20  # with real dice
HIGHEST_SCORE = 2 * MOST_POINTS

Phase = Literal["chance", "choice", "over"]

if TYPE_CHECKING:
    from dataclasses import replace as changed
else:
    _new, _set = object.__new__, object.__setattr__

    def changed(record, /, **fields):
        """`dataclasses.replace` for a State or a Player, several times as fast."""
        copy = _new(type(record))
        _set(copy, "__dict__", record.__dict__ | fields)
        return copy


__all__ = [
    "MOST_PLAYERS", "MOST_SEATS", "Bot", "Offer", "Phase", "Player", "State", "changed",
    "new_game", "options", "places", "seated", "throw_risk",
]  # fmt: skip


@dataclass(frozen=True)
class Player:
    name: str
    score: int = 0
    opened: bool = False  # has banked at least once
    farkles: int = 0  # in a row, towards the penalty
    loadout: Loadout = ()
    removed: bool = False  # has left a scored game
    banks: tuple[int, ...] = ()  # those that still stand, oldest first, if the rules undo banks

    @property
    def latest_bank(self) -> int:
        return self.banks[-1] if self.banks else 0

    @property
    def badge(self) -> Badge | None:
        return badge_of(self.loadout)

    def __repr__(self) -> str:
        shown = {key: value for key, value in vars(self).items() if value or key in _ALWAYS_SHOWN}
        shown |= {"loadout": self.loadout} if self.badge else {}
        return f"Player({', '.join(f'{key}={value!r}' for key, value in shown.items())})"


_ALWAYS_SHOWN = ("name", "score", "opened", "farkles")


class Offer(Frozen):
    """A bank that the next player may piggyback on."""

    stake: int
    dice_left: int  # 0 if only a total was entered, so that nobody counted them
    sets: Sets = ()

    @property
    def uncounted(self) -> bool:
        return not self.dice_left


@dataclass(frozen=True, repr=False)
class State:
    """A position: everything that the rules need in order to go on."""

    rules: Rules
    players: tuple[Player, ...]  # by seat
    dice_left: int  # the number showing, or about to be thrown
    seat: int = 0  # whose turn it is
    round: int = 1
    stake: int = 0  # what this turn's keeps have scored so far
    showing: Dice = ()  # empty when a throw is due
    kept: tuple[Dice, ...] = ()  # set aside since all the dice were last thrown
    closer: int | None = None  # the seat that first reached the target, even if it has since fallen
    winners: tuple[int, ...] = ()
    which: tuple[int, ...] = ()  # of a loadout, the die that shows each of `showing`
    aside: tuple[int, ...] = ()  # of a loadout, the dice that make up `kept`, in its order
    sets: Sets = ()
    offer: Offer | None = None  # waiting for a Take or a Fresh
    taken: Offer | None = None  # from a Take until its throw
    play_off: tuple[int, ...] = ()  # the tied seats, who alone play on
    order: tuple[int, ...] = ()  # of the seats, once someone has sat between others
    round_order: tuple[int, ...] = ()  # of this round alone, if seats changed part-way through it
    stopped: bool = False  # the game ended before the player at `seat` had finished a turn
    last_throw: Dice = ()  # the one that this turn's latest keep came from
    throws_used: int = 0  # those kept from in this turn, counted only if the rules limit them

    @property
    def player(self) -> Player:
        return self.players[self.seat]

    @property
    def own_rules(self) -> Rules:
        """The rules that say what the mover's dice pay: the table's, with their badge."""
        loadout = self.players[self.seat].loadout
        return self.rules if loadout == () else rules_for(self.rules, loadout)

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def alone(self) -> bool:
        return played_alone(self.players)

    def has_won(self, seat: int) -> bool:
        """For counting wins. `winners` names a lone player too, as it marks the end of a game."""
        return seat in self.winners and not self.alone

    @property
    def phase(self) -> Phase:
        """What is awaited: a throw, a player's decision, or nothing."""
        if self.winners:
            return "over"
        return "choice" if self.showing or self.offer else "chance"

    @property
    def turn_begun(self) -> bool:
        return bool(self.showing or self.stake)

    @property
    def last_round_begun(self) -> bool:
        """Has someone reached the target, or is there a play-off?"""
        return self.closer is not None or bool(self.play_off)

    @property
    def minimum(self) -> int:
        """The least that the player to move may bank."""
        player = self.players[self.seat]
        return least_bank(self.rules, player.score, opened=player.opened)

    @property
    def in_pit(self) -> bool:
        """Is it a pit that sets that least bank?"""
        return pit_binds(self.rules, self.player.opened, out_of_pit(self.rules, self.player.score))

    def counts_dice(self, total: int) -> bool:
        """Does a typed total leave known dice? Only if the turn was entered up to its last keep."""
        return total == self.stake

    @property
    def throws_left(self) -> int | None:
        """Those that this turn may still make. None if the rules set no limit."""
        if not self.rules.throws:
            return None
        return self.rules.throws - self.throws_used - bool(self.showing)

    @property
    def must_bank(self) -> bool:
        """Is the throw that is showing, or due, the last that this turn may have?"""
        return no_throw_left(self.rules, self.throws_used + 1)

    @property
    def points_to_go(self) -> int | None:
        """Under an exact finish, what this turn may still add."""
        if not self.rules.exact_finish:
            return None
        return self.rules.target - self.player.score - self.stake

    @property
    def closer_number(self) -> int:
        """The closer as arithmetic.py takes it."""
        return -1 if self.closer is None else self.closer

    @property
    def uncounted(self) -> bool:
        """Was a bank taken that was entered as a total, so that nobody counted its dice?"""
        return self.taken is not None and self.taken.uncounted

    @property
    def counted_dice(self) -> int:
        """How many are to be thrown; or 0, as in an `Offer`, if nobody counted."""
        return 0 if self.uncounted else self.dice_left

    @property
    def fewest_dice(self) -> int:
        """That the throw that is due may have."""
        return 1 if self.uncounted else self.dice_left

    @property
    def last_turn(self) -> bool:
        """Is it certain that the player to move gets no other turn, a play-off aside?"""
        return bool(is_last_turn(self.rules, self.closer_number, self.round))

    @property
    def in_play(self) -> tuple[int, ...]:
        """The mover's dice that are showing or about to be thrown, from 0 for A."""
        if self.which:
            return tuple(sorted(self.which))
        return first_free(self.dice_left, self.aside)

    @property
    def dice_in_play(self) -> tuple[Die, ...]:
        loadout = self.player.loadout
        return tuple(loadout[die] if loadout else ORDINARY for die in self.in_play)

    @property
    def playing_order(self) -> tuple[int, ...]:
        """Every seat, those of removed players too."""
        return self.order or tuple(range(len(self.players)))

    @property
    def names_in_order(self) -> tuple[str, ...]:
        """Of those who have not left."""
        seated = (self.players[seat] for seat in self.playing_order)
        return tuple(player.name for player in seated if not player.removed)

    def __repr__(self) -> str:
        scores = ", ".join(f"{player.name} {player.score:,}" for player in self.players)
        name = self.player.name
        if self.over and self.alone:
            now = "finished"
        elif self.over:
            now = f"won by {listed([self.players[seat].name for seat in self.winners])}"
        elif self.offer:
            now = f"{name} may take {self.offer.stake:,}"
        else:
            verb = ("show" if self.showing else "throw") + ("" if name == "You" else "s")
            dice = spell_dice(self.showing) or self.dice_left
            now = f"{name} {verb} {dice}, with {self.stake:,} at stake"
        return f"<State: {title(self.rules)}; {scores}; {now}>"


Bot = Callable[[State], Keep | Bank]


def options(state: State) -> Mapping[Dice, Score]:
    """What may be set aside from the dice that are showing, best first."""
    rules = state.own_rules
    legal = keeps(
        rules, state.showing, state.sets, state.points_to_go if rules.exact_finish else None
    )
    if rules.throws and state.must_bank:
        return bankable(rules, state.showing, legal, state.minimum - state.stake)
    return legal


def throw_risk(state: State) -> float:
    """The chance that the throw that is due loses the turn."""
    if state.must_bank:
        short = max(state.minimum - state.stake, 0)
        return last_risk(state.own_rules, state.dice_in_play, state.sets, state.points_to_go, short)
    if state.player.loadout or state.sets or state.rules.exact_finish:
        return risk(state.own_rules, state.dice_in_play, state.sets, state.points_to_go)
    return farkle_chance(state.own_rules, state.dice_left)


def stake_or_offer(state: State) -> int:
    """The points that the next choice is about."""
    return state.offer.stake if state.offer else state.stake


def penalty_points(state: State) -> int:
    """What the farkle penalty takes off the mover's score, once it is due."""
    player = state.player
    return player.score - state.rules.after_penalty(player.score, player.latest_bank)


def penalty(state: State) -> int:
    """What a farkle now would take off the mover's score."""
    return penalty_points(state) if penalty_due(state.rules, state.player.farkles) else 0


def places(state: State) -> list[int | None]:
    """Each seat's place, from 1. Equals share one, and a removed player has none."""
    ranks = [
        None if player.removed else (seat in state.winners, seat in state.play_off, player.score)
        for seat, player in enumerate(state.players)
    ]
    best_first = sorted(filter(None, ranks), reverse=True)
    return [1 + best_first.index(rank) if rank else None for rank in ranks]


def seated(
    rules: Rules, players: tuple[Player, ...], name: str, loadout: Sequence[Die] = ()
) -> tuple[Player, ...]:
    """The players, with one more in the last seat."""
    name = player_name(name)
    check_name_is_free(name, players)
    check_room_for(len(players) + 1)
    loadout = loadout_of(rules, loadout)
    return (
        *players,
        Player(name, starting_score(rules, loadout, first=not players), loadout=loadout),
    )


def check_name_is_free(name: str, others: Sequence[Player]) -> None:
    if any(same_name(name, player.name) for player in others):
        raise BadInput(f"Two players can't both be called {name}.")


def played_alone(seats: Sized) -> bool:
    """A game alone is scored, not won: its one seat is in `winners` only to end it."""
    return len(seats) == 1


def win_or_finish(seats: Sized) -> str:
    return "finish" if played_alone(seats) else "win"


def seems_opened(score: Any) -> Any:
    """For a position that is given only by its scores. It also takes an array."""
    return score != 0


def new_game(
    rules: Rules,
    names: Sequence[str],
    *,
    scores: Sequence[int] | None = None,
    loadouts: Sequence[Sequence[Die]] = (),
) -> State:
    """The first player is about to throw. Whoever is given a score other than 0 has opened."""
    if not names:
        raise BadInput("A game needs at least one player.")
    brought = at_one_table([loadout_of(rules, dice) for dice in loadouts])
    check_one_each(brought, len(names))
    players: tuple[Player, ...] = ()
    for seat, name in enumerate(names):
        players = seated(rules, players, name, brought[seat] if seat < len(brought) else ())
    if scores is not None:
        players = _with_scores(rules, players, scores)
    return State(rules, players, rules.dice)


def nameless_game(rules: Rules, players: int, loadouts: Sequence[Sequence[Die]] = ()) -> State:
    """A `new_game` to calculate with."""
    return new_game(rules, [f"Seat {n + 1}" for n in range(players)], loadouts=loadouts)


def check_room_for(players: int) -> None:
    if players > MOST_PLAYERS:
        raise BadInput(f"A game has room for {MOST_PLAYERS} players.")


def check_seats_for(count: int, who: str, seats: int = MOST_SEATS) -> None:
    if count > seats:
        raise BadInput(f"The table has {plural(seats, 'seat')}, and that is {count} {who}.")


def can_land(rules: Rules, score: int) -> bool:
    """False only if, from this score, no dice could make an exact finish."""
    short = rules.target - score
    return not rules.exact_finish or (short >= 0 and not short % point_step(rules))


def check_scores(rules: Rules, scores: Sequence[int]) -> None:
    """For a game that begins from them. amendments.py allows more, as saved sheets must replay."""
    if not all(score in range(rules.lowest_score, HIGHEST_SCORE + 1) for score in scores):
        span = f"from {rules.lowest_score:,} to {HIGHEST_SCORE:,}"
        raise BadInput(f"Under these rules, scores run {span}.")
    if not all(can_land(rules, score) for score in scores):
        raise BadInput(
            f"Under exact_finish, scores and stakes must be multiples of {point_step(rules)}, and "
            "short of the target, or nobody could land on it."
        )


def _with_scores(
    rules: Rules, players: tuple[Player, ...], scores: Sequence[int]
) -> tuple[Player, ...]:
    if len(scores) != len(players):
        raise BadInput(f"scores needs one score for each of the {len(players)} names.")
    check_scores(rules, scores)
    if closes(rules, -1, max(scores)):
        raise BadInput(f"All scores must start below the target of {rules.target:,}.")
    return tuple(
        changed(player, score=int(score), opened=seems_opened(int(score)))
        for player, score in zip(players, scores, strict=True)
    )
