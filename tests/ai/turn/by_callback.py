"""The flow of turns under any function that chooses, for fair dice. Slow, and plainly right."""

from collections.abc import Callable
from heapq import heappop, heappush

from ai.coaching.dilemmas import Dilemma, dilemmas_in
from ai.players.policy import Choices
from ai.turn.flow import UNHEARD_OF, Flow
from ai.turn.stakes import StakeValues, Terms
from ai.turn.turn import THOROUGH, ActionClass, TurnValues
from farkle.rulebook.odds import dice_after, throw_classes
from farkle.rulebook.rules import Rules

Chooser = Callable[[int, int, Choices], ActionClass]  # from the stake, dice thrown and choices


def follow(rules: Rules, policy: Chooser, negligible: float = UNHEARD_OF) -> Flow:
    """The visits are by stake and number of dice."""
    visits, waiting = {(0, rules.dice): 1.0}, [(0, rules.dice)]
    expected = farkle_rate = 0.0
    while waiting:
        stake, count = here = heappop(waiting)
        if visits[here] < negligible:
            expected += visits[here] * stake
            continue
        for kind in throw_classes(rules, count):
            chance = visits[here] * kind.ways / 6**count
            if not kind.choices:
                farkle_rate += chance
            elif (play := policy(stake, count, kind.choices)).bank:
                expected += chance * (stake + play.points)
            else:
                there = stake + play.points, dice_after(rules, count, play.size)
                if there not in visits:
                    heappush(waiting, there)
                visits[there] = visits.get(there, 0.0) + chance
    return Flow(expected, farkle_rate, visits)


def dilemmas(turn: TurnValues, flow: Flow) -> list[Dilemma]:
    values = StakeValues(turn.rules, (), Terms(turn.minimum, turn.cost), THOROUGH)
    nodes = {count: node for node, count in enumerate(values.graph.counts.tolist())}
    visits = {(stake, nodes[count]): chance for (stake, count), chance in flow.visits.items()}
    return dilemmas_in(values, Flow(flow.expected, flow.farkle_rate, visits))
