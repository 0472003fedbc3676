"""The tutor on a score sheet: type each throw, and its advice is taken unless you say otherwise."""

from farkle.errors import FarkleError
from farkle.game.actions import Decision, Keep
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rooms.room import check_first_to_enter
from farkle.words.bare_dice import enter_makes, is_dice, moves_from
from farkle.words.line import line as worded
from farkle.words.moves import dice_due
from farkle.words.preview import Preview, preview
from tui.session.narration import TUTOR_ENTRY
from tui.session.session import Session

HELP = " ".join(TUTOR_ENTRY)


def reads(session: Session, line: str) -> bool:
    """Is this line dice, or Enter alone at a choice?"""
    if not session.companion:
        return False
    state = session.table.state
    return is_dice(state, line.strip()) if line.strip() else state.phase == "choice"


async def obey(session: Session, line: str) -> None:
    """Raises FarkleError. Enter alone never takes advice that was not given: it asks for it."""
    state, coach = session.table.state, session.coach
    game, number = session.table.setup.id, session.table.number
    if not line.strip() and coach.hinted is not state:
        return
    if state.phase == "choice":
        await coach.advice(state)
    advised = coach.ranking(state)
    for move in moves_from(state, line.strip(), advised) if line.strip() else advised[:1]:
        check_first_to_enter(session.table, game, number)  # a phone may have been quicker
        number = session.table.number
        await session.play(move)
        if session.table.number == number:  # the tutor objected
            return
        number = session.table.number


def foresee(session: Session, line: str) -> Preview | None:
    """What a line of dice would do. One that is not yet whole gets no refusal until Enter."""
    state = session.table.state
    advised = session.coach.ranking(state)
    if state.showing and not advised:
        return None
    try:
        *keep, last = moves_from(state, line.strip(), advised)
    except FarkleError as error:
        if advised and len(line.strip()) < state.dice_left - len(getattr(advised[0], "dice", ())):
            return Preview(worded(how_to_follow(state, advised[0]), "prompt"))
        return Preview(worded(str(error), "faint"))
    if not keep:
        return seen if (seen := preview(state, last)).command else None
    kept, thrown = preview(state, keep[0]), preview(apply(state, keep[0])[0], last)
    words = worded(f"First {spell(keep[0])}. {thrown.line.plain}", "good")
    return Preview(words, kept.picked, key=kept.key)


def how_to_follow(state: State, best: Decision) -> str:
    """What to type, to take the advice."""
    after = apply(state, best)[0]
    if not isinstance(best, Keep) or after.over:
        return enter_makes(best)
    return f"To {spell(best)}, type your next throw of {dice_due(after)}, or press Enter."
