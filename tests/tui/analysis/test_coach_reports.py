"""`advise`, `strategy`, `odds` and `review` under house rules and with weighted dice."""

import json
import re

import pytest
from click.testing import CliRunner

import cli
from ai.coaching.cheat_sheet import cheat_sheet
from ai.coaching.results import advise, game_review
from ai.coaching.review import judged
from ai.players.registry import make_bot
from farkle import BadInput, Roll, apply, load_rules, new_game
from farkle.game.notation import parse
from farkle.statistics.error_rates import reviews
from farkle.storage import record
from farkle.storage.catalogue import parse_loadout
from tests import in_process
from tests.kit import play_out, table_for


def invoke(line, *more):
    return CliRunner().invoke(cli.farkle, [*line.split(), *more], catch_exceptions=False)


def run(line, *more):
    return " ".join(invoke(line, *more).stdout.split())


def answer(line, *more):
    return json.loads(invoke(line, *more, "--json").stdout)


def saved(tmp_path, table):
    (path := tmp_path / "game.jsonl").write_bytes(record.encode(table))
    return str(path)


def scored(*lines, **changes):
    table = table_for(load_rules("classic", changes), kind="score")
    for line in lines:
        table.submit(parse(line))
    return table


@pytest.mark.parametrize("target", ["--target 100", "--set target=100"])
def test_a_target_counts_without_scores(target):
    assert answer(f"advise 1 2 3 3 4 6 {target}")["moves"][0]["action"] == "bank"


@pytest.mark.parametrize(
    "line",
    [
        "advise 1 --rounds 3",
        "strategy --rounds 3",
        "odds --seed 1",
        "length --seed 1",
        "odds --set rounds=3",
        "strategy --set Rounds=3",
        "advise 1 --set rounds=3",
    ],
)
def test_a_flag_that_changes_nothing_says_so(line):
    assert "makes no difference" in invoke(line).stderr


def test_the_penalty_counts_without_scores():
    bank, keep = answer("advise 5 2 3 --turn 100 --set farkle_penalty=500 --set farkle_streak=1")[
        "moves"
    ]
    assert (bank["action"], bank["expected"]) == ("bank", 150)
    assert keep["expected"] < 212 - 500 * 4 / 9


def test_the_sentence_and_the_table_give_one_figure():
    page = run("advise 5 2 3 4 --turn 250 --rules facebook --scores 1000 --farkles 2")
    assert "against 188 for keep 5" in page
    assert "28% 188.2" in page
    assert "--scores" not in page


@pytest.mark.parametrize(
    ("loadout", "points"), [("ordinary", 427.343828), ("ordinary x5, aranka", 502.948319)]
)
def test_the_best_move_under_a_cap_is_as_published(loadout, points):
    """The figures are from the tests of yawkat/kcd2dicesim."""
    found = answer("advise 1 2 2 3 3 4 --cap 3000 --rules kcd2 --loadout", loadout)
    assert found["moves"][0]["expected"] == pytest.approx(points, abs=1e-6)
    assert found["exact"]


def test_a_throw_is_typed_in_the_order_of_its_dice():
    dice = "weighted, odd x2, devil's head"
    best = answer("advise 1 - 2 J 3 1 --turn 100 --loadout", dice)["moves"]
    singles = [move["letters"] for move in best if (move["action"], move["dice"]) == ("keep", [1])]
    assert singles == ["F", "A"]
    assert "You threw A1 C2 DJ E3 F1" in run("advise 1 - 2 J 3 1 --loadout", dice)
    for typed, cause in (("1 2 3", 'type "-" for each'), ("J 1 2 3 4 4", "never shows J")):
        with pytest.raises(BadInput, match=cause):
            run(f"advise {typed} --loadout", dice)


@pytest.mark.parametrize(
    ("line", "action", "why"),
    [
        ("--offer 4 --turn 900 --set piggyback=true", "take", "Starting with 900 is worth a 16%"),
        ("--offer 1 --turn 300 --set piggyback=true", "fresh", "is not worth a 67%"),
        ("--offer 5 --turn 900 --set piggyback=true --scores 0,900", "take", "to win, against"),
        ("6 2 3 --aside 666 --turn 600 --set add_to_triple=true", "keep", "farkle 25% of the time"),
        ("1 1 5 --set exact_finish=true --scores 850,0", "bank", "lands exactly"),
        ("1 2 --turn 800 --set exact_finish=true", "bank", "more turns to finish"),
        ("2 3 1 --set scoring.hands.23=win", "bank", "wins the game right away"),
        ("1 1 2 3 4 4 --set keep_all=true", "keep", "farkle only 16% of the time"),
    ],
)
def test_advice_follows_each_rule(line, action, why):
    found = answer(f"advise {line}")
    assert found["moves"][0]["action"] == action
    assert why in found["why"]
    assert found["exact"] or "Approximate" in run(f"advise {line}")


@pytest.mark.parametrize(
    ("line", "why"),
    [("1 2 2 --set toxic=22", "toxic"), ("1 2 --turn 950 --set exact_finish=true", "past the")],
)
def test_a_lost_turn_gives_its_cause(line, why):
    found = answer(f"advise {line}")
    assert not found["moves"]
    assert why in found["why"]


def test_advice_for_points_says_what_a_rivals_piggyback_changes():
    found = answer("advise 1 2 3 3 4 --turn 1000 --set piggyback=true")
    assert found["moves"][0]["action"] == "bank"
    assert found["notes"][0].endswith("With it, keep 1 is better.")


def test_the_cheat_sheet_for_piggybacks_and_an_exact_finish():
    line = "strategy --set piggyback=true --set exact_finish=true"
    found, page = answer(line), invoke(line).stdout
    takes = found["piggyback"]["take_at"]
    assert takes == sorted(takes, reverse=True)
    assert found["piggyback"]["bank_at"][3] != found["bank_at"][3]
    nearest = found["finish"][0]
    assert nearest["this_turn"] == pytest.approx(1 - (5 / 6) ** 6)  # any 5 lands on 50
    assert nearest["turns"] == pytest.approx(1 / nearest["this_turn"])
    assert "When to piggyback" in page
    assert "How to hit the target exactly" in page
    assert max(map(len, page.splitlines())) <= 80


def test_the_cheat_sheet_for_a_loadout():
    found = answer("strategy --cap 4000 --loadout", "odd x2, heavenly kingdom")
    assert (found["expected"], found["exact"]) == (pytest.approx(802.843100, abs=1e-4), True)
    assert found["keep_first"][0] == "Ordinary die"
    assert "set aside Ordinary, then" in run("strategy --cap 4000 --loadout weighted")


def test_the_odds_know_each_rule_and_die():
    six = answer("odds --set toxic=2222 --set scoring.hands.111111=win")["dice"]["6"]
    assert (six["toxic"], six["wins"], six["farkles"]) == (406, 1, 1440 + 406)
    assert answer("odds --set add_to_triple=true")["dice"]["1"]["beside_triple"]["4"] == 0.5
    left = answer("odds --loadout weighted")["dice"]["1"]["left"]
    assert [each["farkle"] for each in left] == pytest.approx([4 / 15, 4 / 6])
    assert "1 die 26.67% Weighted 66.67%" in run("odds --loadout weighted")


def test_a_first_review_is_a_lesson_and_no_grade(tmp_path):
    turns = ("roll 1 1 1 2 3 4", "keep 1 1 1", "roll 2 3 4", "roll 1 1 1 2 3 4", "bank 1 1 1")
    path = saved(tmp_path, scored(*turns))
    lines = invoke("review", path).stdout.splitlines()
    assert lines[1].startswith("Bob won")
    assert lines[2].startswith("Ann: bank sooner")
    page = run("review", path)
    assert "% in chance of winning" in page
    assert not re.search(r"\d points", page)
    assert "Grade" not in page
    assert [player["grade"] for player in answer("review", path)["players"]] == [None, None]


def test_a_poor_piggyback_is_reviewed_and_practised(tmp_path, farkle):
    turns = ("roll 2 2 2 3 4 6", "keep 2 2 2", "roll 5 5 3", "bank 5 5", "take", "roll 2")
    path = saved(tmp_path, scored(*turns, piggyback=True))
    assert answer("review", path)["lesson"].startswith("Bob: start fresh")
    assert "offer of 300 with 1 die. Played take; best was fresh." in run("review", path)
    again = farkle("review", path, "--practice", typed="fresh\n")
    assert "Right: that is the best move." in again.stdout
    assert "Bob may take the 300 and throw 1 die" in again.stdout
    for right, lines in (1, ("n", "f", "Start fresh")), (0, ("y", "t", "piggyback", "take it")):
        for line in lines:
            said = in_process.run("review", path, "--practice", typed=f"x\n{line}\n").stdout
            assert 'Type "take", "fresh"' in said and f"got {right} of 1" in said


def test_a_game_of_totals_has_no_lesson_to_give(tmp_path):
    path = saved(tmp_path, scored("total 300", "skip", "adjust Ann -100", "total 500", "end"))
    found = answer("review", path)
    assert "No throws were recorded" in found["lesson"]
    assert "scorekeeper's changes" in " ".join(found["notes"])


@pytest.mark.parametrize(
    "changes",
    [
        {"piggyback": True, "add_to_triple": True},
        {"exact_finish": True, "keep_all": True, "farkle_penalty": "all", "farkle_streak": 2},
        {"tie": "play-off", "ending": "finish-round", "scoring.hands": {"6 6 6": "win"}},
    ],
)
def test_luck_and_error_explain_a_game_under_house_rules(changes):
    rules = load_rules(
        "minimal" if "tie" in changes else "classic", {"dice": 4, **changes}, target=500
    )
    dice = [(), parse_loadout("weighted, devil's head", rules)]
    for seed in range(4):
        bots = [make_bot("perfect"), make_bot("rookie", seed=seed)]
        found = game_review(judged(play_out(table_for(rules, loadouts=dice), bots, seed)))
        me, rival = found.players
        swing = me.luck - rival.luck - me.error + rival.error
        assert (found.exact, me.error) == (True, 0)
        assert me.result - me.start == pytest.approx(swing, abs=1e-4)


def test_each_call_is_its_commands_json_and_writes_no_records(tmp_path, capsys):
    rules, table = load_rules("classic"), scored("roll 1 1 1 2 3 4", "keep 1")
    state = apply(new_game(rules, "AB", scores=[200, 500]), Roll((1, 5, 5, 2, 3, 3)))[0]
    results = advise(state), cheat_sheet(rules, cap=2000), game_review(judged(table))
    assert (capsys.readouterr(), reviews()) == (("", ""), {})
    assert [result.to_dict() for result in results] == [
        answer("advise 155233 --scores 200,500"),
        answer("strategy --cap 2000"),
        answer("review", saved(tmp_path, table)),
    ]


@pytest.mark.parametrize(
    "rule", ["piggyback=true", "exact_finish=true", "scoring.hands.111111=win"]
)
def test_a_cheat_sheet_with_any_estimate_is_not_exact(rule):
    assert answer("strategy --set", "opening=500")["exact"]
    found = answer("strategy --set", rule)
    assert not found["exact"]
    assert found["notes"]


@pytest.mark.slow
def test_a_cheat_sheet_with_very_many_stakes_reports_its_progress():
    rules = load_rules("classic", ["scoring.single_one=100000", "scoring.single_five=1"])
    assert not cheat_sheet(rules, (told := []).append).exact
    assert told == sorted(set(told))
    assert (told[0] < 0.1, len(told) > 5, told[-1]) == (True, True, 1)


@pytest.mark.parametrize("line", ["solve 500 --scores 375,0", "advise 152 --turn 75"])
def test_a_position_from_which_nobody_could_finish_exactly_is_refused(line):
    with pytest.raises(BadInput, match="multiples of 50"):
        invoke(line, "--set", "exact_finish=true")


def test_advice_for_an_exact_finish_names_the_target_that_it_plays_for():
    said = run("advise 152 --turn 100 --set exact_finish=true")
    assert "house rules, to 1,000" in said
    assert "You have 0" in said


def test_a_cap_is_not_said_to_bind_win_chances():
    assert "Win chances have no such limit" in run("advise 152 --cap 200 --target 300 --scores 0,0")


def test_a_capped_turn_is_banked_at_the_cap_at_the_latest():
    assert "6 dice (hot) the limit" in run("strategy --cap 1000")


def test_advice_on_an_offer_names_the_dice_that_would_be_thrown():
    said = run("advise --offer 2 --turn 300 --set piggyback=true --loadout odd")
    assert "Dice: Odd (A), Ordinary (B)." in said


def test_alone_with_a_loadout_throwing_on_past_the_target_has_its_price():
    bank, *others = answer("advise 111234 --scores 0 --loadout odd")["moves"]
    (keep,) = (move for move in others if move["dice"] == bank["dice"])
    assert (bank["action"], bank["expected"]) == ("bank", 1000)
    assert keep["expected"] == pytest.approx(1000 * (1 - 60 / 216))


def test_advice_without_scores_says_that_it_takes_you_to_have_opened():
    assert "first bank needs 500" in run("advise 123346 --rules box --target 2000")
    assert "assumes" not in run("advise 123346 --rules box --target 2000 --scores 0")


def test_dice_set_aside_must_be_part_of_the_stake():
    with pytest.raises(BadInput, match="400 at stake"):
        invoke("advise 442 --aside 444 --set add_to_triple=true")


def test_the_movers_dice_go_to_the_movers_seat():
    line = "solve 300 --scores 100,200 --seat 2 --loadout weighted"
    assert "Dice for seat 2: Weighted, Ordinary x5." in run(line)
    swapped = answer("solve 300 --loadout ordinary --loadout weighted")
    assert answer(line)["first_player_wins"] == swapped["first_player_wins"]
