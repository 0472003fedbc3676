"""Rules on plain whole numbers. The engine calls these very functions, and the simulator compiles
them, so they may use nothing but arithmetic, loops and each other.

Those that are written with & and | also take arrays, and vectorise.
"""

from typing import Any

AnyRules = Any  # a `Rules`, or the simulator's `KernelRules`, which uses the same names

INSTANT, LAST_TURN, FINISH_ROUND = range(3)
NO_BUMP, BUMP_SWAP, BUMP_LAST = -1, -2, -3  # any other bump is the score to fall to
LATEST_BANK = -1  # any other penalty is points
WHOLE_SCORE = 1 << 29  # more points than any score, with room to add two in 32 bits
LEFT_BITS = 3  # are enough to count the dice that are left


def fits(points: Any, room: Any, may_land: Any, wins: Any) -> Any:
    """Does an exact finish that leaves this much room allow a keep?"""
    return (points < room + may_land) | wins


def keep_order(points: Any, dice_left: Any) -> Any:
    """Of keeps that otherwise tie, the greatest is first: the most points, then the fewest dice."""
    return points << LEFT_BITS | dice_left


def forced_order(wins: Any, points: Any, dice_left: Any) -> Any:
    """`keep_all` forces the greatest: a win, then the most points, and then the most dice."""
    return (wins * WHOLE_SCORE + points) * 8 - dice_left


def way_out(pits: Any, score: int) -> int:
    """The bank that gets out of every pit that a score is in, or 0. Each pit is a pair."""
    most = 0
    for n in range(len(pits)):
        most = max(most, (pits[n][1] - score) * (pits[n][0] <= score))
    return most


def minimum_bank(rules: AnyRules, opened: bool, out_of_pit: int) -> int:
    least: int = max(rules.bank_minimum, 0 if opened else rules.opening, out_of_pit)
    return least


def pit_binds(rules: AnyRules, opened: bool, out_of_pit: int) -> bool:
    """Is it a pit that sets the least bank?"""
    return out_of_pit > minimum_bank(rules, opened, 0)


def no_throw_left(rules: AnyRules, used: int) -> bool:
    return bool(0 < rules.throws <= used)


def may_piggyback(rules: AnyRules, opened: bool) -> bool:
    return bool(opened) or not rules.opening


def leaves_room(rules: AnyRules, score: Any, stake: Any) -> Any:
    """Under an exact finish, a stake that is played on must leave room for a keep."""
    return (rules.exact_finish == 0) | (score + stake < rules.target)


def may_take(rules: AnyRules, player: Any, stake: int) -> bool:
    """Is this player offered a piggyback on such a stake?"""
    offered: bool = may_piggyback(rules, player.opened) and leaves_room(rules, player.score, stake)
    return offered


def bumped(bump: int, score: int, began: int, latest: int) -> int:
    """A bump never raises a score."""
    if bump == BUMP_SWAP:
        return began
    if bump == BUMP_LAST:
        return score - latest
    if bump == NO_BUMP:
        return score
    return bump if score > bump else min(score, 0)


def level_is_enough(bump: int, level: int, began: int, latest: int) -> bool:
    """Does a banker who draws level with a rival go ahead, because the rival then falls?"""
    return bumped(bump, level, began, latest) < level


def to_catch(behind: Any, least: Any, step: int) -> tuple[Any, Any]:
    """The points that overtake a rival, or draw level if a bank of `least` or more can; and
    whether they only draw level."""
    ties = (behind >= least) & (behind // step * step == behind)
    return behind + 1 - ties, ties


def list_bumps(bump: int, players: Any, banker: int, began: int, spared: int, falls: Any) -> int:
    """Who falls, now that the banker has risen from `began`. `spared` has a bit for each seat.

    It writes threes into `falls`, and says where they end: a seat, its new score, and who bumped
    it. The banker's is the first. Nobody falls twice, so the order of the seats changes nothing.
    """
    falls[0], falls[1] = banker, players[banker].score
    spared, end, done = spared | 1 << banker, 3, 0
    while done < (end if bump == BUMP_LAST else 3):
        by, level, done = falls[done], falls[done + 1], done + 3
        for seat in range(len(players)):
            if players[seat].score == level and not spared >> seat & 1:
                score = bumped(bump, level, began, players[seat].latest_bank)
                if score < level:
                    falls[end], falls[end + 1], falls[end + 2] = seat, score, by
                    spared, end = spared | 1 << seat, end + 3
    return end


def penalty_due(rules: AnyRules, farkles: Any) -> Any:
    """After so many farkles in a row, does one more bring the penalty?"""
    return (rules.farkle_penalty != 0) & (farkles >= rules.free_farkles)


def next_streak(rules: AnyRules, farkles: Any) -> Any:
    """After one more farkle. Only a streak that leads to a penalty is counted."""
    return (farkles + 1) * ((rules.farkle_penalty != 0) ^ penalty_due(rules, farkles))


def lowered(score: int, to: int, floor: int) -> int:
    """A penalty stops at the floor, and never raises a score."""
    return min(score, max(to, floor))


def undone(score: Any, latest: Any) -> Any:
    """A score without its latest bank."""
    return score - latest


def penalised(penalty: int, floor: int, score: int, latest: int) -> int:
    last: int = undone(score, latest)
    return last if penalty == LATEST_BANK else lowered(score, score - penalty, floor)


def closes(rules: AnyRules, closer: Any, score: Any) -> Any:
    """Is a turn that ends on this score the first to reach the target? Till then `closer` is -1."""
    return (score >= rules.target) & (closer < 0) & (rules.rounds == 0)


def is_last_turn(rules: AnyRules, closer: Any, round_: Any) -> Any:
    """Is it certain that the mover gets no other turn, a play-off aside?"""
    return (closer >= 0) | (rules.rounds > 0) & (round_ >= rules.rounds)


def replies(rules: AnyRules, place: Any, players: int, closer: Any, play_off: bool) -> Any:
    """How many play after the mover, if this is a last turn or if it reaches the target.

    `place` and `closer` count from 0 among those still playing. Play ends when a last turn has no
    reply. `place` and `closer` may be arrays.
    """
    to_round_end = players - 1 - place
    if play_off or rules.rounds:
        return to_round_end
    # Landing on an exact target wins at once.
    answered = (rules.ending_number != INSTANT) & ((closer >= 0) | (rules.exact_finish == 0))
    if rules.ending_number == LAST_TURN:
        between = (closer - place) * (closer >= 0) - 1
        return answered * (between + players * (between < 0))
    return answered * to_round_end
