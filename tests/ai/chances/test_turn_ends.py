"""The estimate's turns end as the rules have them end."""

import numpy as np
import pytest

from ai.chances.estimate.turn_ends import turn_ends
from ai.solver.turn import FORBIDDEN, mover, work_back
from ai.turn.flow import best_play, flow
from ai.turn.graph import FULL
from ai.turn.stakes import Terms, for_a_goal, for_points
from farkle import load_rules


@pytest.mark.parametrize("rule", [[], ["confirm=alike"], ["keep_all=true"]])
def test_an_exact_finish_is_landed_on_only_by_a_keep_that_may_end_it(rule):
    rules = load_rules("classic", ["exact_finish=true", "dice=4", *rule])
    player, banks = mover(rules, ()), np.eye(400 // 50 + 1)[:, -1:]
    (ends,) = turn_ends(player, banks, work_back(player, banks), np.array([0]), FULL)
    assert ends[-2] == pytest.approx(for_a_goal(rules, (), 400, exact=True).expected)


@pytest.mark.parametrize("rule", [[], ["throws=3"], ["keep_all=true"]])
def test_a_turn_for_points_ends_as_the_cheat_sheet_has_it_end(rule):
    rules, stakes = load_rules("classic", ["dice=4", *rule]), np.arange(0, 20_001, 50)
    player, banks = mover(rules, ()), np.where(stakes < 500, FORBIDDEN, stakes / 20_000)[:, None]
    (ends,) = turn_ends(player, banks, work_back(player, banks), np.array([0]), FULL)
    followed = flow(for_points(rules, (), Terms(500)), best_play)
    assert not ends[: 500 // 50].any()
    assert ends[:-1] @ stakes == pytest.approx(followed.expected, rel=1e-4)
    assert 1 - ends.sum() == pytest.approx(followed.farkle_rate, abs=1e-4)
