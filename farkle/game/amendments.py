"""What a scorekeeper changes outside a turn: the players, their seats and scores, the target."""

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import (
    Add,
    Adjust,
    Adjusted,
    Amendment,
    End,
    Event,
    FinalRound,
    Joined,
    Remove,
    Removed,
    Rename,
    Renamed,
    Reseat,
    Reseated,
    Swap,
    Target,
    TargetChanged,
    Won,
)
from farkle.game.falls import with_score
from farkle.game.state import (
    HIGHEST_SCORE,
    State,
    can_land,
    changed,
    check_name_is_free,
    options,
    seated,
)
from farkle.game.turn_order import (
    Outcome,
    contenders,
    decide,
    end_turn,
    finish,
    leaders,
    reseated,
    with_player,
)
from farkle.rulebook.arithmetic import closes, leaves_room, may_take
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import with_target
from farkle.text import nobody_called, player_name, same_name


def amend(state: State, amendment: Amendment) -> Outcome:
    try:
        match amendment:
            case Add():
                return _add(state, amendment)
            case Rename(old, new):
                return _rename(state, seat_of(state, old), player_name(new))
            case Remove(name):
                return _remove(state, seat_of(state, name))
            case Reseat() | Swap():
                return _reseat(state, amendment)
            case Adjust(name, points):
                return _adjust(state, seat_of(state, name), points)
            case Target(points):
                return _retarget(state, points)
            case End():
                seats, best = leaders(state)
                won = Won(tuple(sorted(seats)), best, "ended")
                return finish(changed(state, stopped=True), (), won)
    except BadInput as error:
        raise IllegalAction(str(error)) from None


def seat_of(state: State, name: str) -> int:
    """Raises IllegalAction if nobody has that name."""
    names = [player.name for player in state.players]
    for seat, known in enumerate(names):
        if same_name(known, name):
            return seat
    raise nobody_called(name, names)


def _add(state: State, add: Add) -> Outcome:
    if state.last_round_begun:
        raise IllegalAction("The last round has begun: it is too late to join this game.")
    gone = [
        n for n, each in enumerate(state.players) if each.removed and same_name(each.name, add.name)
    ]
    if gone:
        seat = gone[0]
        after = with_player(state, seat, changed(state.players[seat], removed=False))
    else:
        seat = len(state.players)
        players = seated(state.rules, state.players, add.name)
        after = changed(
            state,
            players=players,
            order=state.order and (*state.order, seat),
            round_order=state.round_order and (*state.round_order, seat),
        )
    if add.after is not None:
        if (before := seat_of(after, add.after)) == seat:
            raise IllegalAction("Name a different player for them to follow.")
        after = changed(
            after,
            order=_placed(after.playing_order, seat, "after", before),
            round_order=after.round_order and _placed(after.round_order, seat, "after", before),
        )
    if add.score is not None:
        # Unlike `seems_opened`, a score below 0 does not count: saved games were scored so.
        player = changed(with_score(after.players[seat], add.score), opened=add.score > 0)
        after = with_player(after, seat, player)
    if closes(state.rules, -1, after.players[seat].score):
        raise IllegalAction(f"A new player must start below the target of {state.rules.target:,}.")
    return _settled(after, Joined(seat))


def _placed(order: tuple[int, ...], seat: int, side: str, other: int) -> tuple[int, ...]:
    rest = [each for each in order if each != seat]
    rest.insert(rest.index(other) + (side == "after"), seat)
    return tuple(rest)


def _reseat(state: State, change: Reseat | Swap) -> Outcome:
    if state.last_round_begun:
        raise IllegalAction("The last round has begun: change seats when the next game starts.")
    seat, other = seat_of(state, change.name), seat_of(state, change.other)
    if seat == other:
        raise IllegalAction("Name two different players.")
    for player in state.players[seat], state.players[other]:
        if player.removed:
            raise IllegalAction(f"{player.name} has left. Add them again first.")
    was = state.playing_order
    if isinstance(change, Swap):
        order = tuple({seat: other, other: seat}.get(each, each) for each in was)
    elif (order := _placed(was, seat, change.side, other)) == was:
        raise IllegalAction(f"{change.name} already plays just {change.side} {change.other}.")
    return reseated(state, order), (Reseated(),)


def _rename(state: State, seat: int, name: str) -> Outcome:
    player = state.players[seat]
    check_name_is_free(name, state.players[:seat] + state.players[seat + 1 :])
    return with_player(state, seat, changed(player, name=name)), (Renamed(seat, player.name),)


def _remove(state: State, seat: int) -> Outcome:
    player = state.players[seat]
    if player.removed:
        raise IllegalAction(f"{player.name} has already left.")
    if contenders(state) == [seat]:
        raise IllegalAction(f"{player.name} is the last one playing. You can end the game.")
    if seat == state.seat and state.turn_begun:
        raise IllegalAction(f"{player.name} is in the middle of a turn. Finish or skip it first.")
    after, events = _settled(with_player(state, seat, changed(player, removed=True)), Removed(seat))
    return end_turn(after, events) if after.player.removed and not after.over else (after, events)


def _adjust(state: State, seat: int, points: int) -> Outcome:
    player = state.players[seat]
    if not points:
        raise IllegalAction("Adjusting by 0 changes nothing.")
    score = player.score + points
    after = with_player(state, seat, with_score(player, score))
    return _settled(after, Adjusted(seat, points, score))


def _retarget(state: State, target: int) -> Outcome:
    """Saved games must replay, so further checks belong in `LocalRoom._check_rules`."""
    rules = playable(with_target(state.rules, target))
    after = changed(state, rules=rules, play_off=())
    if not state.over:
        return _settled(after, TargetChanged(target))
    if target <= (best := leaders(after)[1]):
        raise IllegalAction(f"The game is over. To keep playing, set a target above {best:,}.")
    after, events = _settled(changed(after, winners=(), stopped=False), TargetChanged(target))
    played = not state.stopped or after.player.removed
    return end_turn(after, events) if played else (after, events)


def _settled(state: State, event: Event) -> Outcome:
    """After a change to a score or the target, begin or call off the last round as needed."""
    _check_scores(state)
    rules, (seats, best) = state.rules, leaders(state)
    if state.play_off and len(contenders(state)) == 1:  # the other tied players have left
        return decide(changed(state, stopped=True), (event,))
    if rules.rounds or state.play_off:
        return state, (event,)
    if not closes(rules, -1, best):
        return changed(state, closer=None), (event,)
    if _still_closes(state, event):
        return state, (event,)
    after = changed(state, closer=seats[0])
    if rules.has_last_turns:
        return after, (event, FinalRound(seats[0], best))
    after, events = decide(after, (event,))
    return changed(after, stopped=after.over), events


def _still_closes(state: State, event: Event) -> bool:
    """A last round goes on if its closer is at the target, or had already been bumped from it."""
    if state.closer is None or state.closer not in contenders(state):
        return False
    score, target = state.players[state.closer].score, state.rules.target
    adjusted = event.points if isinstance(event, Adjusted) and event.seat == state.closer else 0
    return score >= target or (score - adjusted < target and not isinstance(event, TargetChanged))


def _check_scores(state: State) -> None:
    """Unlike `check_scores`, it lets a score go below the floor: saved games hold some."""
    rules = state.rules
    for player in state.players:
        if abs(player.score) > HIGHEST_SCORE:
            raise IllegalAction(f"A score must stay within {HIGHEST_SCORE:,} of 0.")
        if not (player.removed or can_land(rules, player.score)):
            raise IllegalAction(
                f"From {player.score:,}, {player.name} could never land on {rules.target:,}."
            )
    if state.offer:
        stuck = not may_take(rules, state.player, state.offer.stake)
    else:
        stuck = bool(state.stake) and not leaves_room(rules, state.player.score, state.stake)
    if stuck or (state.showing and not options(state)):
        raise IllegalAction(f"That would leave {state.player.name} no move. Finish the turn first.")
