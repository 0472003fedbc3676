import pytest

from farkle import load_rules
from farkle.rooms.status import RoomStatus
from farkle.rulebook.plain import to_plain
from farkle.rulebook.presets import PRESETS, preset_name, title
from farkle.rulebook.rules import value_of
from farkle.rulebook.scoring import worth
from farkle.storage.catalogue import parse_loadout
from farkle.words.rule_card import card_for, rule_card
from farkle.words.rule_sets import ABOUT, name_among, rule_sets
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


@pytest.mark.parametrize(
    ("name", "words", "rule", "value"),
    [
        ("box", "500 to start scoring", "opening", 500),
        ("greed", "300 to start scoring", "opening", 300),
        ("greed", "five dice", "dice", 5),
        ("facebook", "bank 300 or more", "bank_minimum", 300),
        ("facebook", "three farkles in a row", "farkle_streak", 3),
        ("facebook", "in a row cost 500", "farkle_penalty", 500),
        ("zilch", "no score give 500", "scoring.no_score", 500),
    ],
)
def test_a_presets_few_words_give_its_rules(name, words, rule, value):
    # They are written out, since the card's own sentences are too long for a list.
    assert words in ABOUT[name]
    assert value_of(load_rules(name), rule) == value


def test_a_presets_few_words_give_what_its_hands_pay():
    assert ABOUT["box"].endswith(f"three 1s score {worth(load_rules('box'), (1, 1, 1)).points}")
    (four,) = {worth(load_rules("party"), (face,) * 4).points for face in range(2, 7)}
    assert ABOUT["party"].endswith(f"any four of a kind scores {four:,}")


def test_a_list_names_rules_as_a_title_does_unless_the_catalogue_differs():
    sets = rule_sets()
    for name, rules in PRESETS.items():
        assert name_among(sets, rules) == preset_name(rules) == name
    other = load_rules("box", ["catalogue=kcd1"])
    assert (name_among(sets, other), preset_name(other)) == ("", "box")
