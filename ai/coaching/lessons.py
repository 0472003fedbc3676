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
            return "start fresh when you are offered few points, or few dice"
        case Fresh(), _:
            return "take the offer when it has many points, or many dice"
        case Keep(), Bank():
            return "bank sooner, before a farkle takes your points"
        case Bank(), Keep():
            return "throw again more often, because you stop too soon"
        case Keep(mine), Keep(better) if len(better) < len(mine):
            return "keep fewer dice, because throwing more of them is safer"
        case Keep(mine), Keep(better) if len(better) > len(mine):
            return "keep more of the dice that score"
        case Bank(mine), Bank(better) if len(better) > len(mine):
            return "when you bank, take everything that scores"
    return "look again at which dice you keep"


def lesson(mistakes: Sequence[Mistake]) -> str:
    """The costliest habit behind these mistakes, and the worst example of it."""
    habits: dict[tuple[int, str], list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        habits[mistake.state.seat, habit(mistake.played, mistake.best)].append(mistake)
    (_, advice), cases = max(habits.items(), key=lambda row: sum(each.cost for each in row[1]))
    worst = max(cases, key=lambda mistake: mistake.cost)
    state = worst.state
    if state.showing:
        stake = f"had {state.stake:,} and " if state.stake else ""
        facing = f"{stake}threw {spell_dice(state.showing)}"
    else:
        facing = "were offered the last player's points"
    return (
        f"{state.player.name}: {advice}. In round {state.round} you {facing}. "
        f'You chose "{spell(worst.played)}", but "{spell(worst.best)}" was better.'
    )
