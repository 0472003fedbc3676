"""The records that a finished game has broken. They are people's, under the same rules."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from farkle.errors import BadInput
from farkle.game.state import win_or_finish
from farkle.game.table import Table
from farkle.statistics.bests import Bests, bests_of, saved_bests
from farkle.statistics.selection import load_edits
from farkle.statistics.summaries import digest
from farkle.text import name_key, plural


def broken(table: Table, bot_moves: Sequence[int] = ()) -> list[str]:
    """A sentence for each. It may read every save, so call it away from the screen's thread."""
    try:
        edits = load_edits()
    except BadInput:
        return []
    this = bests_of(digest(table, bot_moves))
    others = [
        other
        for other in edits.counted(saved_bests())
        if other.game != this.game and other.untimed_rules == this.untimed_rules
    ]
    game, *earlier = (replace(each, names=edits.names(each.names)) for each in (this, *others))
    same_length = [other for other in earlier if other.rules == game.rules]
    fixed_rounds = bool(table.setup.rules.rounds)
    return [*_turn_records(game, earlier), *_win_record(game, same_length, fixed_rounds)]


def _best_turns(games: Sequence[Bests]) -> Counter[str]:
    best = Counter[str]()
    for game in games:
        for name, points in zip(map(name_key, game.names), game.turns, strict=True):
            best[name] = max(best[name], points)
    return best


def _turn_records(game: Bests, earlier: Sequence[Bests]) -> Iterator[str]:
    before, now = _best_turns(earlier), _best_turns([game])
    record = max(before.values(), default=0)
    for name in game.names:
        points, own = now[name_key(name)], before[name_key(name)]
        if points == max(now.values(), default=0) and points > record > 0:
            yield f"A new record: {name}'s turn of {points:,} beats {record:,}."
        elif points > own > 0:
            yield f"A personal best: {name}'s turn of {points:,} beats {own:,}."


def _win_record(game: Bests, earlier: Sequence[Bests], fixed_rounds: bool) -> Iterator[str]:
    """The highest score in a game of fixed rounds, or else the fewest turns to the target."""
    if not (before := [win for other in earlier for win in other.wins]):
        return
    highest, fewest = max(win[1] for win in before), min(win[2] for win in before)
    for seat, score, turns in game.wins:
        name = game.names[seat]
        if fixed_rounds and score > highest:
            yield f"A new record: {name}'s score of {score:,} beats {highest:,}."
        elif not fixed_rounds and turns < fewest:
            count = plural(turns, "turn")
            feat = win_or_finish(game.names)
            yield f"A new record: {name}'s {feat} in {count} beats {fewest}."
