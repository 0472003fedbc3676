"""What happened, in sentences. Every screen tells the same story."""

from collections.abc import Iterable

from farkle.game import actions
from farkle.game.actions import (
    Add,
    Amendment,
    Cause,
    Delete,
    Edit,
    Event,
    Insert,
    Keep,
    Total,
    Undo,
)
from farkle.game.history import Step
from farkle.game.notation import spell, spell_lettered
from farkle.game.position import TurnAlone
from farkle.game.refusals import purpose_of_minimum
from farkle.game.state import Player, State, penalty, penalty_points, win_or_finish
from farkle.game.table import Corrected, Table, amendment_name
from farkle.game.turn_order import behind, leaders, score_to_beat
from farkle.rooms.room import Chat, NewGame, News, Notice
from farkle.rulebook.banking import out_of_pit
from farkle.rulebook.dice import LETTERS, Loadout, short_name, spell_dice
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Score, is_single
from farkle.text import dice_count, listed, plural, printable
from farkle.words import table_talk
from farkle.words.badges import badges_in
from farkle.words.falling import farkles_cost, what_it_takes
from farkle.words.line import Line, Role, line
from farkle.words.viewer import LEFT


def named_hands(score: Score) -> str:
    """` (three 2s and a 5)`, or nothing where the dice are all plain singles."""
    if all(map(is_single, score.parts)):
        return ""
    return f" ({listed([hand.name for hand in score.parts])})"


def name_and_score(player: Player) -> str:
    return f"{player.name} {player.score:,}{f' ({LEFT})' if player.removed else ''}"


def standings(state: State) -> str:
    return ", ".join(name_and_score(state.players[seat]) for seat in state.playing_order)


def tell_scores(state: State) -> str:
    return f"Scores: {standings(state)}."


def round_name(state: State) -> str:
    """Such as `round 3`, `round 3 of 10` or `play-off`."""
    of = f" of {state.rules.rounds}" if state.rules.rounds else ""
    return "play-off" if state.play_off else f"round {state.round}{of}"


def result(state: State) -> str:
    names = [state.players[seat].name for seat in state.winners]
    score = state.players[state.winners[0]].score
    if state.alone:
        rounds = plural(state.round, "round")
        return f"{names[0]} scored {score:,}{'' if state.rules.rounds else f' in {rounds}'}."
    return f"{listed(names)} {'share the win' if len(names) > 1 else 'wins'} with {score:,}!"


def wins_the_game(state: State) -> str:
    """A position that was given with no scores may be at any table."""
    verb = "win" if isinstance(state, TurnAlone) else win_or_finish(state.players)
    return {"win": "wins the game", "finish": "finishes the game"}[verb]


def whom_it_bumps(step: Step) -> str:
    """Such as `bumps Bob back to 600`. It is empty if nobody falls."""
    players = step.after.players
    falls = [f"{players[bump.seat].name} back to {bump.score:,}" for bump in step.bumps]
    return f"bumps {listed(falls)}" if falls else ""


def tell(
    news: News, table: Table | None, mine: frozenset[int], *, brief: bool = False
) -> list[Line]:
    """The lines that a room's news adds to the log of whoever plays the seats `mine`. A `brief`
    log is not told the throws, the keeps or the scores, since its screen shows them."""
    match news:
        case Step():
            lines = tell_move(news, mine, brief=brief)
            return lines + table_talk.remarks(news, table) if table else lines
        case Corrected() if table:
            scores = "" if brief else f" {tell_scores(table.state)}"
            return [line(_correction(news) + scores, "warning"), *tell_ending(table.state)]
        case NewGame(new):
            return tell_start(new)
        case Notice(text, warning):
            return [line(printable(text), "warning" if warning else "faint")]
        case Chat(name, text):
            return [table_talk.chat(name, text)]
    return []


def tell_move(step: Step, mine: frozenset[int], *, brief: bool = False) -> list[Line]:
    """A line for each of the step's events, in their order, and then any news of the last round."""
    before, after = step.before, step.after
    untold = (actions.Rolled, actions.Kept) if brief else ()
    lines = [tell_event(each, step, mine) for each in step.events if not isinstance(each, untold)]
    if after.rules.rounds and after.last_turn and not before.last_turn:
        lines += tell_ending(after)
    if before.last_turn and not after.last_turn:
        lines.append(line("The last round is off: play goes on.", "banner"))
    return lines


def tell_event(event: Event, step: Step, mine: frozenset[int]) -> Line:
    role: Role = "" if step.before.seat in mine else "other"
    return _tell_throwing(event, step, role) or _tell_game(event, step) or _tell_change(event, step)


def why_farkled(rules: Rules, cause: Cause) -> str:
    return {
        "nothing": "Nothing scores.",
        "toxic": f"{spell_dice(rules.toxic)} is toxic.",
        "overshoot": "Any dice that score would go past the target.",
        "confirm": "A hand that needs another throw can't land on the target.",
        "last-throw": "That was the last throw, and nothing could be banked.",
    }[cause]


def _tell_throwing(event: Event, step: Step, role: Role) -> Line | None:
    """What happens within one player's turn."""
    name = step.before.player.name
    match event:
        case actions.Rolled(_, dice, which):
            return line(f"{name} throws {spell_lettered(dice, which)}.", role)
        case actions.Kept(_, dice, score, stake, which):
            kept = f"{name} keeps {spell_lettered(dice, which)}{named_hands(score)}"
            throws_on = isinstance(step.action, Keep) and not score.wins
            then = f": {stake:,} at stake" if throws_on else ""
            return line(f"{kept} for {score.points:,}{then}.", role)
        case actions.HotDice():
            return line(f"Hot dice! {name} throws all {step.after.dice_left} again.", "hot")
        case actions.Farkled(_, lost, cause):
            why = "" if cause == "nothing" else f" {why_farkled(step.before.rules, cause)}"
            loss = f"loses {lost:,}" if lost else "scores nothing"
            return line(f"Farkle!{why} {name} {loss}.", "bad")
        case actions.Penalised(_, points, total):
            return line(_tell_penalty(step.before.rules, name, points, total), "bad")
        case actions.Banked(_, points, total):
            pit = "" if step.after.over else in_a_pit(step.after.rules, total)
            return line(f"{name} banks {points:,} and has {total:,}{pit}.", "good")
        case actions.Took(_, stake, count):
            return line(f"{name} takes the {stake:,}, to throw {dice_offered(count)}.", "hot")
        case actions.Declined():
            return line(f"{name} starts fresh.", role)
        case actions.Skipped():
            return line(f"{name}'s turn is skipped.", "faint")
    return None


def _tell_penalty(rules: Rules, name: str, points: int, total: int) -> str:
    undoes = rules.farkle_penalty == "last"
    if undoes and not points:
        return f"{name} has no bank to lose."
    lost = what_it_takes(rules, points, "the") if undoes else f"{points:,}"
    return f"{farkles_cost(rules)} {name} {lost}, leaving {total:,}{in_a_pit(rules, total)}."


def in_a_pit(rules: Rules, score: int) -> str:
    """What follows a score in a sentence, if it is in a pit."""
    way_out = out_of_pit(rules, score)
    return f", in a pit that ends at {score + way_out:,}" if way_out else ""


def dice_offered(count: int) -> str:
    return dice_count(count) if count else "the dice that were left"


def tell_offer(state: State) -> str:
    assert state.offer
    stake, dice = state.offer.stake, dice_offered(state.offer.dice_left)
    return f"{state.player.name} may take the {stake:,} and throw {dice}, or start fresh."


def _tell_game(event: Event, step: Step) -> Line | None:
    """What follows from a turn, for everyone."""
    players = step.after.players
    match event:
        case actions.Bumped(seat, points, total, by):
            name, was = players[seat].name, total + points
            landed = f"{players[by].name} lands on {name}'s {was:,}"
            pit = in_a_pit(step.after.rules, total)
            return line(f"Bump! {landed}, so {name} falls to {total:,}{pit}.", "bad")
        case actions.Offered():
            return line(tell_offer(step.after), "points")
        case actions.FinalRound():
            return _last_round(step.after)
        case actions.PlayOff(seats, total):
            tied = listed([players[seat].name for seat in seats])
            return line(f"A play-off! {tied} are tied at {total:,}: one more turn each.", "banner")
        case actions.Won(how=how):
            cause = {"hand": "A winning hand! ", "exact": "Right on the target! "}.get(how, "")
            return line(cause + result(step.after), "banner")
    return None


def _tell_change(event: Event, step: Step) -> Line:
    """What a scorekeeper has changed."""
    players = step.after.players
    match event:
        case actions.Joined(seat):
            add = step.action
            score = f" with {players[seat].score:,}" if players[seat].score else ""
            place = f", after {add.after}" if isinstance(add, Add) and add.after else ""
            words = f"{players[seat].name} joins the game{score}{place}."
        case actions.Renamed(seat, old):
            words = tell_rename(old, players[seat].name)
        case actions.Removed(seat):
            words = f"{players[seat].name} leaves the game with {players[seat].score:,}."
        case actions.Adjusted(seat, points, total):
            words = f"{players[seat].name}'s score is changed by {points:+,}, to {total:,}."
        case actions.Reseated():
            names = listed(step.after.names_in_order)
            words = f"The order is now {names}. It is {step.after.player.name}'s turn."
        case _:
            words = f"The target is now {step.after.rules.target:,}."
    return line(words, "banner")


def _correction(change: Corrected) -> str:
    entry = change.entry
    if isinstance(entry, (Edit, Insert)):
        total = f"{entry.total.points:,}" if isinstance(entry.total, Total) else "a farkle"
        moved = ", and later turns move one place on" if isinstance(entry, Insert) else ""
        turn = next(step.before for step in change.added if step.ends_turn)
        whose = f"{turn.player.name}, round {turn.round}"
        what = f"Turn {entry.turn} is now {total} ({whose}){moved}."
    elif isinstance(entry, Delete):
        what = f"Turn {entry.turn} is gone, and later turns move back one place."
    else:
        undo = isinstance(entry, Undo)
        # Only the undoing of an edit brings a move back, and only its redoing takes one away.
        steps, others = (change.removed, change.added) if undo else (change.added, change.removed)
        moved = _describe(steps[0]) if len(steps) == 1 and not others else "the edit"
        what = f"{'Undone' if undo else 'Redone'}: {moved}."
    return what


def _describe(step: Step) -> str:
    action, name = step.action, step.before.player.name
    if isinstance(action, Amendment):
        return amendment_name(action)
    return f"{name}'s {f'{action.points:,}' if isinstance(action, Total) else spell(action)}"


def tell_ending(state: State) -> list[Line]:
    """The result, or the last round's call, for a state that was jumped to."""
    if state.over:
        return [line(result(state), "banner")]
    return [_last_round(state)] if state.last_turn or state.play_off else []


def _last_round(state: State) -> Line:
    call = "A play-off!" if state.play_off else "Last round!"
    if state.last_round_begun:
        seats, best = leaders(state)
        whose = "" if seats[1:] else f"{state.players[seats[0]].name}'s "
        call += f" The score to beat is {whose}{best:,}."
    return line(call, "banner")


def tell_start(table: Table) -> list[Line]:
    state = table.state
    lines = [line(f"Farkle, {title(state.rules)}: {listed(state.names_in_order)}.", "banner")]
    lines += [line(words, "faint") for words in tell_brought(state)]
    if table.moves:
        lines += [
            line(f"{round_name(state).capitalize()}. {tell_scores(state)}"),
            *tell_ending(state),
        ]
    if table.moves and not state.over and (state.phase == "choice" or state.stake):
        lines.append(line(tell_dice(state)))
    return lines if table.moves else lines + table_talk.greetings(table)


def retell(
    table: Table, mine: frozenset[int], *, last: int | None = None, brief: bool = False
) -> tuple[list[Line], list[Line]]:
    """For someone who comes to a game part-way: its `last` moves, and then how it stands."""
    moves = table.moves[-last:] if last else table.moves
    story = [each for move in moves for each in tell_move(move, mine, brief=brief)]
    return story, tell_start(table)


def tell_rename(old: str, new: str) -> str:
    return f"{old} is now called {new}."


def tell_brought(state: State) -> list[str]:
    """A sentence for each player's own dice, and then for each badge."""
    return [*(tell_loadout(each) for each in state.players if each.loadout), *badges_in(state)]


def tell_loadout(player: Player) -> str:
    named = lettered_names(player.loadout, range(len(player.loadout)))
    return f"{player.name}'s dice: {named or 'all ordinary'}."


def lettered_names(loadout: Loadout, which: Iterable[int]) -> str:
    """Such as `Odd (A C), Lucky (B)`."""
    letters: dict[str, list[str]] = {}
    for die in which:
        letters.setdefault(short_name(loadout[die].name), []).append(LETTERS[die])
    return ", ".join(f"{name} ({' '.join(its)})" for name, its in letters.items())


def tell_dice(state: State) -> str:
    if state.offer:
        return tell_offer(state)
    name = state.player.name
    throw = f"{name} has {spell_lettered(state.showing, state.which)} showing"
    if not state.showing:
        throw = f"{name} is about to throw {dice_offered(state.counted_dice)}"
    aside = f" Set aside: {', '.join(map(spell_dice, state.kept))}." if state.kept else ""
    return f"{throw}, with {state.stake:,} at stake.{aside}"


def needs(state: State) -> str | None:
    """What the player to move must bear in mind."""
    notes = [throws_left(state), _last_turn(state), _penalty(state), _minimum(state)]
    if state.points_to_go is not None:
        notes.append(f"exactly {state.points_to_go:,} more to {win_or_finish(state.players)}")
    if state.sets:
        notes.append(f"more {listed([f'{face}s' for face, _ in state.sets])} add to the set")
    return "; ".join(filter(None, notes)) or None


def throws_left(state: State) -> str | None:
    if (left := state.throws_left) is None:
        return None
    return f"{plural(left, 'throw')} left" if left else "no throws left"


def _last_turn(state: State) -> str | None:
    last = "play-off" if state.play_off else "last turn" if state.last_turn else None
    if not last or state.alone:
        return last
    if (gap := behind(state)) >= 0:
        return f"{last}: {score_to_beat(state):,} to beat, {gap:,} behind"
    return last


def penalty_in_words(state: State) -> str | None:
    """What the farkle penalty takes from the mover, once it is due. None if there is nothing."""
    points = penalty_points(state)
    return what_it_takes(state.rules, points) if points else None


def _penalty(state: State) -> str | None:
    return f"a farkle now costs {penalty_in_words(state)}" if penalty(state) else None


def _minimum(state: State) -> str | None:
    if state.minimum <= state.stake:
        return None
    return f"{state.minimum:,} {purpose_of_minimum(state)}"
