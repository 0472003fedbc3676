"""The one habit that cost a player most in a game, put as a lesson."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ai.coaching.decision import Decision as Mistake
from ai.coaching.wording import faced
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.notation import spell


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


def costliest_habit(mistakes: Iterable[Mistake]) -> tuple[str, list[Mistake]]:
    """The advice that would have saved most, and the mistakes that it would have prevented."""
    habits: dict[str, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        habits[habit(mistake.played, mistake.best)].append(mistake)
    return max(habits.items(), key=_total_cost)


def _total_cost(found: tuple[str, list[Mistake]]) -> float:
    return sum(each.cost for each in found[1])


def lesson(mistakes: Sequence[Mistake]) -> str:
    """The costliest habit of any one player, and the worst example of it."""
    seats = dict.fromkeys(each.state.seat for each in mistakes)
    by_seat = ([each for each in mistakes if each.state.seat == seat] for seat in seats)
    advice, cases = max(map(costliest_habit, by_seat), key=_total_cost)
    worst = max(cases, key=lambda mistake: mistake.cost)
    state = worst.state
    return (
        f"{state.player.name}: {advice}. In round {state.round} you {faced(state)}. "
        f'You chose "{spell(worst.played)}", but "{spell(worst.best)}" was better.'
    )
