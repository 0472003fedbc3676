"""The one habit that cost a player most in a game, put as a lesson."""

from collections import defaultdict
from collections.abc import Sequence

from ai.coaching.decision import Decision as Mistake
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.notation import spell
from farkle.rulebook.dice import spell_dice


def habit(played: Decision, best: Decision) -> str:
    """What to do differently, so as to choose the best move in place of the one played."""
    match played, best:
        case Take(), _:
            return "start afresh when the bank on offer is small, or its dice are few"
        case Fresh(), _:
            return "take over a bank that is worth the risk of its dice"
        case Keep(), Bank():
            return "bank sooner, as one more throw can risk more than it gains"
        case Bank(), Keep():
            return "throw on for longer, as a small bank wastes a good chance"
        case Keep(mine), Keep(better) if len(better) < len(mine):
            return "keep fewer dice, as the more you throw, the less you farkle"
        case Keep(mine), Keep(better) if len(better) > len(mine):
            return "keep more of what scores, when giving it up buys little safety"
        case Bank(mine), Bank(better) if len(better) > len(mine):
            return "when you bank, take everything that scores"
    return "look twice at which dice you set aside"


def lesson(mistakes: Sequence[Mistake]) -> str:
    """The costliest habit behind these mistakes, and the worst example of it."""
    habits: dict[tuple[int, str], list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        habits[mistake.state.seat, habit(mistake.played, mistake.best)].append(mistake)
    (_, advice), cases = max(habits.items(), key=lambda row: sum(each.cost for each in row[1]))
    worst = max(cases, key=lambda mistake: mistake.cost)
    state = worst.state
    if state.showing:
        stake = f" and {state.stake:,} at stake" if state.stake else ""
        facing = f"with {spell_dice(state.showing)} showing{stake}"
    else:
        facing = "offered a piggyback"
    return (
        f"{state.player.name}: {advice}. In round {state.round}, {facing}, "
        f"you chose {spell(worst.played)}, and {spell(worst.best)} was better."
    )
