"""Games played by the kernel, which is handed each table and answer as it comes to need it."""

from functools import partial

import numpy as np

from ai.compute.arrays import Ints
from ai.players.chance import STATES
from ai.selfplay import arrays, by_engine, kernel
from ai.selfplay.arrays import Records
from ai.selfplay.by_engine import Watch
from ai.selfplay.dice import streams
from ai.selfplay.lanes import play_usual_throws
from ai.selfplay.lineup import Lineup, lineup
from ai.selfplay.match import Match, Results, bot_seed
from ai.selfplay.store import Full, Store
from ai.selfplay.supplies import Supplies
from farkle.rulebook.in_force import turns_stand_alone
from farkle.rulebook.rules import Rules

_MOST_TRIES = 8  # stores that one game may fill in a row; then the engine plays it
_COUNTS = ["decided", "winners", "turns"]  # as in `Results`


def _new_games(match: Match, numbers: range) -> tuple[Records, Records]:
    count = len(match.bots)  # after so many games, the seating repeats
    games, seats = np.zeros(count, arrays.GAME), np.zeros((count, count), arrays.PLAYER)
    seats["bot"] = match.seating(range(numbers.start, numbers.start + count))
    seats["score"] = lineup(match).starts[seats["bot"][:, 0]]
    games["round"], games["closer"], games["highest"] = 1, -1, seats["score"].max(axis=1)
    # Copied as plain words, which numpy does far faster than records.
    copies = len(numbers) // count + 1
    games = np.tile(games.view(np.int64), copies).view(arrays.GAME)[: len(numbers)]
    seats = np.tile(seats.view(np.int64), (copies, 1)).view(arrays.PLAYER)[: len(numbers)]
    games["dice"] = streams(match.seed, numbers)
    if match.by_chance:
        seats["luck"] = bot_seed(games["dice"][:, :1], seats["bot"].astype(np.uint64)) % STATES
    return games, seats


def _supply(
    players: Lineup, store: Store, games: Records, seats: Records, waiting: Ints, watch: Watch
) -> None:
    movers = players.bots.about["alike"][seats["bot"][waiting, games["seat"][waiting]]]
    wants = movers * 16 + games["stopped"][waiting]
    for want in np.flatnonzero(np.bincount(wants)).tolist():
        (place, need), some = divmod(want, 16), waiting[wants == want]
        Supplies(players, store, place, games.take(some), seats.take(some, 0), watch).give(need)


def _by_engine(match: Match, number: int, game: Records, seats: Records) -> None:
    """Plays one game afresh, into its own slices of the records."""
    found = by_engine.play_games(match, range(number, number + 1))
    seats["score"], game["decided"], game["turns"] = found.scores, found.turns, found.all_turns
    game["winners"], game["stopped"] = found.winners, arrays.OVER


def _play_batch(match: Match, numbers: range, watch: Watch) -> Results:
    players, (games, seats) = lineup(match), _new_games(match, numbers)
    terms, bots, (throws, faces, *_) = players.terms, players.bots, players.graphs
    if turns_stand_alone(match.rules, "exact_finish", "tie"):  # lanes stop short of a game's end
        play_usual_throws(terms, throws, bots, players.by_slot, games, seats)
    stopped, waiting = games["stopped"], np.arange(len(games))
    ways = np.zeros(max(64, 3 * seats.shape[1]), np.int64)
    banks = np.zeros((*seats.shape, arrays.EARLIER_BANKS * terms.undoes_banks), np.int32)
    at_once, tries = len(games), 0
    while len(waiting):
        store, now, later = players.store, waiting[:at_once], waiting[at_once:]
        given = terms, throws, faces, bots, store.tables, games, seats, banks
        now = now[: kernel.advance(*given, now, ways)]
        if (stopped[now] == arrays.ENDLESS).any():
            raise match.endless()
        for n in now[stopped[now] == arrays.FOR_THE_ENGINE].tolist():
            _by_engine(match, numbers[n], games[n : n + 1], seats[n : n + 1])
        now = now[stopped[now] != arrays.OVER]
        try:
            _supply(players, store, games, seats, now, watch)
            if not len(now):
                at_once, tries = 2 * at_once, 0
        except Full:
            # Once a store can grow no more, it must serve fewer games at once.
            if not players.replace(store):
                at_once, tries = max(len(now) // 2, 1), tries + (len(now) == 1)
            if tries > _MOST_TRIES:
                n, now, tries = int(now[0]), now[1:], 0
                _by_engine(match, numbers[n], games[n : n + 1], seats[n : n + 1])
        waiting = np.concatenate([now, later])
    counts = games[_COUNTS].astype([(field, np.int64) for field in _COUNTS])  # in one pass
    return Results(seats["score"], *(counts[field] for field in _COUNTS))


def play_games(match: Match, numbers: range) -> Results:
    """Only for a match that is `in_kernel`."""
    return by_engine.supervised(match, partial(_play_batch, match, numbers))


def warm_up(match: Match) -> None:
    """Compile or load the kernel, with a game that is over at once."""
    small = Match(Rules(dice=2, target=100), ("myopic",), seed=0)
    play_games(small, range(2))
    lineup(small).store.find(np.zeros(1, np.int64))
    if match.needs_solution:
        play_games(match, range(1))
