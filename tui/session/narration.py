"""What happened, in sentences. The log and plain mode tell the same story."""

from rich.text import Text

from farkle.game.actions import (
    Add,
    Bank,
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
from farkle.game.engine import apply, legal_actions
from farkle.game.history import Move
from farkle.game.notation import spell, spell_dice
from farkle.game.state import State
from farkle.game.table import Corrected, Seat, Table
from farkle.rooms.room import Room
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import Rules, title
from farkle.rulebook.scoring import Score
from farkle.text import listed
from net.room import NetworkRoom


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


def tell_move(move: Move, mine: frozenset[int]) -> list[Text]:
    style = "" if move.before.seat in mine else "other"
    return [_tell_event(event, move, style) for event in move.events]


def _tell_event(event: Event, move: Move, style: str) -> Text:
    name = move.before.player.name
    match event:
        case Rolled(_, dice):
            return Text(f"{name} throws {spell_dice(dice)}.", style)
        case Kept(_, dice, score, stake):
            kept = f"{name} keeps {spell_dice(dice)}{named_hands(score)} for {score.points:,}"
            return Text(
                f"{kept}: {stake:,} at stake." if isinstance(move.action, Keep) else f"{kept}.",
                style,
            )
        case HotDice():
            return Text(f"Hot dice! {name} throws all {move.after.dice_left} again.", "hot")
        case Farkled(_, lost):
            loss = f"loses {lost:,}" if lost else "scores nothing"
            return Text(f"Farkle! {name} {loss}.", "bad")
        case Penalised(_, points, total):
            streak = move.before.rules.farkle_streak
            cause = f"{streak} farkles in a row cost" if streak > 1 else "That costs"
            return Text(f"{cause} {name} {points:,}, leaving {total:,}.", "bad")
        case Banked(_, points, total):
            return Text(f"{name} banks {points:,} and has {total:,}.", "good")
        case FinalRound(_, total):
            return Text(f"Last round! The score to beat is {name}'s {total:,}.", "banner")
        case Joined(seat):
            return Text(f"{move.after.players[seat].name} joins the game.", "banner")
        case Won():
            return Text(result(move.after), "banner")


def tell_correction(change: Corrected, table: Table) -> list[Text]:
    entry, state = change.entry, table.state
    if isinstance(entry, Edit):
        total = f"{entry.total.points:,}" if isinstance(entry.total, Total) else "a farkle"
        what = f"Turn {entry.turn} is now {total}."
    else:
        edit = change.removed and change.added
        moved = "the edit" if edit else _describe((change.removed or change.added)[0])
        what = f"{'Undone' if isinstance(entry, Undo) else 'Redone'}: {moved}."
    return [Text(f"{what} Scores: {standings(state)}.", "warning"), *tell_ending(state)]


def _describe(move: Move) -> str:
    action, name = move.action, move.before.player.name
    if isinstance(action, Add):
        return f"adding {action.name}"
    if isinstance(action, Total):
        return f"{name}'s {action.points:,}"
    return f"{name}'s {spell(action)}"


def tell_ending(state: State) -> list[Text]:
    """The result, or the last round's call, for a state that was jumped to."""
    if state.over:
        return [Text(result(state), "banner")]
    if state.closer is not None:
        return [Text(f"Last round! The score to beat is {score_to_beat(state):,}.", "banner")]
    return []


def tell_start(table: Table) -> list[Text]:
    state = table.state
    names = listed([player.name for player in state.players])
    lines = [Text(f"Farkle, {title(state.rules)}: {names}.", "banner")]
    if table.moves:
        lines += [Text(f"Round {state.round}. Scores: {standings(state)}."), *tell_ending(state)]
    if table.moves and not state.over and (state.showing or state.stake):
        lines.append(Text(tell_dice(state)))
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


def lesson(table: Table) -> list[Text]:
    """The whole game in a few lines, for someone's first."""
    if table.setup.kind == "score":
        lines = [
            "After each turn, type what it scored (450), or farkle.",
            "Or enter each throw (roll 1 2 3 3 4 6), then keep or bank. undo mends slips.",
        ]
    else:
        lines = [
            "Set aside dice that score. Then risk the rest, or stop and take the points:",
            "keep 1 5 scores those dice and throws again; bank scores and ends your turn.",
            "A throw with nothing that scores is a farkle, and loses the turn's points.",
        ]
    return [Text(line, "prompt") for line in lines]


def approximate(seat: Seat, state: State) -> bool:
    """Is this the `perfect` bot, in a game that it can only play by approximation?"""
    if (seat.bot or "").lower() != "perfect":
        return False
    from ai.players.perfect import is_exact

    return not is_exact(state.rules, len(state.players))


def invitation(room: Room, *, brief: bool = False) -> str:
    """What to type now, or what everyone is waiting for."""
    if room.table is None:
        if isinstance(room, NetworkRoom) and room.hosting:
            return "Type start when everyone is in, or bot to fill a seat."
        return "Waiting for the host to start."
    state, real_dice = room.table.state, room.table.setup.kind == "score"
    if state.over:
        undo = "undo, " if real_dice else ""
        return (
            f"Type again for a rematch, review, {undo}or quit."
            if room.mine
            else "Type review, or quit."
        )
    if state.seat not in room.mine:
        return f"It is {state.player.name}'s turn."
    if state.showing:
        return f"Type {_two_moves(state, brief=brief)}."
    if real_dice:
        return f"Type the turn's total, farkle, or roll and the {dice_count(state.dice_left)}."
    return "Here come the dice."


def _two_moves(state: State, *, brief: bool) -> str:
    legal = legal_actions(state)
    bank = next((move for move in legal if isinstance(move, Bank)), None)
    keep = spell(legal[0]) + ("" if brief else " to throw on")
    if bank is None:
        return f"{keep}; you can't bank yet"
    banked = next(event for event in apply(state, bank)[1] if isinstance(event, Banked))
    typed = "bank" if bank.dice == legal[0].dice else spell(bank)
    return f"{keep}, or {typed}" + ("" if brief else f" to take {banked.points:,}")
