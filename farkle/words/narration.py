"""What happened, in sentences. Every screen tells the same story."""

from farkle.game.actions import (
    Add,
    Banked,
    Edit,
    Event,
    Farkled,
    FinalRound,
    HotDice,
    Joined,
    Keep,
    Kept,
    Penalised,
    Rolled,
    Total,
    Undo,
    Won,
)
from farkle.game.history import Move
from farkle.game.notation import spell, spell_dice
from farkle.game.state import State
from farkle.game.table import Corrected, Table
from farkle.rooms.room import Chat, NewGame, News, Notice
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import Rules, title
from farkle.rulebook.scoring import Score
from farkle.text import listed, printable
from farkle.words.line import Line, Role, line


def dice_count(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def risk(rules: Rules, count: int) -> str:
    chance = farkle_chance(rules, count)
    return f"{chance:.1%}" if 0 < chance < 0.1 else f"{chance:.0%}"


def named_hands(score: Score) -> str:
    """` (three 2s and a 5)`, or nothing where the dice are all singles."""
    if all(len(hand.dice) == 1 for hand in score.parts):
        return ""
    return f" ({listed([hand.name for hand in score.parts])})"


def standings(state: State) -> str:
    return ", ".join(f"{player.name} {player.score:,}" for player in state.players)


def result(state: State) -> str:
    names = [state.players[seat].name for seat in state.winners]
    score = state.players[state.winners[0]].score
    if len(state.players) == 1:
        rounds = "1 round" if state.round == 1 else f"{state.round} rounds"
        return f"{names[0]} wins with {score:,} in {rounds}!"
    return f"{listed(names)} {'share the win' if len(names) > 1 else 'wins'} with {score:,}!"


def score_to_beat(state: State) -> int:
    return max((p.score for n, p in enumerate(state.players) if n != state.seat), default=0)


def tell(news: News, table: Table | None, mine: frozenset[int]) -> list[Line]:
    """The lines that a room's news adds to the log of whoever plays the seats `mine`."""
    match news:
        case Move():
            return tell_move(news, mine)
        case Corrected() if table:
            return tell_correction(news, table)
        case NewGame(new):
            return tell_start(new)
        case Notice(text, warning):
            return [line(printable(text), "warning" if warning else "faint")]
        case Chat(name, text):
            return [line(printable(f"<{name}> {text}"), "chat")]
    return []


def tell_move(move: Move, mine: frozenset[int]) -> list[Line]:
    """A line for each of the move's events, in their order, and then any call of the last round."""
    role: Role = "" if move.before.seat in mine else "other"
    lines = [_tell_event(event, move, role) for event in move.events]
    if move.before.round < move.after.round == move.after.rules.rounds:
        lines.append(line("Last round!", "banner"))
    return lines


def _tell_event(event: Event, move: Move, role: Role) -> Line:
    name = move.before.player.name
    match event:
        case Rolled(_, dice):
            return line(f"{name} throws {spell_dice(dice)}.", role)
        case Kept(_, dice, score, stake):
            kept = f"{name} keeps {spell_dice(dice)}{named_hands(score)} for {score.points:,}"
            return line(
                f"{kept}: {stake:,} at stake." if isinstance(move.action, Keep) else f"{kept}.",
                role,
            )
        case HotDice():
            return line(f"Hot dice! {name} throws all {move.after.dice_left} again.", "hot")
        case Farkled(_, lost):
            loss = f"loses {lost:,}" if lost else "scores nothing"
            return line(f"Farkle! {name} {loss}.", "bad")
        case Penalised(_, points, total):
            streak = move.before.rules.farkle_streak
            cause = f"{streak} farkles in a row cost" if streak > 1 else "That costs"
            return line(f"{cause} {name} {points:,}, leaving {total:,}.", "bad")
        case Banked(_, points, total):
            return line(f"{name} banks {points:,} and has {total:,}.", "good")
        case FinalRound(_, total):
            return line(f"Last round! The score to beat is {name}'s {total:,}.", "banner")
        case Joined(seat):
            return line(f"{move.after.players[seat].name} joins the game.", "banner")
        case Won():
            return line(result(move.after), "banner")


def tell_correction(change: Corrected, table: Table) -> list[Line]:
    entry, state = change.entry, table.state
    if isinstance(entry, Edit):
        total = f"{entry.total.points:,}" if isinstance(entry.total, Total) else "a farkle"
        what = f"Turn {entry.turn} is now {total}."
    else:
        edit = change.removed and change.added
        moved = "the edit" if edit else _describe((change.removed or change.added)[0])
        what = f"{'Undone' if isinstance(entry, Undo) else 'Redone'}: {moved}."
    return [line(f"{what} Scores: {standings(state)}.", "warning"), *tell_ending(state)]


def _describe(move: Move) -> str:
    action, name = move.action, move.before.player.name
    if isinstance(action, Add):
        return f"adding {action.name}"
    if isinstance(action, Total):
        return f"{name}'s {action.points:,}"
    return f"{name}'s {spell(action)}"


def tell_ending(state: State) -> list[Line]:
    """The result, or the last round's call, for a state that was jumped to."""
    if state.over:
        return [line(result(state), "banner")]
    if state.closer is not None:
        return [line(f"Last round! The score to beat is {score_to_beat(state):,}.", "banner")]
    return []


def tell_start(table: Table) -> list[Line]:
    state = table.state
    names = listed([player.name for player in state.players])
    lines = [line(f"Farkle, {title(state.rules)}: {names}.", "banner")]
    if table.moves:
        lines += [line(f"Round {state.round}. Scores: {standings(state)}."), *tell_ending(state)]
    if table.moves and not state.over and (state.showing or state.stake):
        lines.append(line(tell_dice(state)))
    return lines


def tell_dice(state: State) -> str:
    name = state.player.name
    throw = f"{name} has {spell_dice(state.showing)} showing"
    if not state.showing:
        throw = f"{name} is to throw {dice_count(state.dice_left)}"
    aside = f" Set aside: {', '.join(map(spell_dice, state.kept))}." if state.kept else ""
    return f"{throw}, with {state.stake:,} at stake.{aside}"


def needs(state: State) -> str | None:
    """What the player to move must bear in mind, most pressing first."""
    rules, player = state.rules, state.player
    behind = score_to_beat(state) - player.score
    if state.last_turn and len(state.players) > 1 and behind >= 0:
        return f"last turn: {behind + player.score:,} to beat, {behind:,} behind"
    if rules.farkle_penalty and player.farkles == rules.farkle_streak - 1:
        return f"a farkle now costs {rules.farkle_penalty:,}"
    if state.minimum > state.stake:
        return f"{state.minimum:,} to {'bank' if state.minimum == rules.bank_minimum else 'open'}"
    return "last turn" if state.last_turn else None
