"""The best loadouts in an inventory: by points a turn, or by the chance of beating given dice."""

from collections.abc import Iterable, Sequence
from dataclasses import field, replace

import numpy as np

from ai import USUAL_TOP, Progress, part_of
from ai.chances.contest import check_size, why_estimated
from ai.chances.everyone import win_chances
from ai.compute.rounding import ceil_div
from ai.loadouts.inventory import Inventory, Listing, read_dice
from ai.solver.solve import unknown_to_solver
from farkle.arguments import AnyDice
from farkle.errors import BadInput
from farkle.game.state import State, nameless_game
from farkle.results import Result
from farkle.rulebook.badges import at_one_table
from farkle.rulebook.dice import Badge, Die, Loadout, badge_of, loadout_of, wearing
from farkle.rulebook.odds import point_step
from farkle.rulebook.playable import playable_together
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import rules_for
from farkle.storage.catalogue import parse_loadout
from farkle.text import listed

MOST_STAKES = 4000  # below the target
MOST_TRIED = 1_000_000  # loadouts, unless more are asked for
_USUAL_STAKES = 80  # with more than these, each loadout takes longer, so fewer are tried


class RankedLoadout(Result):
    dice: tuple[str, ...]
    expected: float  # points a turn
    farkle_rate: float  # the share of turns that end in one
    win: float | None  # for the first player, against the dice given
    loadout: tuple[Die, ...] = field(repr=False)


class Ranking(Result):
    loadouts: tuple[RankedLoadout, ...]
    searched: int
    exact: bool  # was every loadout tried?
    possible: int  # the different loadouts in the inventory
    estimated: str | None  # why the win chances are not exact
    inventory: dict[str, int]  # the dice that were read: how many, by name


def best_loadouts(
    rules: Rules,
    inventory: Listing,
    *,
    against: AnyDice | None = None,
    badges: Sequence[Badge | None] = (),
    top: int = USUAL_TOP,
    exhaustive: bool | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """The `top` loadouts by points a turn, capped at the target. Raises BadInput.

    With `against`, those are then ranked by the chance of beating these dice when you start.
    `badges` are yours and then the rival's, who has ordinary dice unless `against` gives others.
    Every loadout is tried if there are few enough, unless `exhaustive` says otherwise.
    """
    _check(rules)
    if not (dice := read_dice(inventory, rules)):
        raise BadInput('The inventory has no dice. List them like "odd x3, lucky", or type "all".')
    owned, progress = Inventory(dice, rules.dice), progress or (lambda share: None)
    if exhaustive is None:
        slower = max(_stakes(rules) / _USUAL_STAKES, 1)
        exhaustive = owned.count() * slower <= MOST_TRIED
    mine, rival = at_one_table(
        playable_together(rules, [(), parse_loadout(against or "", rules)], badges)
    )
    own = rules_for(rules, mine)
    if against is None and not badge_of(rival):
        return _by_points(own, owned, top, exhaustive, progress)
    check_size(_game(rules, mine, rival))
    ranking = _by_points(own, owned, top, exhaustive, part_of(progress, 0, 1 / (top + 1)))
    return _by_wins(rules, ranking, badge_of(mine), rival, part_of(progress, 1 / (top + 1), 1))


def _stakes(rules: Rules) -> int:
    return ceil_div(rules.target, point_step(rules))


def _check(rules: Rules) -> None:
    if unknown := unknown_to_solver(rules):
        raise BadInput(f"Loadouts can't be ranked under {listed(unknown)}.")
    if rules.keep_all and rules.exact_finish:
        raise BadInput(
            "Loadouts can't be ranked under both keep_all and exact_finish, since what you may "
            "keep then depends on your points. Leave one of them out."
        )
    if not rules.target:
        raise BadInput("Loadouts are ranked by a turn's points up to the target: give a target.")
    if _stakes(rules) > MOST_STAKES:
        step = point_step(rules)
        raise BadInput(
            f"Points go in steps of {step:,} here, so loadouts can be ranked up to a target of "
            f"{MOST_STAKES * step:,}. Lower the target, or use rounder numbers."
        )


def _by_points(
    rules: Rules, owned: Inventory, top: int, exhaustive: bool, progress: Progress
) -> Ranking:
    progress(0)
    from ai.compute.jit import compiling, need_numba

    need_numba("Ranking loadouts")
    from ai.loadouts.search import Search
    from ai.loadouts.turns import LoadoutValues

    search = Search(owned, turns := LoadoutValues(rules, owned))
    with compiling(progress) as advance:
        climbing = min(20_000 / owned.count(), 0.5) if exhaustive else 1
        searched = search.climb(top, part_of(advance, 0, climbing))
        if exhaustive and searched < owned.count():
            searched = search.exhaust(top, part_of(advance, climbing, 1))
        best = search.leaders(top + 6)  # single precision may have misplaced a near tie
        points, farkles = turns.figures(np.array(best, np.int16))
    progress(1)
    rows = [
        RankedLoadout(
            dice=tuple(die.name for die in dice),
            expected=float(expected),
            farkle_rate=float(rate),
            win=None,
            loadout=dice,
        )
        for dice, expected, rate in zip(map(owned.dice, best), points, farkles, strict=True)
    ]
    rows.sort(key=lambda row: -row.expected)
    return Ranking(
        loadouts=tuple(rows[:top]),
        searched=searched,
        exact=searched == owned.count(),
        possible=owned.count(),
        estimated=None,
        inventory=dict(owned.listed),
    )


def _game(rules: Rules, mine: Iterable[Die], rival: Loadout) -> State:
    return nameless_game(rules, 2, [loadout_of(rules, mine), rival])


def _by_wins(
    rules: Rules, ranking: Ranking, badge: Badge | None, rival: Loadout, progress: Progress
) -> Ranking:
    rows, count = [], len(ranking.loadouts)
    for n, row in enumerate(ranking.loadouts):
        game = _game(rules, wearing(row.loadout, badge), rival)
        win = win_chances(game, part_of(progress, n / count, (n + 1) / count))[0]
        rows.append(replace(row, win=win))
    progress(1)
    rows.sort(key=lambda row: -(row.win or 0))
    return replace(ranking, loadouts=tuple(rows), estimated=why_estimated(game))
