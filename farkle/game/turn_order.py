"""What follows a turn: the next player, a last round, a play-off or the end of the game.

The simulator can't compile these frozen players, so ai/selfplay/kernel_turns.py has its own walks
to the next seat and the leaders.
"""

from typing import Literal

from farkle.game.actions import Event, FinalRound, Offered, PlayOff, Won
from farkle.game.state import Offer, Player, State, changed
from farkle.rulebook.arithmetic import closes, may_take, replies

Outcome = tuple[State, tuple[Event, ...]]


def with_player(state: State, seat: int, player: Player) -> State:
    return changed(state, players=(*state.players[:seat], player, *state.players[seat + 1 :]))


def contenders(state: State) -> list[int]:
    """The seats that can still win, in playing order."""
    return [seat for seat in _this_round(state) if not state.players[seat].removed]


def has_a_rival(state: State) -> bool:
    """Is there still someone to beat? Those who have left don't count."""
    return len(contenders(state)) > 1


def _this_round(state: State) -> tuple[int, ...]:
    """The order of this round. Last turns follow the present seating, so that none is missed."""
    last_turns = state.closer is not None and state.rules.ending == "last-turn"
    return state.play_off or (() if last_turns else state.round_order) or state.playing_order


def reseated(state: State, order: tuple[int, ...]) -> State:
    """The new order holds at once for those who have yet to play in this round, so that nobody
    gains or loses a turn. A turn that has begun is played out."""
    was = _this_round(state)
    settled = was[: was.index(state.seat) + state.turn_begun]
    waiting = tuple(seat for seat in order if seat not in settled)
    this_round = settled + waiting
    after = changed(state, order=order, round_order=() if this_round == order else this_round)
    if state.turn_begun:
        return after
    after = changed(after, seat=next(seat for seat in waiting if not state.players[seat].removed))
    if state.offer and after.seat != state.seat:
        seats = contenders(state)
        banker = seats[seats.index(state.seat) - 1]
        if not _is_offered(after, state.offer, banker):
            return changed(after, offer=None)
    return after


def _is_offered(state: State, offer: Offer, banker: int) -> bool:
    """Nobody may piggyback on their own bank."""
    return state.seat != banker and may_take(state.rules, state.player, offer.stake)


def end_turn(
    state: State,
    events: tuple[Event, ...],
    offer: Offer | None = None,
    players: tuple[Player, ...] = (),
) -> Outcome:
    """The mover's turn is finished. `players` is given if the state has yet to show their score."""
    rules, seat, players = state.rules, state.seat, players or state.players
    score = players[seat].score
    if closing := closes(rules, state.closer_number, score) and not players[seat].removed:
        state = changed(state, closer=seat)
    if ends_play(state):
        return decide(changed(state, players=players), events)
    if closing:
        events += (FinalRound(seat, score),)
    following, new_round = next_to_play(state)
    after = _start_turn(state, following, state.round + new_round, players)
    if offer and _is_offered(after, offer, seat):
        offered = Offered(following, offer.stake, offer.dice_left)
        return changed(after, offer=offer), (*events, offered)
    return after, events


def decide(state: State, events: tuple[Event, ...]) -> Outcome:
    """Play has run its course: the highest score wins, or the tied play on."""
    seats, best = leaders(state)
    if len(seats) > 1 and state.rules.tie == "play-off":
        after = _start_turn(changed(state, play_off=seats), seats[0], state.round + 1)
        return after, (*events, PlayOff(seats, best))
    return finish(state, events, Won(tuple(sorted(seats)), best))


def leaders(state: State) -> tuple[tuple[int, ...], int]:
    """Who leads, in playing order, and with what score."""
    scores = {seat: state.players[seat].score for seat in contenders(state)}
    best = max(scores.values())
    return tuple(seat for seat, score in scores.items() if score == best), best


def score_to_beat(state: State) -> int:
    """That of the mover's best rival who can still win."""
    rivals = (seat for seat in contenders(state) if seat != state.seat)
    return max((state.players[seat].score for seat in rivals), default=0)


def behind(state: State) -> int:
    """How far the player to move trails the best rival who can still win."""
    return score_to_beat(state) - state.player.score


def win_at_once(state: State, events: tuple[Event, ...], how: Literal["hand", "exact"]) -> Outcome:
    return finish(state, events, Won((state.seat,), state.player.score, how))


def finish(state: State, events: tuple[Event, ...], won: Won) -> Outcome:
    final = changed(_start_turn(state, state.seat, state.round), winners=won.seats)
    return final, (*events, won)


def _start_turn(state: State, seat: int, round_: int, players: tuple[Player, ...] = ()) -> State:
    return changed(
        state,
        players=players or state.players,
        seat=seat,
        round=round_,
        round_order=state.round_order if round_ == state.round else (),
        dice_left=state.rules.dice,
        stake=0,
        showing=(),
        kept=(),
        which=(),
        aside=(),
        sets=(),
        offer=None,
        taken=None,
        last_throw=(),
        throws_used=0,
    )


def next_to_play(state: State) -> tuple[int, bool]:
    """The next seat to play, and whether it begins a round."""
    players, following = state.players, (state.seat + 1) % len(state.players)
    if not (state.play_off or state.order or players[following].removed):
        return following, following == 0  # a short cut round the rest, taken in nearly every turn
    order = _this_round(state)
    for seat in order[order.index(state.seat) + 1 :]:
        if not players[seat].removed:
            return seat, False
    return next(n for n in state.play_off or state.playing_order if not players[n].removed), True


def ends_play(state: State) -> bool:
    """Is this a last turn that nobody answers? Then its bank is offered to nobody."""
    return bool(state.play_off or state.last_turn) and not replies_to_come(state)


def replies_to_come(state: State) -> int:
    """How many play after the mover, if this is a last turn or if it reaches the target."""
    seats = [n for n in _this_round(state) if n == state.seat or not state.players[n].removed]
    closer = seats.index(state.closer) if state.closer in seats else -1
    place, play_off = seats.index(state.seat), bool(state.play_off)
    return int(replies(state.rules, place, len(seats), closer, play_off))
