"""`farkle loadout`, as its user sees it."""

import json

import pytest
from click.testing import CliRunner

import cli
from ai.loadouts.best import best_loadouts
from farkle import load_rules
from farkle.storage.catalogue import parse_loadout

KCD2 = load_rules("kcd2")


def loadout(*words):
    done = CliRunner().invoke(cli.farkle, ["loadout", *words], catch_exceptions=False)
    assert done.exit_code == 0
    return done.stdout


def test_the_json_is_the_calls_result():
    data = json.loads(loadout("odd x2, painted", "--rules", "kcd2", "--top", "3", "--json"))
    assert data == best_loadouts(KCD2, "odd x2, painted", top=3).to_dict()
    assert (len(data["loadouts"]), data["searched"], data["exact"]) == (3, 6, True)
    assert list(data["loadouts"][0]) == ["dice", "expected", "farkle_rate", "win"]


@pytest.mark.parametrize(
    "typed",
    [
        "odd x2, heavenly kingdom 2000",
        "odd x2 heavenly kingdom die 2k",
        "2 odd 1 heavenly kingdom 2,000",
        "heavenly kingdom odd 2 --set target=2000",
    ],
)
def test_an_inventory_needs_no_quotes_or_commas(typed):
    data = json.loads(loadout(*typed.split(), "--rules", "kcd2", "--json"))
    rules = load_rules("kcd2", target=2000)
    assert data == best_loadouts(rules, "odd x2, heavenly kingdom").to_dict()


def test_it_says_which_dice_it_read(tmp_path):
    (bag := tmp_path / "bag.md").write_text(
        "| Number | Die | Qty |\n| 1 | Odd | 2 |\n| 2 | Fair | 7 |"
    )
    assert "Your dice: Odd x2, Ordinary x7.\n" in loadout(str(bag), "--rules", "kcd2")
    data = json.loads(loadout(str(bag), "--rules", "kcd2", "--json"))
    assert data["inventory"] == {"Odd die": 2, "Ordinary die": 7}


def test_a_row_can_be_pasted_into_the_loadout_flag():
    shown = loadout("odd x2, painted, 9:1:1:1:1:1", "--rules", "kcd2", "--plain")
    written = shown.partition("1. ")[2].partition(": points")[0]
    first = best_loadouts(KCD2, "odd x2, painted, 9:1:1:1:1:1").loadouts[0]
    assert parse_loadout(written, KCD2) == first.loadout
    assert "All 12 different loadouts were tried" in shown
    assert "Players report different" not in shown


def test_a_search_is_called_unproven():
    shown = loadout("all", "2000", "--top", "1")
    assert "Best found in a quick search" in shown
    assert "Weighted x6" in shown


def test_rules_that_a_turns_points_leave_out_are_named():
    assert "--against to count farkle_penalty" in loadout("odd", "2000", "--rules", "facebook")
    assert "no such limit" in loadout("odd", "--rounds", "3")
