"""What a turn is aiming at, once the end of the game is in sight."""

from enum import IntEnum

from farkle.game.state import State
from farkle.game.turn_order import contenders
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
    to_target: int, behind: int, minimum: int, step: int, chasing: bool, unanswered: bool,
    bumps: bool,
) -> tuple[Goal, int]:  # fmt: skip
    """The goal and its stake. Plain arithmetic, because the simulator compiles this very function.

    `to_target` is 0 without a target. `chasing` means a last turn, `behind` the best rival.
    If drawing level `bumps` that rival, it is enough.
    """
    if not chasing:
        if not to_target:
            return Goal.NONE, 0
        return Goal.WIN if unanswered else Goal.TARGET, max(to_target, minimum)
    to_lead = max(behind if bumps else behind + 1, minimum)
    if not unanswered:
        return Goal.LEAD if behind >= 0 else Goal.NONE, to_lead
    if behind >= minimum and behind % step == 0 and not bumps:
        return Goal.TIE, behind
    return Goal.LAST, to_lead


def goal_for(state: State, reads_the_table: bool = True) -> tuple[Goal, int]:
    """What the player to move is aiming at, with or without an eye on the others."""
    rules, seats, score = state.rules, contenders(state), state.player.score
    following = seats[(seats.index(state.seat) + 1) % len(seats)]
    if rules.rounds or rules.ending == "finish-round" or state.play_off:
        unanswered = following == seats[0]
    else:
        closer = state.seat if state.closer is None else state.closer
        unanswered = rules.ending == "instant" or rules.exact_finish or following == closer
    chasing = reads_the_table and (state.last_turn or bool(state.play_off)) and len(seats) > 1
    gap = behind(state) if chasing else 0
    to_target = 0 if rules.rounds else rules.target - score
    bumps = rules.bumps and score + gap > 0
    return aim(to_target, gap, state.minimum, point_step(rules), chasing, unanswered, bumps)


def behind(state: State) -> int:
    """How far the player to move trails the best rival who can still win."""
    rivals = [state.players[seat].score for seat in contenders(state) if seat != state.seat]
    return max(rivals, default=0) - state.player.score
