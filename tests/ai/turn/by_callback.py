"""The flow of turns under any function that chooses, for fair dice. Slow, and plainly right."""

from collections import Counter, namedtuple
from collections.abc import Callable
from functools import cache
from heapq import heappop, heappush

from ai.coaching.dilemmas import Dilemma, dilemmas_in
from ai.turn.flow import UNHEARD_OF, Flow
from ai.turn.stakes import StakeValues
from farkle.rulebook.odds import throws
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import keeps, left_after

Play = namedtuple("Play", "points size bank")
Chooser = Callable[[int, int, tuple], Play]  # from the stake, dice thrown and choices


@cache
def choices_of(rules: Rules, count: int) -> Counter[tuple]:
    """The ways to throw each list of choices: the best points for each number of dice kept."""
    found = Counter()
    for dice, ways in throws(count):
        paying = sorted((paid.points, len(kept)) for kept, paid in keeps(rules, dice).items())
        found[tuple(sorted({size: (points, size) for points, size in paying}.values()))] += ways
    return found


def follow(rules: Rules, policy: Chooser, negligible: float = UNHEARD_OF) -> Flow:
    """The visits are by stake and number of dice."""
    visits, waiting = {(0, rules.dice): 1.0}, [(0, rules.dice)]
    expected = farkle_rate = 0.0
    while waiting:
        stake, count = here = heappop(waiting)
        if visits[here] < negligible:
            expected += visits[here] * stake
            continue
        for choices, ways in choices_of(rules, count).items():
            chance = visits[here] * ways / 6**count
            if not choices:
                farkle_rate += chance
            elif (play := policy(stake, count, choices)).bank:
                expected += chance * (stake + play.points)
            else:
                there = stake + play.points, left_after(count - play.size, rules.dice)[0]
                if there not in visits:
                    heappush(waiting, there)
                visits[there] = visits.get(there, 0.0) + chance
    return Flow(expected, farkle_rate, visits)


def best_of(values: StakeValues) -> Chooser:
    """The best play in a table, found by looking ahead from each choice."""
    rules, throw = values.rules, cache(values.throw)

    def choose(stake, count, choices):
        moves = []
        for points, size in choices:
            after, left = stake + points, left_after(count - size, rules.dice)[0]
            moves.append((throw(after, values.graph.taken(left)), False, points, size))
            if after >= values.terms.minimum and (size < count or rules.hot_dice == "may"):
                moves.append((after, True, points, size))
        _, bank, points, size = max(moves)
        return Play(points, size, bank)

    return choose


def dilemmas(values: StakeValues, flow: Flow) -> list[Dilemma]:
    nodes = {count: node for node, count in enumerate(values.graph.counts.tolist())}
    visits = {(stake, nodes[count]): chance for (stake, count), chance in flow.visits.items()}
    return dilemmas_in(values, Flow(flow.expected, flow.farkle_rate, visits))
