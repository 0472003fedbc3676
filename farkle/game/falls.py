"""Where every score lands after a turn: a bank, the rivals that it bumps, and a penalty.

The simulator can't compile these frozen players, so it takes the same steps on its own records:
see `_score` in ai/selfplay/kernel_turns.py, and kernel_falls.py.
"""

from farkle.game.actions import Banked, Bumped, Event, Penalised
from farkle.game.state import Player, changed
from farkle.rulebook.arithmetic import list_bumps, next_streak, penalty_due
from farkle.rulebook.rules import Rules

Scored = tuple[tuple[Player, ...], tuple[Event, ...]]


def with_score(player: Player, score: int) -> Player:
    """Lost points come off the latest banks first, so that no point can be lost twice."""
    banks, lost = list(player.banks), player.score - score
    while banks and lost > 0:
        if (lost := lost - banks.pop()) < 0:
            banks.append(-lost)
    return changed(player, score=score, banks=tuple(banks))


def after_bank(
    rules: Rules, players: tuple[Player, ...], seat: int, points: int, *, wins: bool = False
) -> Scored:
    """A bank that `wins` the game at once bumps nobody."""
    after, banker = list(players), players[seat]
    score = banker.score + points
    after[seat] = changed(banker, score=score, opened=True, farkles=0)
    if rules.undoes_banks:
        after[seat] = changed(after[seat], banks=(*banker.banks, points))
    bumps = _bump(rules, after, seat, banker.score) if rules.bumps and not wins else ()
    return tuple(after), (Banked(seat, points, score), *bumps)


def _bump(rules: Rules, players: list[Player], banker: int, began: int) -> tuple[Bumped, ...]:
    """Lowers `players` in place."""
    gone = sum(player.removed << seat for seat, player in enumerate(players))
    falls, bumps = [0, 0, 0] * len(players), []
    for n in range(3, list_bumps(rules.bump_number, players, banker, began, gone, falls), 3):
        seat, score, by = falls[n : n + 3]
        bumps.append(Bumped(seat, players[seat].score - score, score, by))
        players[seat] = with_score(players[seat], score)
    return tuple(bumps)


def after_farkle(rules: Rules, players: tuple[Player, ...], seat: int) -> Scored:
    if not rules.farkle_penalty:
        return players, ()
    after, player = list(players), players[seat]
    after[seat] = changed(player, farkles=next_streak(rules, player.farkles))
    if not penalty_due(rules, player.farkles):
        return tuple(after), ()
    score = rules.after_penalty(player.score, player.latest_bank)
    after[seat] = with_score(after[seat], score)
    return tuple(after), (Penalised(seat, player.score - score, score),)
