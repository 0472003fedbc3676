import json
import random
from collections import Counter

import pytest

from farkle import PRESETS, Keep, Roll, legal_actions, load_rules
from farkle.game.actions import Farkle, Total
from farkle.game.table import Table
from farkle.rooms.bot_runner import safe_move
from farkle.rooms.rollers import seeded_roller
from farkle.rulebook.scoring import keeps
from farkle.statistics.careers import gather
from farkle.statistics.fair_dice import audit
from farkle.statistics.summaries import GAMES_A_CORE, digest
from farkle.storage import record
from tests.kit import play_out, table_for

CLASSIC = PRESETS["classic"]


def stats_of(tables):
    return gather(map(digest, tables))


def real_game(seed, weights=(1,) * 6, *, spell_out_farkles=True):
    chance, table = random.Random(seed), table_for(load_rules(rounds=300), kind="score")
    while not (state := table.state).over:
        if state.showing:
            keep, *others = legal_actions(state)
            bank = next(move for move in others if not isinstance(move, Keep))
            table.submit(bank if state.stake > 300 else keep)
            continue
        throw = Roll(chance.choices(range(1, 7), weights, k=state.dice_left))
        lazy = not spell_out_farkles and state.stake and not keeps(state.rules, throw.dice)
        table.submit(Farkle() if lazy else throw)
    return table


@pytest.mark.slow
def test_records_and_head_to_head(farkle):
    farkle("score", "--player=Ann", "--player=Bob", typed="600\nfarkle\n400\nagain\n1500\n")
    farkle("score", "--player=ANN", "--player=bob", typed="1000\n")
    farkle("score", "--player=Ann", "--player=Cy", typed="farkle\n50\n")
    stats = farkle.json("stats")
    ann, bob, cy = stats["players"]
    assert (stats["games"], stats["unfinished"]) == (3, 1)
    assert [(p["games"], p["wins"]) for p in (ann, bob, cy)] == [(3, 2), (3, 1), (0, 0)]
    assert (ann["average_turn"], ann["farkle_rate"], ann["best_turn"]) == (500, 0.25, 1000)
    assert ann["head_to_head"] == {bob["name"]: {"wins": 2, "losses": 1, "ties": 0}}
    assert f"2-1 against {bob['name']}" in farkle("stats").stdout


def test_no_games_is_no_error(farkle):
    assert farkle.json("stats")["players"] == []
    assert "farkle play" in farkle("stats").stdout


def test_a_game_saved_twice_counts_once_by_its_longer_copy():
    game = real_game(1)
    assert stats_of([Table(game.setup, game.entries[:9]), game, game]) == stats_of([game])


def test_real_dice_are_audited_apart_from_the_computers():
    stats = stats_of([real_game(1, (1, 1, 1, 1, 1, 1.5))])
    assert "don't look like fair" in stats.real_dice.verdict
    assert (stats.computer_dice.throws, stats.computer_dice.p_value) == (0, None)


@pytest.mark.parametrize("spelt", [True, False])
def test_fair_dice_pass_even_when_farkles_are_not_written_out(spelt):
    found = stats_of(real_game(seed, spell_out_farkles=spelt) for seed in range(8)).real_dice
    assert found.verdict == "These look like fair dice."
    assert found.farkles == pytest.approx(found.expected_farkles, rel=0.08)


def test_the_p_value_matches_the_chi_square_table():
    seen = Counter({(1,): 127, (2,): 73, (3,): 103, (4,): 97, (5,): 104, (6,): 96})
    # The statistic is 15.08, and the table's 1% point for five degrees of freedom is 15.086.
    assert audit({CLASSIC: seen}).faces_p == pytest.approx(0.01, abs=5e-5)


def test_many_saves_are_each_counted_once_across_the_cores(farkle, home):
    (home / "saves").mkdir(parents=True)
    (home / "saves" / "bad.jsonl").write_text("{}")
    for n in range(games := 2 * GAMES_A_CORE + 1):
        table = table_for(CLASSIC, kind="score")
        table.submit(Total(1000))
        (home / "saves" / f"{n}.jsonl").write_bytes(record.encode(table))
    done = farkle("stats", "--json")
    assert json.loads(done.stdout)["players"][0]["wins"] == games
    assert done.stderr.count("Skipped") == 1


def test_fair_dice_pass_when_only_each_turns_first_throw_is_entered():
    roller, table = seeded_roller(5), table_for(load_rules(rounds=600), kind="score")
    while not table.state.over:
        if (state := table.submit(Roll(roller(6))).after).showing:
            state = table.submit(legal_actions(state)[0]).after
            paid = next(iter(keeps(CLASSIC, roller(state.dice_left)).values()), None)
            table.submit(Total(state.stake + paid.points) if paid else Farkle())
    assert stats_of([table]).real_dice.verdict == "These look like fair dice."


def test_a_seeded_game_played_again_is_no_evidence_about_the_dice():
    games = [play_out(table_for(CLASSIC), [safe_move] * 2, seed=1) for _ in range(12)]
    assert stats_of(games).games == 12
    assert stats_of(games).computer_dice == stats_of(games[:1]).computer_dice


def test_far_too_many_farkles_are_caught_in_a_few_throws():
    throws = {(1, 2, 3, 4, 5, 6): 200, (2, 2, 3, 3, 4, 6): 10, (2, 3, 4, 4, 6, 6): 10}
    found = audit({PRESETS["classic"]: Counter(throws | {(1, 1, 1, 5, 5, 5): 10})})
    assert (found.farkles, round(found.expected_farkles, 1)) == (20, 7.1)
    assert found.farkles_p < 0.0002 and not found.looks_fair
