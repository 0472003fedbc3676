"""More than two players: against another solver's figures, and one built on `apply`."""

import random
from functools import partial

import numpy as np
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from ai.chances.contest import why_estimated
from ai.chances.fetch import Solutions, solution
from ai.solver import cache, kernel, solve
from ai.solver.child import solve_apart
from ai.solver.grid import check, fits, grid_for, has_kingmakers
from ai.solver.kernel import play_compiled
from ai.solver.reading import Seats, endings, throwing
from ai.solver.scores import least_banks
from ai.solver.turn import FORBIDDEN, movers, play_on_numpy, scaled_shares
from ai.turn.graph import FULL
from farkle import BadInput, load_rules, new_game
from farkle.rulebook.banking import highest_minimum
from farkle.rulebook.scores import without_history
from farkle.storage.catalogue import parse_loadout
from tests.ai.slow_solver import SlowSolver
from tests.ai.solver.test_house_rules import far_enough
from tests.kit import any_loadout, house_rules


def game(settings, target, *loadouts, preset="classic", scores=(0, 0, 0), rounds=None):
    rules = load_rules(preset, settings.split(), target=target, rounds=rounds)
    dice, names = [parse_loadout(text, rules) for text in loadouts], "ABCDE"[: len(scores)]
    return new_game(rules, names, loadouts=dice, scores=scores if any(scores) else None)


def grid_of(state):
    return grid_for(state.rules, state.players, range(len(state.players)))


def seats_of(grid, state):
    players = state.players[state.seat :] + state.players[: state.seat]
    last = state.closer if state.rules.ending == "last-turn" and not state.play_off else 0
    to_come = -1 if state.closer is None else (last - state.seat - 1) % len(players)
    scores, modes = (
        [each.score for each in players],
        [grid.mode(p.farkles, p.opened) for p in players],
    )
    return Seats(*(np.array([fact]) for fact in (scores, modes, state.seat, to_come)))


def chances(solved, state):
    """By seat, as a turn starts: it is worked out from the chances after each way to end it."""
    grid, rules, at = solved.grid, state.rules, seats_of(solved.grid, state)
    player, held = movers(grid)[state.seat], state.offer.stake if state.offer else 0
    rows = state.points_to_go // grid.step if rules.exact_finish else solved.horizon + grid.size
    stakes = grid.step * np.arange(rows + 1 + held // grid.step * (not rules.exact_finish))
    farkle, banks = endings(solved, at, stakes)
    farkle, banks = farkle[0], banks[:, 0].transpose(1, 0, 2)
    scaled = scaled_shares(banks, farkle[0])[..., 0]
    scaled[stakes < max(least_banks(grid, at.scores[0, 0], at.modes[0, 0]), 1)] = FORBIDDEN
    throws = throwing(player, scaled, banks, farkle)
    ways = throws[0, FULL], throws[held // grid.step, player.graph.node_of(state)]
    return np.roll(max(ways, key=lambda way: way[0]), state.seat)


def starting(solved, at):
    """[game, column]: as a turn starts afresh, before the last round."""
    standings = np.roll(solved.layout.standings(at.scores, at.modes), 1, axis=1).T
    chances = solved.table[(at.seat - 1) % solved.grid.sides, *standings[1:], standings[0]]
    return np.roll(chances, -1, axis=1).astype(np.float64)


def stored(solved, state):
    """The same, straight from the table where it has them."""
    if state.offer or state.closer is not None:
        return chances(solved, state)
    return np.roll(starting(solved, seats_of(solved.grid, state))[0], state.seat)


SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("preset", "target", "scores", "expected"),
    [
        ("classic", 1000, (0, 0, 0), (0.471744, 0.316242, 0.212014)),
        ("classic", 2000, (0, 0, 0), (0.417709, 0.323668, 0.258623)),
        ("classic", 2000, (500, 1500, 1000), (0.208085, 0.650873, 0.141042)),
        ("classic", 2000, (1500, 0, 1900), (0.610311, 0.035607, 0.354082)),
        ("classic", 1000, (0, 0, 0, 0), (0.412479, 0.276887, 0.185867, 0.124767)),
        pytest.param("classic", 4000, (0, 0, 0), (0.392968, 0.328295, 0.278736), marks=SLOW),
        pytest.param("box", 1500, (0, 0, 0), (0.397617, 0.326589, 0.275794), marks=SLOW),
    ],
)
def test_an_independent_solvers_figures(preset, target, scores, expected):
    start = game("", target, preset=preset, scores=scores)
    solved = solution(grid := grid_of(start))
    assert starting(solved, seats_of(grid, start))[0] == pytest.approx(expected, abs=2e-5)
    assert chances(solved, start) == pytest.approx(expected, abs=2e-5)
    np.testing.assert_allclose(solved.table.sum(axis=-1), 1, atol=1e-5)


@SLOW
def test_under_piggyback_a_player_who_cant_win_decides_who_does():
    start = game("piggyback=true", 2000, scores=(0, 1500, 1900))
    solved = solution(grid := grid_of(start))
    farkle, banks = endings(solved, seats_of(grid, start), np.array([300]))
    assert farkle[0] == pytest.approx((0.001, 0.610, 0.388), abs=5e-4)
    assert banks[0, 0, 0] == pytest.approx((0.000, 0.940, 0.060), abs=5e-4)  # with hot dice


def cap_for(start):
    rules, grid = start.rules, grid_of(start)
    if grid.chased:
        return far_enough(start)
    return max(rules.target - grid.rules.score_floor, highest_minimum(rules)) + grid.step


def agrees_with_the_slow_solver(start):
    grid, cap, source = grid_of(start), cap_for(start), random.Random(0)
    solved, slow = solve.solve_with(play_compiled, grid, lambda share: None), SlowSolver(start, cap)
    ends = [end for ends in slow.ends.values() for end in ends if end and not end.over]
    ends = [end for end in ends if max(each.score for each in end.players) < cap / 3 + 300]
    ends = [end for end in ends if len(end.play_off) != 2]  # which is a game for two
    ties = [end for end in ends if end.play_off]
    some = [each for kind in (ends, ties) for each in source.sample(kind, min(len(kind), 20))]
    for state in (start, *some):
        assert (why_estimated(state) is None) != has_kingmakers(state.rules, 3)
        found = chances(solved, state)
        if slow.cycles:  # it has no figure of its own, but can tell whether anyone could do better
            expected = slow.best_reply(state, partial(stored, solved))
            assert expected[state.seat] == pytest.approx(
                stored(solved, state)[state.seat], abs=1e-3
            )
        else:
            expected = [slow.chance(state, seat) for seat in range(3)]
        # Sweeps stop sooner than the replies round a ring do.
        assert found == pytest.approx(expected, abs=2e-4 if grid.falls else 2e-5), state


@SLOW
@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take minutes
@given(st.data())
def test_generated_rules_and_dice_agree_with_the_slow_solver(data):
    rules = without_history(data.draw(house_rules(targets=(150, 200, 300), rounds=(0,))))
    loadouts = [data.draw(any_loadout(rules)) for _ in range(3)] if rules.dice < 4 else ()
    start = new_game(rules, "ABC", loadouts=loadouts)
    grid = grid_of(start)
    assume(grid.standings < 9 and not (grid.chased and rules.throws and has_kingmakers(rules, 3)))
    assume(not grid.chased or (rules.dice < 3 and grid.standings < 5))
    assume(cap_for(start) < 1500)
    agrees_with_the_slow_solver(start)


ONES = "dice=2 scoring.single_five=0"  # short turns in large steps, for a last round


@SLOW
@pytest.mark.parametrize(
    "given",
    [
        ("dice=3 bump=0 pits=100-200", 300),
        ("dice=2 bump=swap piggyback=true opening=100", 300),
        ("dice=3 exact_finish=true piggyback=true keep_all=true throws=2", 300),
        ("dice=2 farkle_penalty=100 farkle_streak=2 score_floor=-50 hot_dice=must", 100),
        (f"{ONES} ending=last-turn bump=swap opening=200", 300),
        (f"{ONES} ending=last-turn piggyback=true tie=play-off", 200, "", "odd"),
        (f"{ONES} ending=finish-round scoring.hands.66=win head_start=50", 200),
        (f"{ONES} ending=finish-round tie=play-off farkle_penalty=all farkle_streak=1", 200),
    ],
    ids=str,
)
def test_rules_that_meet_agree_with_the_slow_solver(given):
    agrees_with_the_slow_solver(game(*given))


SMALL = game("dice=2 scoring.single_five=0 ending=last-turn piggyback=true", 200, "odd")


@SLOW
def test_numpy_solves_the_game_that_the_kernel_does():
    on_numpy, compiled = (
        solve.solve_with(backend, grid_of(SMALL), lambda share: None)
        for backend in (play_on_numpy, play_compiled)
    )
    np.testing.assert_allclose(on_numpy.table, compiled.table, atol=1e-5)
    np.testing.assert_allclose(on_numpy.last_round.afresh, compiled.last_round.afresh, atol=1e-6)


def test_a_solution_comes_back_from_disk_whole():
    shares = []
    solved, loaded = Solutions().get(grid_of(SMALL)), Solutions().get(grid_of(SMALL), shares.append)
    assert not shares
    assert cache.encode(loaded) == cache.encode(solved)
    assert (chances(loaded, SMALL) == chances(solved, SMALL)).all()


@SLOW
def test_a_child_on_one_core_finds_the_same_solution_as_three_cores_do(monkeypatch):
    grid, shares = grid_of(game("dice=3 ending=last-turn", 1200)), []
    monkeypatch.setattr(kernel, "_WORTH_SHARING", 1)
    monkeypatch.setattr(kernel, "cores", lambda: 3)
    here, apart = (
        solve.solve(grid, lambda share: None),
        solve_apart(grid, shares.append, gently=True),
    )
    assert cache.encode(apart) == cache.encode(here)
    assert shares == sorted(shares)


@pytest.mark.parametrize(
    ("start", "why"),
    [
        (game("", 50_000), r"would take about .* MB.*Lower the target"),
        (game("", None, preset="facebook"), "too large to solve"),
        (game("piggyback=true", 10_000), "too large to solve"),
        (game("", None, rounds=3), "at most 2 players, not 3"),
        (game("ending=last-turn", 300, scores=(0,) * 4), "at most 3 players, not 4"),
        (game("", 100, scores=(0,) * 5), "at most 4 players, not 5"),
    ],
)
def test_a_game_that_does_not_fit_is_refused_before_any_solving(start, why, monkeypatch):
    monkeypatch.setattr(solve, "solve", lambda *given: pytest.fail("began to solve"))
    assert not fits(grid_of(start))
    with pytest.raises(BadInput, match=why):
        Solutions().get(grid_of(start))


@SLOW
def test_replies_that_never_stop_cycling_still_give_a_table():
    grid = grid_of(game("dice=2 bump=0", 500))
    table = solve.solve_with(play_compiled, grid, lambda share: None).table
    np.testing.assert_allclose(table.sum(axis=-1), 1, atol=1e-5)


@pytest.mark.parametrize("preset", ["classic", "minimal", "box", "party"])
def test_three_fit_up_to_10000(preset):
    check(grid_of(game("", 10_000, preset=preset)))
