"""The estimate's turns end as the rules have them end."""

import numpy as np
import pytest

from ai.chances.estimate.turn_ends import turn_ends
from ai.solver.turn import mover, work_back
from ai.turn.graph import FULL
from ai.turn.stakes import for_a_goal
from farkle import load_rules


@pytest.mark.parametrize("confirm", [[], ["confirm=alike"]])
def test_an_exact_finish_is_landed_on_only_by_a_keep_that_may_end_it(confirm):
    rules = load_rules("classic", ["exact_finish=true", "dice=4", *confirm])
    player, banks = mover(rules, ()), np.eye(400 // 50 + 1)[:, -1:]
    (ends,) = turn_ends(player, banks, work_back(player, banks), np.array([0]), FULL)
    assert ends[-2] == pytest.approx(for_a_goal(rules, (), 400, exact=True).expected)
