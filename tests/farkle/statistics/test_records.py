import asyncio
import csv
import json
import os
import random
import re
import threading
from collections import Counter
from dataclasses import replace

import pytest
from click.testing import CliRunner

import cli
from farkle import PRESETS, BadInput, Roll, load_rules
from farkle.game.actions import Total
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rooms.bot_runner import safe_move
from farkle.rulebook.dice import Die
from farkle.statistics.careers import gather
from farkle.statistics.error_rates import Errors, remember
from farkle.statistics.fair_dice import OwnThrow, audit
from farkle.statistics.records import broken
from farkle.statistics.summaries import digest
from farkle.storage import record, store
from farkle.storage.catalogue import parse_loadout
from farkle.storage.folders import saves_folder
from farkle.storage.saver import file_name
from tests.kit import play_out, table_for
from tests.tui.sitting import House
from tui.session import session
from tui.session.narration import broken_records

CLASSIC = PRESETS["classic"]


def run(*words):
    return CliRunner().invoke(cli.farkle, list(map(str, words)), catch_exceptions=False).stdout


def players(*words):
    return {each["name"]: each for each in json.loads(run("stats", "--json", *words))["players"]}


def saved(script, names="Ann Bob", rules=CLASSIC, day="2026-06-15"):
    setup = replace(table_for(rules, names.split(), "score").setup, started=f"{day}T12:00:00+00:00")
    moves = (f"total {line}" if line.isdigit() else line for line in script.split(";"))
    table = Table(setup, map(parse, moves))
    saves_folder().mkdir(parents=True, exist_ok=True)
    (saves_folder() / f"{setup.id}.jsonl").write_bytes(record.encode(table))
    return table


def test_two_spellings_are_merged_and_can_be_parted():
    saved("1000"), saved("1000", "Anne Bob")
    run("stats", "--merge", "anne", "Ann")
    assert {name: each["wins"] for name, each in players().items()} == {"Ann": 2, "Bob": 0}
    assert players("anne")["Ann"]["head_to_head"] == {"Bob": {"wins": 2, "losses": 0, "ties": 0}}
    with pytest.raises(BadInput, match="played each other"):
        run("stats", "--merge", "Bob", "Ann")
    with pytest.raises(BadInput, match="Did you mean Bob"):
        run("stats", "--merge", "Bobb", "Rob")
    run("stats", "--merge", "Anne", "Anne")
    assert players()["Anne"]["wins"] == players()["Ann"]["wins"] == 1


def test_filters_choose_the_games():
    saved("1000", day="2025-06-15"), saved("2000", "Cy Di", load_rules("zilch", target=500))
    assert list(players("--since", "2026-01")) == list(players("--rules", "zilch")) == ["Cy", "Di"]
    assert list(players("bob", "--kind", "score")) == ["Bob"]
    assert run("stats", "--kind", "network") == "No saved game matches that.\n"
    assert CliRunner().invoke(cli.farkle, ["stats", "--since", "01/02/2026"]).exit_code == 2


def test_a_forgotten_game_keeps_its_file_and_loses_its_review():
    remember(saved("1000").setup.id, [Errors("Ann", 10, 0.5)])
    [path], _ = store.saves(), saved("50")
    run("forget", path)
    assert (players()["Ann"]["wins"], players()["Ann"]["error_rate"]) == (0, None)
    run("forget", "--undo", path)
    assert (players()["Ann"]["wins"], players()["Ann"]["error_rate"]) == (1, 0.05)


def test_skips_departures_and_new_names():
    saved("100;skip;900;remove Cy;rename Bob Rob;farkle;200;end", "Ann Bob Cy")
    ann, rob, cy = map(players().get, ("Ann", "Rob", "Cy"))
    assert (rob["wins"], rob["turns"], rob["farkle_rate"], ann["farkle_rate"]) == (1, 1, 0, 0.5)
    assert (cy["games"], cy["best_turn"], list(rob["head_to_head"])) == (0, 900, ["Ann"])
    assert [each["place"] for each in json.loads(run("show", "--json"))["players"]] == [2, 1, None]


def test_a_game_on_auto_is_not_the_persons():
    table = play_out(table_for(CLASSIC), [safe_move] * 2, seed=1)
    careers = gather([digest(table), digest(table, (99, 0))]).careers
    assert (careers["ann"].games, careers["ann"].turns, careers["bob"].games) == (0, 0, 1)


def test_of_two_copies_as_full_the_records_count_the_one_that_the_stats_do():
    first = saved("900")
    os.utime(saves_folder() / f"{first.setup.id}.jsonl", (1e9, 1e9))
    (saves_folder() / "copy.jsonl").write_bytes(record.encode(Table(first.setup, [Total(500)])))
    assert players()["Ann"]["best_turn"] == 500
    assert "A new record: Ann's turn of 1,000 beats 500." in broken(saved("1000"))


def test_the_spreadsheets_points_add_up_to_the_scores():
    rules = load_rules(settings={"piggyback": True}, target=5000)
    table = saved(
        "roll 1 1 1 2 3 4;bank 1 1 1;take;1200;adjust Ann -100;skip;seat Di 450", rules=rules
    )
    rows = list(csv.DictReader(run("show", "--csv").splitlines()))
    assert [row["note"] for row in rows] == ["", "took over 1000", "adjust", "skip", "start"]
    for player in table.state.players:
        assert sum(int(r["points"]) for r in rows if r["player"] == player.name) == player.score
    assert "Round 1: Bob takes the 1,000" in run("show")


def test_the_spreadsheet_shows_a_player_coming_back_with_nothing():
    saved("500;remove Ann;seat Ann 0")
    assert run("show", "--csv").splitlines()[-1] == ",1,Ann,-500,0,start,"


def test_skill_is_charted_in_the_order_played():
    for day, error in ("2026-03-15", 0.1), ("2026-01-15", 0.4):
        remember(saved("1000", day=day).setup.id, [Errors("Ann", 10, error)])
    assert [game["error_rate"] for game in players()["Ann"]["skill"]] == [0.04, 0.01]
    assert "4.00 |####\n" in run("stats", "--ascii")
    assert "from 4.00 in the older games to 1.00" in run("stats", "--plain")


def test_a_record_needs_an_earlier_game_under_the_same_rules():
    assert broken(saved("300;200;700")) == []
    saved("5000", rules=load_rules("zilch", target=500))
    assert broken(saved("100;250;900")) == [
        "A new record: Ann's turn of 900 beats 700.",
        "A personal best: Bob's turn of 250 beats 200.",
    ]
    assert broken(saved("farkle;1000"))[-1] == "A new record: Bob's win in 1 turn beats 2."


@pytest.mark.parametrize("honest", [True, False])
def test_each_die_is_audited_against_its_own_weights(honest):
    rules, chance = load_rules("kcd2", rounds=400), random.Random(1)
    loadout = parse_loadout("weighted, devil's head, favourable", rules)
    table = Table(record.new_setup("score", rules, [Seat("Ann", loadout=loadout)]))
    swapped = {} if honest else {loadout[0]: Die("Swapped", (1,) * 6)}
    while not (state := table.state).over:
        faces = [swapped.get(die, die).face(chance.random()) for die in state.dice_in_play]
        table.submit(safe_move(state) if state.showing else Roll(faces, state.in_play))
    found = gather([digest(table)]).real_dice
    odd = [die.name for die in found.weighted if die.faces_p < 0.001]
    assert (odd, found.p_value > 0.01) == ([] if honest else [loadout[0].name], honest)


def test_a_die_with_five_faces_has_four_degrees_of_freedom():
    die, counts = Die("No twos", (1, 0, 1, 1, 1, 1)), {1: 125, 3: 75, 4: 106, 5: 94, 6: 100}
    seen = Counter({OwnThrow((die,), (face,)): count for face, count in counts.items()})
    # The statistic is 13.22, and the table's 1% point for four degrees of freedom is 13.277.
    assert audit({CLASSIC: seen}).weighted[0].faces_p == pytest.approx(0.01, abs=3e-4)


def test_the_catalogue_is_listed():
    dice = {each["name"]: each for each in json.loads(run("dice", "--json"))["dice"]}
    assert (dice["Even die"]["weights"], dice["Ci die"]["disputed"]) == ([2, 8, 2, 8, 2, 8], False)
    assert "Ci die" in run("dice")


def test_the_listing_names_a_game_that_can_be_played():
    assert json.loads(run("dice", "--json"))["catalogue"] == "kcd2"
    assert "farkle play --rules kcd2 " in run("dice")


def test_a_win_that_was_left_to_auto_is_nobodys(farkle):
    played = farkle("play", "--player=Ann", "--bot=none", "--pace=0", "--seed=1", typed="auto\n")
    assert "Ann scored" in played.stdout
    assert (players()["Ann"]["games"], players()["Ann"]["wins"]) == (0, 0)


@pytest.mark.parametrize("its_own", [True, False])
def test_only_a_games_own_private_file_says_what_a_bot_played(its_own):
    first, second = saved("roll 111234;bank 111"), saved("roll 111234;bank 111")
    for path, game in store.games(pytest.fail):
        named = game.setup.id if its_own else "an earlier game"
        store.private_file(path).write_text(json.dumps({"game": named, "bot_moves": [1, 0]}))
    assert first.state.over and second.state.over
    assert players()["Ann"]["wins"] == (0 if its_own else 2)
    assert bool(broken_records(saved("1500"), None)) == (not its_own)


def test_records_replay_only_the_saves_that_have_changed(monkeypatch):
    earlier, game = saved("700"), saved("900")
    assert broken(game) == ["A new record: Ann's turn of 900 beats 700."]
    opened, load = [], store.load
    monkeypatch.setattr(store, "load", lambda path, warn: opened.append(path) or load(path, warn))
    assert broken(game) == ["A new record: Ann's turn of 900 beats 700."]
    assert opened == []
    [path] = (path for path in store.saves() if earlier.setup.id in path.read_text())
    path.write_text(path.read_text().replace("total 700", "total 1500"))
    assert broken(game) == []
    assert opened == [path]
    path.unlink()
    saved("800")
    assert broken(game) == ["A new record: Ann's turn of 900 beats 800."]


def test_a_damaged_cache_changes_no_record(home):
    saved("700")
    expected = broken(game := saved("900"))
    (home / "cache" / "bests.msgpack").write_bytes(b"\x82\xa7vers")
    assert broken(game) == expected != []


def test_an_ending_does_not_wait_for_old_saves_and_its_record_comes_later(monkeypatch):
    saved("1000")
    read, load = threading.Event(), store.load
    monkeypatch.setattr(session, "RECORDS_PATIENCE", 0.05)
    monkeypatch.setattr(store, "load", lambda *given: read.wait(20) and load(*given))
    with asyncio.Runner() as runner:
        house = House(runner)
        keyboard = house.score()
        keyboard("target 1000;1500")
        sitting = keyboard.session
        house.run(asyncio.wait_for(sitting.until(lambda: sitting.records == ()), 10))
        assert sitting.view.ending and not any("record" in line.plain for line in sitting.log)
        read.set()
        for _ in range(200):
            if told := [line.plain for line in sitting.log if "record" in line.plain]:
                break
            house.run(asyncio.sleep(0.05))
        assert told == ["A new record: Ann's turn of 1,500 beats 1,000."]
        house.run(house.closing.aclose())


def test_a_winning_hand_that_pays_nothing_is_a_turn_and_no_farkle():
    rules = load_rules("classic", ["hands.23=win"])
    ann = gather([digest(saved("roll 223346;keep 2 3", rules=rules))]).careers["ann"]
    assert (ann.turns, ann.farkles, ann.wins) == (1, 0, 1)


def test_drills_suggest_a_name_as_the_statistics_do():
    saved("1000")
    with pytest.raises(BadInput, match="Did you mean Bob"):
        run("review", "--practice", "--player", "Bobb")


@pytest.mark.parametrize("odd", ["adjust Ann 1000", "target 2000;2000"])
def test_a_win_by_an_adjustment_or_to_a_moved_target_sets_no_record_to_beat(odd):
    saved("100;farkle;100;farkle;800")
    assert not any("win in" in told for told in broken(saved(odd)))
    assert "A new record: Ann's win in 2 turns beats 3." in broken(saved("500;farkle;500"))


def test_a_game_of_rounds_that_went_on_to_a_target_sets_no_score_to_beat():
    rules = load_rules(rounds=1)
    saved("300;farkle", rules=rules), saved("target 2000;2000", rules=rules)
    assert "A new record: Ann's score of 500 beats 300." in broken(saved("500;farkle", rules=rules))


def test_farkles_are_not_judged_by_a_bell_curve_until_it_fits_their_count():
    # One die farkles 2 times in 3, so 9 throws have a mean of 6 but a variance of only 2.
    few, enough = (audit({CLASSIC: Counter({(1,): count})}) for count in (9, 45))
    assert few.farkles_p is None
    assert enough.farkles_p < 0.001


def test_a_merged_bot_gets_no_skill_chart():
    saves_folder().mkdir(parents=True)
    for error in 0.1, 0.4:
        setup = record.new_setup("local", CLASSIC, [Seat("Ann"), Seat("Dicey", "solved")])
        table = play_out(Table(setup), [safe_move, safe_move], 1)
        (saves_folder() / f"{setup.id}.jsonl").write_bytes(record.encode(table))
        remember(setup.id, [Errors("Ann", 10, error), Errors("Dicey", 10, error)])
    run("stats", "--merge", "Dicey", "Robot")
    assert "Robot" in players()
    assert run("stats", "--plain").count("in the older games") == 1


def test_a_copy_that_was_set_aside_is_a_save_only_once_it_is_taken_up():
    path = saves_folder() / f"{saved('300').setup.id}.jsonl"
    aside = path.rename(path.with_stem(f"game.1{store.SET_ASIDE}"))
    assert not (store.saves() or store.any_saves())
    store.remember(aside)
    assert store.saves() == [aside] and store.any_saves()


def test_a_merged_name_is_followed_however_it_is_spaced():
    saved("1000")
    run("stats", "--merge", "Ann", "Anna")
    assert list(players(" Ann ")) == ["Anna"]


def test_a_game_alone_is_shown_with_a_winner_and_is_no_win():
    saved("1000", "Ann")
    assert json.loads(run("show", "--json"))["winners"] == ["Ann"]
    assert (players()["Ann"]["games"], players()["Ann"]["wins"]) == (1, 0)


def test_the_spreadsheet_has_a_row_for_each_head_start():
    table = saved("500;add Cy;300", rules=load_rules(settings={"head_start": 200}, target=5000))
    rows = list(csv.DictReader(run("show", "--csv").splitlines()))
    assert [row["player"] for row in rows if row["note"] == "start"] == ["Bob", "Cy"]
    for player in table.state.players:
        assert sum(int(r["points"]) for r in rows if r["player"] == player.name) == player.score


def test_a_name_is_spelt_everywhere_as_in_the_latest_game():
    old = saved("1000", "ANN Bob")
    os.utime(saves_folder() / f"{old.setup.id}.jsonl", (1e9, 1e9))
    saved("1000", "Ann Bob")
    assert "Ann" in players()
    assert "Ann's games now count as Cy's" in run("stats", "--merge", "ann", "Cy")


def test_a_save_is_named_for_the_day_that_the_records_give():
    for start in "2026-06-15T23:59:00-23:00", "2026-06-15T00:01:00+23:00":
        setup = replace(table_for(CLASSIC).setup, started=start)
        assert file_name(setup).startswith(f"{record.started(setup):%Y%m%d}-")


def test_no_figure_is_rounded_to_never_or_always(home):
    home.mkdir(exist_ok=True)
    (home / "dice.toml").write_text('"Lead die" = "100000:1:1:1:1:1"')
    assert re.search(r"Lead die \(yours\)\W+>99.9 +<0.1", run("dice"))
    dice = parse_loadout("lucky x6", CLASSIC)
    table = table_for(load_rules(target=1_000_000), ["Ann"], "score", [dice])
    for _ in range(40):
        table.submit(Roll((2,) * 6, tuple(range(6))))
        table.submit(parse("bank 2 2 2 2 2 2"))
    saves_folder().mkdir(parents=True, exist_ok=True)
    (saves_folder() / "twos.jsonl").write_bytes(record.encode(table))
    assert run("stats").count("< 0.001") == 2
