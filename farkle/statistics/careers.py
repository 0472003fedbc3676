"""Everyone's record over the saved games."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations

from farkle.rulebook.rules import Rules
from farkle.statistics.fair_dice import Audit, Throw, audit
from farkle.statistics.summaries import Digest, distinct
from farkle.text import name_key


@dataclass(slots=True)
class Career:
    """Games and wins count finished games only. Turns count wherever they were played."""

    name: str
    person: bool = False  # in any game, the seat was not a bot's
    games: int = 0
    wins: int = 0
    turns: int = 0
    points: int = 0
    farkles: int = 0
    best_turn: int = 0
    ahead_of: Counter[str] = field(default_factory=Counter)  # by the rival's `name_key`
    level_with: Counter[str] = field(default_factory=Counter)

    @property
    def average_turn(self) -> float | None:
        return self.points / self.turns if self.turns else None

    @property
    def farkle_rate(self) -> float | None:
        return self.farkles / self.turns if self.turns else None


@dataclass(frozen=True, slots=True)
class Stats:
    games: int
    unfinished: int
    careers: dict[str, Career]  # by `name_key`, the most played first
    computer_dice: Audit
    real_dice: Audit


def gather(digests: Iterable[Digest]) -> Stats:
    games = distinct(digests)
    careers: dict[str, Career] = {}
    real, computer = (defaultdict[Rules, Counter[Throw]](Counter) for _ in range(2))
    openings = set[tuple[Throw, ...]]()
    for game in games:
        _credit(careers, game)
        if game.setup.kind == "score":
            real[game.setup.rules].update(game.throws)
        elif len(game.opening) < 3 or game.opening not in openings:  # seeded throws count once
            computer[game.setup.rules].update(game.throws)
            openings.add(game.opening)
    finished = sum(game.over for game in games)
    ranked = sorted(careers.items(), key=lambda item: (-item[1].games, -item[1].wins, item[0]))
    return Stats(finished, len(games) - finished, dict(ranked), audit(computer), audit(real))


def _credit(careers: dict[str, Career], game: Digest) -> None:
    seated = [careers.setdefault(name_key(name), Career(name)) for name, _, _ in game.finishes]
    for seat, points, farkled in game.turns:
        career = seated[seat]
        career.turns += 1
        career.points += points
        career.farkles += farkled
    for seat, career in enumerate(seated):
        career.person |= seat not in game.setup.bot_seats
        career.best_turn = max(career.best_turn, game.best_turn(seat))
    if not game.over:
        return
    placed = [(seat, place) for seat, place in enumerate(game.places) if place]
    for seat, _ in placed:
        seated[seat].games += 1
        seated[seat].wins += game.finishes[seat][2]
    for (seat, place), (other, theirs) in permutations(placed, 2):
        rival = name_key(seated[other].name)
        seated[seat].ahead_of[rival] += place < theirs
        seated[seat].level_with[rival] += place == theirs
