"""Ranking loadouts: against independent figures, and against a turn played through `apply`."""

from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import prod

import numpy as np
import pytest

from ai.loadouts.best import best_loadouts
from ai.loadouts.inventory import Inventory, read_dice
from ai.loadouts.turns import LoadoutValues
from ai.solver.solve import GAME_KEYS
from ai.turn.stakes import Terms, for_points
from farkle import BadInput, Bank, Roll, apply, legal_actions, load_rules, new_game
from farkle.rulebook.dice import ORDINARY, SIDES, Die

KCD2 = load_rules("kcd2")


def test_three_odd_three_even_and_a_devils_head():
    ranking = best_loadouts(KCD2, "odd x3, even x3, devil's head", top=50)
    first, second, *rest = ranking.loadouts
    assert (ranking.searched, ranking.exact, len(rest)) == (31, True, 29)
    assert first.dice == ("Odd die",) * 3 + ("Devil's head die",) + ("Ordinary die",) * 2
    assert second.dice == ("Odd die",) * 3 + ("Ordinary die",) * 3
    assert (first.expected, second.expected) == pytest.approx((878.510929, 809.337732), abs=1e-6)
    by_dice = {frozenset(row.dice): row.expected for row in rest}
    assert by_dice[frozenset({"Ordinary die"})] == pytest.approx(564.053367, abs=1e-6)


@pytest.mark.parametrize(
    ("dice", "cap", "points"),
    [
        ("devil x3", 4000, 864.500817),
        ("odd x2, heavenly kingdom", 2000, 764.494582),
        ("favourable x6", 4000, 2754.159521),
        ("weighted x6", 2000, 1969.222550),
    ],
)
def test_the_points_of_a_turn(dice, cap, points):
    first = best_loadouts(replace(KCD2, target=cap), dice, top=1).loadouts[0]
    assert first.expected == pytest.approx(points, abs=1e-6)


@pytest.mark.parametrize("minimum", [0, 400])
def test_the_search_agrees_with_the_main_turn_graph(minimum):
    rules = replace(KCD2, target=2000, bank_minimum=minimum)
    for row in best_loadouts(rules, "odd x2, even, devil", top=4).loadouts:
        main = for_points(rules, row.loadout, Terms(minimum, cap=rules.target))
        assert row.expected == pytest.approx(main.expected, abs=1e-6)


def by_the_engine(rules, loadout):
    """The best mean of a first turn's points, capped at the target, and its chance of a farkle."""

    @cache
    def throw(state):
        total = np.zeros(2)
        sides = [
            [(side, chance) for side, chance in zip(SIDES, die.chances, strict=True) if chance]
            for die in state.dice_in_play
        ]
        for shown in product(*sides):
            after = apply(state, Roll([side for side, _ in shown], state.in_play))[0]
            moves = legal_actions(after) if after.showing else ()
            worth = max((choose(after, move) for move in moves), default=(0, -1))
            total += prod(chance for _, chance in shown) * np.array(worth)
        return tuple(total)

    def choose(state, move):
        after = apply(state, move)[0]
        if after.over or after.stake >= rules.target:
            return rules.target, 0
        if isinstance(move, Bank):
            return after.players[0].score, 0
        return throw(replace(after, kept=after.kept if after.sets else ()))

    points, farkles = throw(new_game(rules, "AB", loadouts=[loadout]))
    return points, -farkles


TRIAL_DICE = [
    Die("A", (3, 1, 0, 0, 0, 0, 2)),
    Die("B", (1, 5, 0, 0, 2, 0)),
    Die("C", (2, 3, 1, 0, 0, 0)),
    Die("D", (0, 4, 0, 0, 1, 1)),
]


@pytest.mark.parametrize(
    "settings",
    [
        "dice=1",
        "dice=3 bank_minimum=200 hot_dice=must target=620",
        "dice=3 exact_finish=true",
        "dice=4 exact_finish=true confirm=alike",
        "dice=3 keep_all=true scoring.no_score=150",
        "dice=3 toxic=22 scoring.hands.35=150 scoring.hands.111=win",
        "dice=4 add_to_triple=true",
    ],
)
@pytest.mark.slow
def test_house_rules_agree_with_the_engine(settings):
    rules = load_rules("classic", settings.split(), target=600)
    rows = best_loadouts(rules, TRIAL_DICE, top=99).loadouts
    for row in [row for row in rows if ORDINARY not in row.loadout][::3]:
        points, farkles = by_the_engine(rules, row.loadout)
        assert row.expected == pytest.approx(points, abs=1e-9)
        assert row.farkle_rate == pytest.approx(farkles, abs=2e-6)


@pytest.mark.parametrize("settings", ["", "bank_minimum=600 hot_dice=must", "exact_finish=true"])
def test_the_bound_never_rules_out_a_loadout_that_reaches_the_bar(settings):
    rules = load_rules("kcd2", ["dice=4", *settings.split()], target=2000)
    owned = Inventory(read_dice("all", rules)[:16] * 2, rules.dice)
    turns, every = LoadoutValues(rules, owned), np.vstack(list(owned.every()))
    points = turns.points(every)
    for bar in np.quantile(points, [0.1, 0.5, 0.99]):
        assert (turns.bounds(every, bar)[points >= bar] >= bar).all()
    assert (turns.bounds(every, points.max()) < points.max()).mean() > 0.5
    for exhaustive in (True, False):
        ranking = best_loadouts(rules, read_dice("all", rules)[:16] * 2, exhaustive=exhaustive)
        found = [row.expected for row in ranking.loadouts]
        assert found == pytest.approx(np.sort(points)[:-11:-1], rel=1e-5)
        assert ranking.exact == exhaustive


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_every_loadout_is_listed_once(size):
    dice = read_dice("odd x4, even x2, lucky, devil, ci, lu, hugo", KCD2)  # Ci and Lu are alike
    owned = Inventory(dice, size)
    listed = [owned.dice(tuple(row)) for part in owned.every() for row in part]
    wanted = combinations(dice + [ORDINARY] * size, size)

    def chances(loadouts):
        return [tuple(sorted(die.chances for die in loadout)) for loadout in loadouts]

    assert sorted(chances(listed)) == sorted(set(chances(wanted)))
    assert len(listed) == owned.count()
    assert all(each.count(die) <= dice.count(die) for each in listed for die in dice[:-1])


def test_against_other_dice_the_chance_of_winning_decides():
    shares = []
    ranking = best_loadouts(
        replace(KCD2, target=2000), "weighted", against="ordinary", progress=shares.append
    )
    assert [row.win for row in ranking.loadouts] == pytest.approx([0.735996, 0.579642], abs=5e-6)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Odd die\nOdd die\nDevil's head die\n", "utf-8"),
        ("My dice:\r\n\r\n- 2x odd  # from Trosky\r\n- Devil’s Head", "cp1252"),
        ('sep=;\nDie name;Qty\n"Odd die";2\nDEVILS HEAD;1\nEven die;0\n;\n', "utf-8-sig"),
        ("Henry's bag,,\nDie,Where,Count\nOdd,Trosky,2.0\nDevil,,1\nTotal,,3\n", "utf-8"),
        ("Count\tDie\n2\tOdd\n1\tDevil's head\n", "utf-16"),
    ],
)
def test_an_inventory_file_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "bag").write_bytes(text.encode(encoding))
    assert read_dice(path, KCD2) == read_dice(str(path), KCD2) == read_dice("odd x2, devil", KCD2)


def test_a_spreadsheets_missing_count_is_not_guessed(tmp_path):
    (path := tmp_path / "bag.csv").write_text("Die,Count\nOdd,\n")
    with pytest.raises(BadInput, match=r"bag.csv: The count of 'Odd' must be a whole number"):
        read_dice(path, KCD2)


@pytest.mark.parametrize(
    ("settings", "inventory", "cause"),
    [
        ("", "od, weigthed", "Did you mean Odd die"),
        ("", "no-such-bag.txt", "Can't read no-such-bag.txt"),
        ("", " ", "has no dice"),
        ("", ",".join(f"{n}:1:1:1:1:1" for n in range(2, 200)), "up to 100 different"),
        ("keep_all=true exact_finish=true", "odd", "both keep_all and exact_finish"),
        ("scoring.single_five=51 target=5000", "odd", "up to a target of 4,000"),
    ],
)
def test_what_cannot_be_ranked_is_refused_with_the_cause(settings, inventory, cause):
    with pytest.raises(BadInput, match=cause):
        best_loadouts(load_rules("kcd2", settings.split()), inventory)


def test_a_rule_that_the_search_does_not_know_is_refused(monkeypatch):
    monkeypatch.setattr("ai.solver.solve.GAME_KEYS", GAME_KEYS - {"piggyback"})
    with pytest.raises(BadInput, match="under piggyback"):
        best_loadouts(replace(KCD2, piggyback=True), "odd")


@pytest.mark.parametrize("setting", ["farkle_penalty=last", "bump=last"])
def test_every_rule_that_the_solver_takes_can_be_ranked_under(setting):
    plain, found = (best_loadouts(load_rules("kcd2", each), "odd") for each in ([], [setting]))
    assert found.loadouts == plain.loadouts
