import pytest

from farkle import load_rules
from farkle.rooms.status import RoomStatus
from farkle.rulebook.plain import to_plain
from farkle.rulebook.presets import title
from farkle.storage.catalogue import parse_loadout
from farkle.words.rule_card import card_for, rule_card
from net.guest.checks import read_rules
from tests.kit import table_for

KCD = load_rules("kcd2")


@pytest.mark.parametrize(("dice", "said"), [("devil", True), ("tengri", True), ("odd", False)])
def test_the_card_gives_the_jokers_rule_when_anyone_has_one(dice, said):
    table = table_for(KCD, loadouts=[(), parse_loadout(dice, KCD)])
    card = rule_card(*card_for(table, RoomStatus(rules=KCD)))
    assert ("joker" in " ".join(card.conditions)) == said


def test_the_rules_command_gives_it(farkle):
    players = "--player", "Ann", "--player", "Bob"
    done = farkle("score", *players, "--loadout", "devil", "--no-web", typed="rules\nquit\n")
    assert "A joker (J) counts as any number" in done.stdout


@pytest.mark.parametrize("name", ["classic", "kcd1", "kcd2"])
def test_a_guest_knows_the_rules_by_the_hosts_name_for_them(name):
    assert title(read_rules(to_plain(load_rules(name)))).startswith(f"{name} rules")


def test_a_lobby_gives_it_before_the_game_starts(farkle):
    here = "--create", "--address", "127.0.0.1", "--port", "0", "--no-web", "--player", "Ann"
    done = farkle("play", *here, "--rules", "kcd2", "--loadout", "devil", typed="rules\nquit\n")
    assert "The lobby is open" in done.stdout
    assert "A joker (J) counts as any number" in done.stdout


@pytest.mark.parametrize("fall", ["bump=0", "farkle_penalty=last"])
@pytest.mark.parametrize("opening", [300, 500])
def test_the_card_speaks_of_a_first_bank_only_if_that_needs_more(fall, opening):
    rules = load_rules("classic", [f"opening={opening}", "bank_minimum=300", fall])
    assert ("first bank" in " ".join(rule_card(rules).conditions)) == (opening > 300)
