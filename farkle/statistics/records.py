"""The records that a finished game has broken. They are people's, under the same rules."""

from collections import Counter
from collections.abc import Iterator, Sequence

from farkle.errors import BadInput
from farkle.game.table import Table
from farkle.statistics.selection import load_edits, same_but_for_length
from farkle.statistics.summaries import Digest, digest
from farkle.storage import store


def broken(table: Table, bot_moves: Sequence[int] = ()) -> list[str]:
    """A sentence for each. It reads every save, so call it away from the screen's thread."""
    try:
        edits = load_edits()
    except BadInput:
        return []
    game, rules = edits.renamed(digest(table, bot_moves)), table.setup.rules
    # Not on every core: a process must not be forked beside a running screen.
    saved = (digest(each, store.bot_moves(path)) for path, each in store.games(lambda _: None))
    earlier = [
        other
        for other in edits.applied(saved)
        if other.setup.id != game.setup.id and same_but_for_length(other.setup.rules, rules)
    ]
    same_length = [other for other in earlier if other.setup.rules == rules]
    if table.state.rules != rules:  # the target was moved
        same_length = []
    return [*_turn_records(game, earlier), *_win_record(game, same_length)]


def _best_turns(games: Sequence[Digest]) -> Counter[str]:
    best = Counter[str]()
    for game in games:
        for seat, points in game.turns:
            if game.is_person(seat):
                name = game.finishes[seat][0].casefold()
                best[name] = max(best[name], points)
    return best


def _turn_records(game: Digest, earlier: Sequence[Digest]) -> Iterator[str]:
    before, now = _best_turns(earlier), _best_turns([game])
    record = max(before.values(), default=0)
    for name, _, _ in game.finishes:
        points, own = now[name.casefold()], before[name.casefold()]
        if points == max(now.values(), default=0) and points > record > 0:
            yield f"A new record: {name}'s turn of {points:,} beats {record:,}."
        elif points > own > 0:
            yield f"A personal best: {name}'s turn of {points:,} beats {own:,}."


def _wins(game: Digest) -> list[tuple[str, int, int]]:
    """The name, score and turns taken of each person who won by playing the game to its end."""
    rules, taken = game.setup.rules, Counter(seat for seat, _ in game.turns)
    return [
        (name, score, taken[seat])
        for seat, (name, score, won) in enumerate(game.finishes)
        if won and game.is_person(seat) and (rules.rounds or score >= rules.target)
    ]


def _win_record(game: Digest, earlier: Sequence[Digest]) -> Iterator[str]:
    """The highest score in a game of fixed rounds, or else the fewest turns to the target."""
    if not (before := [win for other in earlier for win in _wins(other)]):
        return
    highest, fewest = max(win[1] for win in before), min(win[2] for win in before)
    for name, score, turns in _wins(game):
        if game.setup.rules.rounds and score > highest:
            yield f"A new record: {name}'s score of {score:,} beats {highest:,}."
        elif not game.setup.rules.rounds and 0 < turns < fewest:
            count = "1 turn" if turns == 1 else f"{turns} turns"
            yield f"A new record: {name}'s win in {count} beats {fewest}."
