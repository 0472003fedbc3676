"""A condition on banks that only the engine is told of reaches everything that calculates."""

from dataclasses import replace

import pytest

import farkle
from ai.turn import graph
from ai.turn.stakes import Terms, for_a_goal, for_points
from farkle.game import refusals
from farkle.rulebook import banking
from farkle.storage.catalogue import parse_loadout
from tests.ai.solver.test_house_rules import agrees_with_the_slow_solver, game

# What each bars. The last two allow some of the keeps that leave the same dice, and bar others.
BARRED = {
    "leaving two dice or more": lambda throw, kept: len(throw) - len(kept) > 1,
    "without a 1": lambda throw, kept: 1 not in kept,
    "leaving a 5": lambda throw, kept: throw.count(5) > kept.count(5),
}


@pytest.fixture(params=list(BARRED))
def settings(request, monkeypatch):
    """Bars the banks, under settings that no other test has: tables are cached by their rules."""
    barred = BARRED[request.param]
    for module in (banking, refusals):
        monkeypatch.setattr(
            module,
            "why_no_bank",
            lambda _, throw, kept, paid: "No." if barred(throw, kept) and not paid.wins else None,
        )
    return f"dice=3 scoring.three_ones={1150 + 50 * list(BARRED).index(request.param)}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "more", ["", "piggyback=true", "exact_finish=true keep_all=true", "scoring.hands.222=win"]
)
def test_the_solver_agrees_with_the_slow_solver(settings, more):
    agrees_with_the_slow_solver(game(f"{settings} {more}", 400, "odd"))


def test_a_turn_played_for_a_goal_must_still_bank_it(settings):
    rules = game(settings, 400).rules
    scores_at_once = 1 - farkle.farkle_chance(rules, 3)
    chance = for_a_goal(rules, (), 50).expected
    assert chance == pytest.approx(graph.turn_graph(rules).safest[graph.FULL].sum())
    assert chance <= scores_at_once + 1e-9
    assert chance < scores_at_once - 0.01 or "1250" in settings  # taking every 5 is always possible


@pytest.mark.slow
def test_ranking_loadouts_agrees_with_the_turn_graph(settings):
    rules = replace(game(settings, 400).rules, target=2000)
    best = farkle.best_loadouts(rules, "odd x2, lucky").loadouts[0]
    values = for_points(rules, parse_loadout(", ".join(best.dice), rules), Terms(cap=2000))
    assert best.expected == pytest.approx(values.expected, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        ("dice=3 confirm=alike exact_finish=true", 400),
        ("dice=3 confirm=alike exact_finish=true keep_all=true throws=2", 300, "devil's head"),
        ("dice=3 confirm=alike bank_dice=1 throws=3 piggyback=true opening=200", 350),
        ("dice=3 bank_dice=1 throws=2 hot_dice=must bump=0", 400),
    ],
    ids=str,
)
def test_the_conditions_together_agree_with_the_slow_solver(given):
    agrees_with_the_slow_solver(game(*given))
