import pytest

from farkle import BadInput, IllegalAction, text
from farkle.text import duration, numbers

ENGLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize("blank", ["\u3164", "\u2800 \u2800", "\uffa0\u200d", "\ufe0f", "\u034f"])
def test_a_name_that_shows_nothing_is_refused_but_an_old_save_may_hold_one(blank):
    with pytest.raises(BadInput, match="can be seen"):
        text.new_name(blank)
    assert text.player_name(blank) == blank


@pytest.mark.parametrize("name", [f"Ann {ENGLAND}", FAMILY, "🇫🇷", "⠁⠝⠝", "한글"])
def test_flags_families_and_braille_are_names(name):
    assert text.new_name(name) == text.printable(name) == name


def test_the_invisible_letters_of_a_flag_are_refused_outside_one():
    with pytest.raises(BadInput, match="control characters"):
        text.new_name("Ann" + ENGLAND[1:])


@pytest.mark.parametrize(
    ("system", "typed"),
    [
        ("linux", r"resume 'C:\saves\a.jsonl' 'Ann & Bob'"),
        ("win32", r'resume C:\saves\a.jsonl "Ann & Bob"'),
    ],
)
def test_a_command_is_quoted_for_the_systems_own_shell(monkeypatch, system, typed):
    monkeypatch.setattr(text.sys, "platform", system)
    assert text.shell_words("resume", r"C:\saves\a.jsonl", "Ann & Bob") == typed


NAMES = ["Bob", "Mary Ann", "Anna", "Bobby", "Player 7"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("bob", "Bob"), ("ann", "Mary Ann"), ("an", "Anna"), ("#4", "Bobby")]
)
def test_a_person_is_found_by_name_number_word_or_start(typed, meant):
    assert NAMES[text.find_name(typed, NAMES, len(NAMES))] == meant


@pytest.mark.parametrize(("typed", "why"), [("bo", "by name: Bob or Bobby"), ("7", "Nobody here")])
def test_a_name_that_fits_two_people_or_nobody_is_refused(typed, why):
    with pytest.raises(IllegalAction, match=why):
        text.find_name(typed, NAMES, len(NAMES))


def test_and_parts_names_only_in_a_list():
    assert [name.strip() for name in text.names_listed("Ann, Bob and Cy")] == ["Ann", "Bob", "Cy"]
    assert text.names_listed("Mum and Dad") == ["Mum and Dad"]


def test_a_length_of_time_is_in_its_largest_unit():
    assert [duration(seconds) for seconds in (1, 100, 7000, 7200, 7260, 3e5, 1e9)] == [
        "1 second", "100 seconds", "117 minutes", "2 hours", "2 hours 1 minute", "3 days",
        "32 years",
    ]  # fmt: skip


def test_an_accent_is_the_same_whether_or_not_it_is_typed_as_a_mark_of_its_own():
    assert text.same_name("ZOE\u0308", "Zo\u00eb")
    assert text.find_name("zoe\u0308", ["Zoe", "Mary Zo\u00eb"]) == 1
    assert text.name_key("Zo\u00eb") == "zo\u00eb"  # under which her records are stored


@pytest.mark.parametrize("typed", ["1,500/2,500", "1,500, 2,500", "1500,2500", "1 500; 2.5k"])
def test_a_comma_parts_numbers_only_if_nothing_else_does(typed):
    assert numbers(typed) == [1500, 2500]


def test_mixed_separators_never_join_two_scores():
    assert numbers("0,500, 300") == [0, 500, 300]
    assert numbers("500,600/700") == [500, 600, 700]
    assert numbers("10,000/2,500") == [10_000, 2500]
    assert numbers("10,250, 9,800") == [10_250, 9800]
    assert numbers("100,500/2,500") == [100_500, 2500]
    assert numbers("0,5k/1k") == [500, 1000]
    with pytest.raises(BadInput, match="two ways"):
        numbers("50,100, 150")


@pytest.mark.parametrize(("typed", "ending"), [("Zed", "and 2 more."), ("Pl", "or 2 more.")])
def test_a_list_of_names_that_is_cut_short_says_so(typed, ending):
    with pytest.raises(IllegalAction, match=f"Player 11 {ending}"):
        text.find_name(typed, [f"Player {n}" for n in range(14)])
