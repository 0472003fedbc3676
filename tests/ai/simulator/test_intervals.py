"""Intervals and approximate chances, against tables, exact sums and how often they hold."""

from collections import Counter
from math import comb, inf
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.simulator import significance
from ai.simulator.students_t import students_t
from ai.turn.throw_counts import surprise


@pytest.mark.parametrize(
    ("chance", "freedom", "tabled"),
    [
        *((0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 4, 2.776), (0.05, 9, 2.262)),
        *((0.05, 120, 1.980), (0.05, 200, 1.972), (0.05, inf, 1.960)),
        *((0.001, 1, 636.619), (0.001, 5, 6.869), (0.001, 200, 3.340)),
    ],
)
def test_students_t_is_as_tabled(chance, freedom, tabled):
    assert students_t(chance, freedom) == pytest.approx(tabled, abs=5e-4)


def scores(source, games):
    return Counter(round(source.gauss(5000, 1500)) for _ in range(games))


@pytest.mark.parametrize("games", [2, 5, 10, 40])
def test_a_means_interval_holds_the_truth_19_times_in_20(games):
    source = Random(games)
    found = [significance.mean(scores(source, games)) for _ in range(3000)]
    assert sum(each.low <= 5000 <= each.high for each in found) == pytest.approx(2850, abs=40)


@pytest.mark.parametrize("games", [3, 10])
def test_of_two_equal_bots_one_is_seldom_called_the_better(games):
    source, apart = Random(games), 0
    for _ in range(2000):
        pair = [significance.mean(scores(source, games)) for _ in range(2)]
        apart += not significance.level_with_best(sorted(pair, key=lambda each: -each.value))
    assert apart <= 100


@given(st.integers(40, 400), st.floats(0.01, 0.99), st.floats(0, 1))
def test_the_surprise_of_a_count_is_near_the_binomials(tries, chance, share):
    hits, usual = round(share * tries), tries * chance
    further = (n for n in range(tries + 1) if abs(n - usual) >= abs(hits - usual))
    exact = sum(comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in further)
    p = surprise(hits, tries, chance)
    assert p is None or p >= 0.8 * exact - 0.001  # or luck would be called bias
    if usual * (1 - chance) > 9.01:
        assert p == pytest.approx(exact, abs=0.14)
