"""Games played by the kernel, which is handed each answer as it comes to need it."""

from functools import lru_cache
from typing import get_args

import numpy as np

from ai.bots import make_bot
from ai.lab import arrays, by_engine, kernel
from ai.lab.arrays import Games, Ints, Shelf, Terms
from ai.lab.dice import streams
from ai.lab.match import MOST_IDLE_TURNS, MOST_TURNS, Match, Results, as_played
from ai.lab.tables import Book, throws
from ai.playbook import Playbook
from farkle.odds import point_step
from farkle.rules import Ending, Rules

_NO_CELLS = np.zeros((0, 0, 0), np.uint8)
_NO_PLANS = arrays.Plans(
    np.zeros((0, 0), np.int32),
    np.zeros(0, np.bool_),
    np.zeros(0, np.float32),
    np.zeros(0, np.int64),
)


def _terms(rules: Rules) -> Terms:
    derived = {
        "step": point_step(rules),
        "ending": get_args(Ending).index(rules.ending),
        "most_turns": MOST_TURNS,
        "most_idle_turns": MOST_IDLE_TURNS,
    }
    return Terms(*(derived[k] if k in derived else getattr(rules, k) for k in Terms._fields))


@lru_cache(maxsize=256)
def _book(rules: Rules, name: str) -> Book | None:
    """None for `perfect`, which has plans instead."""
    bot = make_bot(name)
    return Book(rules, bot) if isinstance(bot, Playbook) else None


def _style(book: Book | None) -> int:
    if book is None:
        return arrays.PLANNED
    return arrays.WATCHFUL if book.bot.reads_the_table else arrays.SOLITARY


def _shelf(books: list[Book | None]) -> Shelf:
    cells = [book.cells if book else _NO_CELLS for book in books]
    cells += [_NO_CELLS] * (arrays.SHELF_SIZE - len(books))
    return Shelf(tuple(cells), np.array([_style(book) for book in books], np.int64))


def _new_games(match: Match, games: range, bots: Ints) -> Games:
    def each(value: int) -> Ints:
        return np.full(len(games), value, np.int64)

    scores = np.full_like(bots, match.rules.head_start)
    scores[:, 0] = 0
    return Games(
        dice=streams(match.seed, games),
        bots=bots,
        scores=scores,
        opened=np.zeros(bots.shape, np.bool_),
        farkles=np.zeros_like(bots),
        seat=each(0),
        round=each(1),
        closer=each(-1),
        decided=each(0),
        highest=each(match.rules.head_start if len(match.bots) > 1 else 0),
        idle=each(0),
        plan=each(-1),
        stopped=each(arrays.OVER),
    )


def play_games(match: Match, games: range) -> Results:
    rules, names = match.rules, list(dict.fromkeys(match.bots))
    books = [_book(rules, as_played(name, len(match.bots))) for name in names]
    numbers = np.array([names.index(name) for name in match.bots], np.int64)
    played = _new_games(match, games, numbers[match.seating(games)])
    waiting, terms, plans = np.arange(len(games), dtype=np.int64), _terms(rules), _NO_PLANS
    if None in books:
        from ai.lab.planning import planning

        planner = planning(rules, len(match.bots))
        plans = planner.plans
    while len(waiting):
        shelf = _shelf(books)
        kernel.advance(terms, throws(rules)[0], shelf, plans, played, waiting)
        if (played.stopped[waiting] == arrays.ENDLESS).any():
            raise match.endless()
        waiting = waiting[played.stopped[waiting] != arrays.OVER]
        movers, needs = played.bots[waiting, played.seat[waiting]], played.stopped[waiting]
        if len(unplanned := waiting[shelf.styles[movers] == arrays.PLANNED]):
            plans = planner.provide(played, unplanned)
        for number, book in enumerate(books):
            if book:
                book.fill(np.unique(needs[(movers == number) & (needs >= 0)]).tolist())
                beyond = waiting[(movers == number) & (needs == arrays.OFF_THE_TABLE)]
                if len(beyond) and not book.outgrow(len(shelf.books[number])):
                    _finish_by_engine(match, games, played, beyond)
        waiting = waiting[played.stopped[waiting] != arrays.OVER]
    return Results(played.scores, played.decided)


def _finish_by_engine(match: Match, games: range, played: Games, which: Ints) -> None:
    for index in which.tolist():
        result = by_engine.play_games(match, games[index : index + 1])
        played.scores[index], played.decided[index] = result.scores[0], result.turns[0]
        played.stopped[index] = arrays.OVER
