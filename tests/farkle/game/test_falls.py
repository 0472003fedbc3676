"""Pits, bumps, and a penalty that undoes a bank."""

import pytest

from farkle import BadInput, Bank, IllegalAction, Rules, legal_actions, load_rules
from farkle.game.actions import Bumped
from farkle.game.notation import parse
from farkle.rulebook.playable import playable_with
from farkle.rulebook.scores import without_history
from farkle.storage.catalogue import parse_loadout
from farkle.storage.rules_file import typed_rules
from farkle.words.narration import needs, tell_move
from farkle.words.preview import preview
from farkle.words.rule_card import rule_card
from farkle.words.standings import highlights, sheet
from tests.kit import played, scores

PITS = "pits=[[500, 1000], [1500, 2000]]"


def game(changes, script, names="AB"):
    """To 4,000. A bare number in the script is a turn's total, and 0 is a farkle."""
    lines = [
        "farkle" if line == "0" else f"total {line}" if line.isdigit() else line
        for line in script.split(", ")
    ]
    return played(", ".join(lines), "classic", "target=4000", *changes.split("; "), names=names)


def told(table):
    return [line.plain for line in tell_move(table.moves[-1], frozenset())]


@pytest.mark.parametrize(
    ("changes", "score", "least"),
    [
        (PITS, 450, 0),
        (PITS, 500, 500),
        (PITS, 950, 50),
        (PITS, 1000, 0),
        (PITS, 1600, 400),
        (f"{PITS}; bank_minimum=300", 900, 300),
        ("pits=500-1000, 600-1400", 700, 700),
        ("pits=3500-5000", 3600, 400),
        ("pits=3500-5000; rounds=9", 3600, 1400),
    ],
)
def test_a_bank_from_a_pit_must_reach_its_end(changes, score, least):
    assert game(changes, f"adjust A +{score}").state.minimum == least


def test_a_pit_holds_dice_and_typed_totals_alike():
    table = game(PITS, "600, 0")
    assert needs(table.state) == "400 to get out of the pit"
    with pytest.raises(IllegalAction, match="400 to get out of the pit; this is 350"):
        table.submit(parse("total 350"))
    table.submit(parse("roll 1 3 3 3 4 6"))
    assert [m.dice for m in legal_actions(table.state) if isinstance(m, Bank)] == [(1, 3, 3, 3)]
    with pytest.raises(IllegalAction, match="100 short"):
        table.submit(Bank((3, 3, 3)))


def test_a_piggyback_counts_towards_getting_out_of_a_pit():
    assert scores(game(f"{PITS}; piggyback=true", "500, fresh, 450, take, 500")) == [1000, 450]


@pytest.mark.parametrize(
    ("changes", "script", "expected"),
    [
        ("bump=none", "600, 600", [600, 600, 0]),
        ("bump=0", "600, 600", [0, 600, 0]),
        ("bump=0", "600, 650", [600, 650, 0]),
        ("bump=500", "600, 600", [500, 600, 0]),
        ("bump=500", "500, 500", [0, 500, 0]),
        ("bump=500", "600, 0, 500, 0, 600", [500, 600, 500]),
        ("bump=swap", "600, 200, 0, 0, 400", [200, 600, 0]),
        ("bump=0; head_start=300", "300", [300, 0, 0]),
        ("bump=last; head_start=300", "300", [300, 300, 300]),
        ("bump=last", "200, 0, 0, 400, 600", [200, 600, 0]),
        ("bump=last", "200, 0, 0, 400, 600, 200", [0, 600, 200]),
        # A falls on C, who falls too.
        ("bump=last", "100, 0, 50, 200, 0, 0, 400, 0, 250, 0, 700", [300, 700, 50]),
        ("bump=0", "600, remove A, 600", [600, 600, 0]),
        ("bump=0; farkle_penalty=300; farkle_streak=1", "600, 300, 100, 0", [300, 300, 100]),
        ("bump=0; farkle_penalty=500; farkle_streak=2", "0, 0, 50, 0, 0, 50, 100, 100",
         [-400, -400, 100]),
        ("bump=last; farkle_penalty=100; farkle_streak=1", "300, 100, 50, 500, 100, 50, 0, 500",
         [300, 700, 100]),
        ("bump=last", "300, 0, 0, 500, adjust A -100, 700", [300, 700, 0]),
        ("bump=last", "300, 0, 0, 500, adjust A +100, 900", [400, 900, 0]),
    ],
)  # fmt: skip
def test_where_scores_land(changes, script, expected):
    assert scores(game(changes, script, "ABC")) == expected


@pytest.mark.parametrize(
    ("changes", "script", "score"),
    [
        ("farkle_streak=2", "300, 500, 0", 800),
        ("farkle_streak=2", "300, 500, 0, 0", 300),
        ("farkle_streak=1", "300, 500, 0, 0, 0", 0),
        ("farkle_streak=1", "300, 500, 0, 100, 0", 300),
        ("farkle_streak=1; toxic=22", "300, 500, roll 1 1 2 2 3 4", 300),
        ("farkle_streak=1; exact_finish=true", "300, 3650, roll 1 2 3 4 6 6", 300),
        ("farkle_streak=1; opening=500", "500, 0, 100", 100),
    ],
)
def test_a_streak_undoes_the_latest_bank_that_still_stands(changes, script, score):
    assert scores(game(f"farkle_penalty=last; {changes}", script, "A")) == [score]


def test_a_bank_that_was_bumped_away_is_not_lost_again():
    table = game("bump=swap; farkle_penalty=last; farkle_streak=1", "300, 200, 500, 600, 0")
    assert [step.after.players[0].score for step in table.moves] == [300, 300, 800, 200, 0]


def test_the_fallen_stay_opened_and_may_piggyback():
    state = game("bump=0; opening=500; piggyback=true", "500, 500").state
    assert (state.player.score, state.minimum, state.offer.stake) == (0, 0, 500)


@pytest.mark.parametrize("ending", ["last-turn", "finish-round"])
def test_landing_on_the_leader_in_the_last_round_wins(ending):
    table = game(f"bump=0; ending={ending}; tie=play-off", "4000, 4000, 100", "ABC")
    assert (scores(table), table.state.winners) == ([0, 4000, 100], (1,))


@pytest.mark.parametrize("change", ["adjust C +50", "adjust A +50", "remove D"])
def test_mending_the_sheet_gives_a_fallen_leader_no_extra_turn(change):
    last = "0" if change == "remove D" else "0, 0"
    table = game("bump=0; ending=last-turn", f"4000, 4000, {change}, {last}", "ABCD")
    assert table.state.winners == (1,)


def test_a_winning_hand_bumps_nobody():
    table = game("bump=0; scoring.hands.111=win", "1000, roll 1 1 1 2 3 4, keep 111")
    assert table.state.winners == (1,)
    assert scores(table) == [1000, 1000]


def test_corrections_make_and_unmake_bumps():
    table = game("bump=last", "200, 100, 400, 500")
    for line, expected in [
        ("undo", [600, 100]),
        ("redo", [200, 600]),
        ("edit 2 150", [600, 650]),
        ("edit 2 200", [400, 700]),
    ]:
        table.submit(parse(line))
        assert scores(table) == expected


def test_an_edit_that_would_strand_a_later_bank_in_a_pit_is_refused():
    with pytest.raises(IllegalAction, match=r"turn 3 .* out of the pit"):
        game(PITS, "300, 0, 100, edit 1 500")


def test_a_bump_is_foretold_told_and_put_on_the_sheet():
    table = game(f"bump=swap; {PITS}", "1000, 600, 0, roll 4 4 4 2 3 6")
    foretold = preview(table.state, Bank((4, 4, 4))).line.plain
    assert "for a score of 1,000, which bumps A back to 600" in foretold
    assert table.submit(Bank((4, 4, 4))).events[-1] == Bumped(0, 400, 600, 1)
    assert told(table)[-1] == (
        "Bump! B lands on A's 1,000, so A falls to 600, in a pit that ends at 1,000."
    )
    last = sheet(table)[-1]
    assert (last.label, [cell and cell.text for cell in last.cells]) == ("bumped", ["-400", None])
    assert highlights(table)[-1].plain == "Biggest bump: A fell 400 in round 2."


def test_a_penalty_is_foretold_only_as_far_as_the_floor():
    table = game("farkle_penalty=500; farkle_streak=2; score_floor=0", "200, 0", "A")
    assert needs(table.state) == "a farkle now costs 200"


def test_the_penalty_is_foretold_and_told():
    table = game("farkle_penalty=last; farkle_streak=2", "300, 500, 0", "A")
    assert needs(table.state) == "a farkle now costs your latest bank of 500"
    table.submit(parse("farkle"))
    assert told(table)[-1] == "2 farkles in a row cost A the latest bank of 500, leaving 300."


def test_the_card_says_how_a_bump_meets_the_other_rules():
    rules = load_rules("box", ["bump=0", "piggyback=true", "tie=play-off", PITS])
    card = " ".join(rule_card(rules).conditions)
    for words in (
        "fall to 0",
        "first bank does not come back",
        "play-off, landing",
        "no extra turn",
        "500 to 1,000",
    ):
        assert words in card


@pytest.mark.parametrize(
    "typed",
    [
        "[[100,200],[1500,2000]]",
        "[[1,500, 2,000], [100, 200]]",
        "100-200,1500-2000",
        "100-200,1,500-2,000",
        "100 to 200 and 1,500 to 2k",
        "100–200; 1.500–2.000",
        [(100, 200), ["1,500", "2k"]],
    ],
    ids=str,
)
def test_pits_as_people_type_them(typed):
    assert load_rules("party", {"pits": typed}).pits == ((100, 200), (1500, 2000))


@pytest.mark.parametrize(
    ("typed", "bump"), [("0", 0), (0, 0), ("1k", 1000), ("off", "none"), (False, "none"),
                        (None, "none"), (" Swap", "swap")],
)  # fmt: skip
def test_a_bump_to_0_is_not_a_bump_turned_off(typed, bump):
    assert load_rules(Rules(bump="last"), {"bump": typed}).bump == bump


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("pits=500", "pairs of scores"),
        ("pits=500-1000,1500", "pairs of scores"),
        ("pits=-500-1000", "pairs of scores"),
        ("pits=1000-500", "not from 1,000 to 500"),
        ("pits=20000-21000", "before the first pit"),
        ("pits=0-9000; dice=3", "get out of the pit from 0 to 9,000"),
        ("bump=true", "a number, none, swap or last"),
        ("bump=-50", "from 0 to"),
        ("bump=25; exact_finish=true", "bump must be a multiple of 50"),
        ("farkle_penalty=last; score_floor=-100", "no effect"),
    ],
)
def test_rules_that_are_refused(changes, cause):
    with pytest.raises(BadInput, match=cause):
        typed_rules("party", changes.split("; "))


def test_dice_that_could_never_get_out_of_a_pit_are_refused():
    dice = parse_loadout("1:0:0:0:0:0, 0:1:0:0:0:0", rules := load_rules("classic", ["dice=2"]))
    playable_with(rules, dice)
    with pytest.raises(BadInput, match="200 to bank"):
        playable_with(load_rules(rules, ["pits=100-300"]), dice)


def test_only_rules_with_a_history_need_a_stand_in():
    assert without_history(rules := Rules(bump=0, farkle_penalty="all")) is rules
    stand_in = without_history(Rules(bump="last", farkle_penalty="last"))
    assert not stand_in.undoes_banks
    assert stand_in.bumps
    assert stand_in.flat_penalty > stand_in.lowest_score == 0
