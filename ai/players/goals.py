"""What a turn is aiming at, and what else a bot makes of the scores.

The simulator compiles the functions that take no `State`, so they are plain arithmetic.
"""

from enum import IntEnum
from typing import Any

from farkle.game.state import State
from farkle.game.turn_order import behind, contenders, has_a_rival, replies_to_come
from farkle.rulebook.arithmetic import (
    WHOLE_SCORE,
    AnyRules,
    level_is_enough,
    penalised,
    penalty_due,
    to_catch,
)
from farkle.rulebook.odds import point_step


class Goal(IntEnum):
    """What banking a certain stake would do this turn."""

    NONE = 0  # nothing special
    TARGET = 1  # reach the target
    WIN = 2  # reach the target, with no reply possible
    LEAD = 3  # in a last turn, take the lead with rivals still to play
    LAST = 4  # in the game's very last turn, win
    TIE = 5  # in the game's very last turn, share the win; any more wins alone


def aim(
    rules: AnyRules, score: int, behind: int, minimum: int, step: int, chasing: bool,
    unanswered: bool, latest: int,
) -> tuple[Goal, int]:  # fmt: skip
    """The goal and its stake. `chasing` means a last turn, so far `behind` the best rival.

    `latest` is that rival's latest bank, or the least of several who share the lead.
    """
    if not chasing:
        if rules.rounds or score == rules.target:
            return Goal.NONE, 0
        return Goal.WIN if unanswered else Goal.TARGET, max(rules.target - score, minimum)
    needed, level = to_catch(behind, minimum, step)
    only_ties = level and not level_is_enough(rules.bump_number, score + behind, score, latest)
    if not unanswered:
        return Goal.LEAD if behind >= 0 else Goal.NONE, max(needed + only_ties, minimum)
    return Goal.TIE if only_ties else Goal.LAST, max(needed, minimum)


def goal_for(state: State, reads_the_table: bool = True) -> tuple[Goal, int]:
    """What the player to move is aiming at, with or without an eye on the others."""
    rules, last = state.rules, state.last_turn or bool(state.play_off)
    chasing = reads_the_table and last and has_a_rival(state)
    gap, unanswered = behind(state) if chasing else 0, not replies_to_come(state)
    score, latest = state.player.score, _leaders_latest_bank(state) if chasing else 0
    return aim(rules, score, gap, state.minimum, point_step(rules), chasing, unanswered, latest)


def _leaders_latest_bank(state: State) -> int:
    rivals = (state.players[seat] for seat in contenders(state) if seat != state.seat)
    return min(rivals, key=lambda rival: (-rival.score, rival.latest_bank)).latest_bank


def counted_lead(behind: int, most_behind: int) -> int:
    """A rival's lead, as far as a bot counts it."""
    return min(max(behind, 0), most_behind)


def score_at_risk(rules: AnyRules, player: Any) -> int:
    """The player's score if one farkle would cost all of it, and otherwise 0."""
    if rules.penalty_number != WHOLE_SCORE or not penalty_due(rules, player.farkles):
        return 0
    return int(player.score - penalised(WHOLE_SCORE, rules.lowest_score, player.score, 0))
