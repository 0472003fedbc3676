"""Why the engine says no, in a player's words."""

from functools import lru_cache

from farkle.errors import IllegalAction
from farkle.game.actions import Action, Cause, Roll, Total
from farkle.game.lettering import no_letters
from farkle.game.state import State, options
from farkle.rulebook.arithmetic import fits
from farkle.rulebook.banking import bankable, is_enough, least_bank, why_no_bank
from farkle.rulebook.dice import JOKER, LETTERS, SIDES, spell_dice
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import KEEP_ALL, MOST_POINTS, Dice, Rules
from farkle.rulebook.scoring import (
    Score,
    Sets,
    is_toxic,
    keeps,
    left_after,
    may_land,
    possible_sets,
    sets_after,
    unforced,
    why_no_landing,
    without,
    worth,
)
from farkle.rulebook.shapes import FACES
from farkle.rulebook.totals import can_gain
from farkle.text import dice_count, listed, plural

_FACES = frozenset(FACES)
NO_DICE = "No dice are showing yet."

GAME_OVER = "The game is over."
LAST_THROW = "That was your last throw, so you must bank."


def why_lost(state: State) -> Cause:
    """For a throw that is showing, and leaves no move."""
    rules, dice = state.own_rules, state.showing
    if is_toxic(rules, dice):
        return "toxic"
    if not keeps(rules, dice, state.sets):
        return "nothing"
    if keeps(rules, dice, state.sets, state.points_to_go):
        return "last-throw"
    # A keep that pays just what is needed, and is still not legal, has a `why_no_landing`.
    every = keeps(unforced(rules, exact=True), dice, state.sets).values()
    return "confirm" if any(paid.points == state.points_to_go for paid in every) else "overshoot"


def deciding(state: State) -> State:
    """The same state, or IllegalAction if no choice is due."""
    if state.phase != "choice":
        raise IllegalAction(GAME_OVER if state.over else NO_DICE)
    return state


def bad_roll(state: State, roll: Roll) -> str | None:
    """Why these dice can't have come up now, if they can't."""
    dice = roll.dice
    if state.showing:
        return "First keep or bank some of the dice that are showing."
    if len(dice) != state.dice_left and not state.fewest_dice <= len(dice) < state.dice_left:
        due = dice_count(state.dice_left)
        advice = ' To piggyback, type "take" first.' if state.offer else ""
        return f"This throw needs {due}, not {len(dice)}.{advice}"
    if state.player.loadout or roll.which:
        return _bad_lettered_roll(state, roll)
    if not _FACES.issuperset(dice):
        return "Ordinary dice have no jokers." if dice[-1] is JOKER else "Dice show 1 to 6."
    return None


def _bad_lettered_roll(state: State, roll: Roll) -> str | None:
    player, due = state.player, state.in_play[: len(roll.dice)]
    if not player.loadout:
        return no_letters(state)
    if not roll.which:
        return f"{player.name} has special dice, so a throw must say which die shows each face."
    if tuple(sorted(roll.which)) != due:
        letters = listed([LETTERS[die] for die in due])
        return f"This throw needs {player.name}'s {letters}: give what each shows, in that order."
    for face, die in zip(roll.dice, roll.which, strict=True):
        if face not in SIDES or not player.loadout[die].weights[face - 1]:
            name = player.loadout[die].name
            return f"Die {LETTERS[die]} ({name}) never shows {spell_dice((face,))}."
    return None


def bad_keep(state: State, dice: Dice) -> str:
    """Why these dice can't be set aside. Call it only for a keep that is known to be illegal."""
    if state.offer:
        return f"First take the {state.offer.stake:,} on offer, or start fresh."
    if not state.showing:
        return NO_DICE
    if not dice:
        return "Set aside at least one scoring die."
    if missing := without(dice, state.showing):
        face, count = spell_dice(missing[:1]), state.showing.count(missing[0])
        have = [f"There is no {face}", f"There is only one {face}"]
        there = have[count] if count < 2 else f"There are only {count} {face}s"
        return f"{there} in this throw ({spell_dice(state.showing)})."
    if (paid := worth(state.own_rules, dice, state.sets)) is None:
        return _dead_dice(state.own_rules, state.showing, state.sets, dice)
    room = state.points_to_go
    if room is not None and not fits(paid.points, room, may_land(state.rules, paid), paid.wins):
        barred = why_no_landing(state.rules, paid) if paid.points == room else None
        return barred or _past_the_target(state, paid.points - room)
    legal = keeps(state.own_rules, state.showing, state.sets, state.points_to_go)
    if dice in legal:  # so it is a last throw, and these can't be banked
        return bad_bank(state, dice, legal[dice])
    return f"{KEEP_ALL}: {spell_dice(next(iter(legal)))}."


@lru_cache(maxsize=1 << 12)  # a phone is sent the reason for every pick: 1.2 ms a throw uncached
def _dead_dice(rules: Rules, showing: Dice, sets: Sets, dice: Dice) -> str:
    rules = unforced(rules, exact=True)
    dead = without(dice, max(keeps(rules, dice, sets), key=len, default=()))
    if set(dead) == {JOKER}:
        return "A joker scores only in a hand of three or more dice."
    faces = spell_dice(dead).split()
    named = " and the ".join(faces) if len(dead) < 3 else listed(faces)
    verb = "doesn't" if len(dead) == 1 else "don't"
    useful = {face for keep in keeps(rules, showing, sets) for face in keep}
    alone = " without the rest of the hand" if useful.issuperset(dead) else ""
    if alone and dice == showing:
        alone = " along with the others"
    return f"The {named} {verb} score{alone}."


def _past_the_target(state: State, excess: int) -> str:
    return f"That goes {excess:,} past the target: you must land on {state.rules.target:,} exactly."


def bad_bank(state: State, dice: Dice, paid: Score) -> str:
    """Why these dice can't be banked. Call it only if `is_bankable` says so."""
    if barred := why_no_bank(state.own_rules, state.showing, dice, paid):
        return f"{barred} {_instead(state)}"
    return _too_few(state, state.stake + paid.points)


def _instead(state: State) -> str:
    """What a player may do, whose bank is barred."""
    banks = bankable(state.own_rules, state.showing, options(state), state.minimum - state.stake)
    way = "You have no throws left:" if state.must_bank else "Throw again, or"
    for dice, paid in banks.items():
        return f"{way} bank {spell_dice(dice)} for {state.stake + paid.points:,}."
    return "Keep your dice and throw again."


NO_PIGGYBACK = "There is no piggybacking under these rules."


def no_offer(state: State) -> str:
    if not state.rules.piggyback:
        return NO_PIGGYBACK
    return "There is no bank to piggyback on just now."


def _too_few(state: State, points: int) -> str:
    least = state.minimum
    short = f"this is {points:,}, which is {least - points:,} short"
    return f"You need {least:,} {purpose_of_minimum(state)}; {short}."


def purpose_of_minimum(state: State) -> str:
    if state.in_pit:
        return "to get out of the pit"
    return (
        "to bank" if state.minimum == least_bank(state.rules, opened=True) else "to start scoring"
    )


def bad_total(state: State, points: int) -> str | None:
    """Why a turn can't end with this total from here, if it can't."""
    gain = points - state.stake
    if points <= 0:
        return "A banked turn is worth more than 0. For a lost turn, type 0."
    if points > MOST_POINTS:
        return f"A turn can be worth {MOST_POINTS:,} at most."
    if points % (step := point_step(state.rules)):
        return f"No turn makes {points:,}: every score under these rules is a multiple of {step}."
    if state.points_to_go is not None and not fits(gain, state.points_to_go, True, False):
        return f"{_past_the_target(state, gain - state.points_to_go)} For a lost turn, type 0."
    if not is_enough(Score(points, (), wins=gain == state.points_to_go), state.minimum):
        return f"{_too_few(state, points)} For a turn that fell short, type 0."
    if not (gain or state.showing or state.taken):
        # With real dice, a player who has kept may still decide not to throw.
        return _why_not_last_keep(state)
    if _can_end_on(state, gain):
        return None
    if state.showing:
        return f"The dice entered for this turn can't lead to a total of {points:,}."
    if state.taken:
        return f"After taking {state.stake:,} and throwing again, this turn can't total {points:,}."
    if state.stake:
        return f"With {state.stake:,} already kept, this turn can't total {points:,}."
    if limit := state.rules.throws:
        return f"No turn of at most {plural(limit, 'throw')} can bank exactly {points:,}."
    return f"No turn makes exactly {points:,} under these rules."


def hidden_win(state: State, action: Action) -> Dice:
    """The winning hand that is showing, if this is a total that nothing else leads to.

    `bad_total` lets such a total pass, since saved games hold some.
    """
    if not (isinstance(action, Total) and state.showing):
        return ()
    gain, legal = action.points - state.stake, options(state)
    if not any(paid.wins for paid in legal.values()) or bad_total(state, action.points):
        return ()
    ways = [dice for dice, paid in legal.items() if _leads_to(state, dice, paid, gain)]
    hides = gain != state.points_to_go and all(legal[dice].wins for dice in ways)
    return ways[0] if hides else ()


def _can_end_on(state: State, gain: int) -> bool:
    rules, count, wins = state.own_rules, state.dice_left, gain == state.points_to_go
    if state.showing:
        return any(_leads_to(state, dice, paid, gain) for dice, paid in options(state).items())
    if state.uncounted:  # neither the dice nor their sets are known
        starts = [(n, each) for n in range(1, count + 1) for each in possible_sets(rules, n)]
        return any(can_gain(rules, n, gain, each, to_win=wins) for n, each in starts)
    return can_gain(rules, count, gain, state.sets, to_win=wins, used=state.throws_used)


def _why_not_last_keep(state: State) -> str | None:
    """The sets to which that keep may have added are no longer known, so any that fits will do."""
    rules, throw = state.own_rules, state.last_throw
    kept = state.kept[-1] if state.kept else throw
    readings = (worth(rules, kept, sets) for sets in possible_sets(rules, len(throw)))
    paid = next(filter(None, readings), None)
    return why_no_bank(rules, throw, kept, paid) if paid else None


def _leads_to(state: State, dice: Dice, paid: Score, gain: int) -> bool:
    rules = state.own_rules
    wins, used = gain == state.points_to_go, state.throws_used + 1
    if paid.points == gain:
        return wins or not why_no_bank(rules, state.showing, dice, paid)
    grown = sets_after(rules, state.sets, paid)
    left, sets = left_after(state.dice_left - len(dice), rules.dice, grown)
    return can_gain(rules, left, gain - paid.points, sets, to_win=wins, used=used)
