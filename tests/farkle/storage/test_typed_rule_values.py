"""Keys whose values are lists or words, set in every way that people can set them."""

import pytest

from farkle import PRESETS, BadInput, load_rules
from farkle.rooms.commands import SetRules
from farkle.storage.rules_file import to_toml, typed_rules
from tests.kit import AS_SAVED
from tui.editor.draft import Draft

BASE = load_rules("party")
ALL = ("alike", "straight", "three_pairs")
PITS = ((500, 1000), (1500, 2000))
TYPED = [
    ("confirm", "alike", ALL[:1]),
    ("confirm", "straight,alike", ALL[:2]),
    ("confirm", "Alike and straights", ALL[:2]),
    ("confirm", '["alike", "straight", "three_pairs"]', ALL),
    ("confirm", "[alike,straight,three-pairs]", ALL),
    ("confirm", "three of a kind, 3 pairs", ALL[::2]),
    ("confirm", "all", ALL),
    ("confirm", "[]", ()),
    ("confirm", "none", ()),
    ("bank_dice", "0", 0),
    ("bank_dice", "off", "any"),
    ("throws", "3", 3),
    ("throws", "off", 0),
    ("pits", "[[500, 1000], [1500, 2000]]", PITS),
    ("pits", "[[500,1000],[1500,2000]]", PITS),
    ("pits", "1,500-2,000, 500-1,000", PITS),
    ("pits", "500 to 1k and 1500 to 2k", PITS),
    ("pits", "[500, 1000]", PITS[:1]),
    ("pits", "[[200,300],[500,600]]", ((200, 300), (500, 600))),
    ("pits", "200,300", ((200, 300),)),
    ("pits", "[]", ()),
    ("bump", "0", 0),
    ("bump", "1,000", 1000),
    ("bump", "Swap", "swap"),
    ("bump", '"last"', "last"),
    ("bump", "off", "none"),
    ("farkle_penalty", "last", "last"),
    ("farkle_penalty", '"Last"', "last"),
]


@pytest.mark.parametrize(("key", "typed", "value"), TYPED)
def test_by_a_flag_in_a_lobby_and_in_the_editor(key, typed, value):
    lobby = [SetRules.parse(f"{key}{between}{typed}", None).settings for between in ("=", " ")]
    for settings in [f"{key}={typed}"], *lobby:
        assert getattr(typed_rules(BASE, settings), key) == value
    draft = Draft.of(PRESETS["party"]).typed(key, typed)
    assert getattr(draft.rules, key) == value
    shown = next(row.value for row in draft.rows() if row.key == key)
    assert draft.typed(key, shown) == draft


@pytest.mark.parametrize("word", ["off", "No", "none", "false"])
def test_every_word_for_off_turns_off_every_kind_of_rule(word):
    on = ["opening=500", "toxic=2222", "bump=0", "bank_dice=2", "confirm=all", "piggyback=yes"]
    on += ["pits=500-1000", "farkle_penalty=all", "throws=3", "hands.112=300"]
    off = [f"{setting.partition('=')[0].partition('.')[0]}={word}" for setting in on]
    assert load_rules(load_rules(BASE, on), off) == BASE
    scoring = load_rules(BASE, [f"alike={word}", f"straight={word}", f"hands.5={word}"]).scoring
    assert (scoring.alike, scoring.straight, scoring.hands) == ("none", 0, (((5,), 0),))


def test_several_at_once_in_a_lobby():
    line = "confirm=alike, straight pits=500-1000, 1500-2000, bump=swap throws=3"
    rules = typed_rules(BASE, SetRules.parse(line, None).settings)
    assert (rules.confirm, rules.pits, rules.bump, rules.throws) == (ALL[:2], PITS, "swap", 3)


FILES = [
    'confirm = ["alike", "straight"]\npits = [[500, 1000], [1500, 2000]]\n'
    'bump = "swap"\nfarkle_penalty = "last"\n',
    "Confirm = [\n  'Straight',  # ours\n  'alike',\n]\nPITS = [\n  [1_500, \"2,000\"],\n"
    '  [500, 1000],\n]\nbump = "SWAP"\nfarkle-penalty = "Last"\n',
    'confirm = "alike, straight"\npits = "500–1,000, 1,500–2,000"\n'
    "bump = 'swap'\nfarkle_penalty = 'last'\n",
]


@pytest.mark.parametrize("way", AS_SAVED)
@pytest.mark.parametrize("text", FILES)
def test_from_a_file_as_people_save_it(text, way, tmp_path):
    (path := tmp_path / "ours.toml").write_bytes(AS_SAVED[way](f'base = "party"\n{text}'))
    rules = load_rules(path)
    assert (rules.confirm, rules.pits) == (ALL[:2], PITS)
    assert (rules.bump, rules.farkle_penalty) == ("swap", "last")
    path.write_text(to_toml(rules))
    assert load_rules(path) == rules


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("confirm=pairs", "alike, straight and three_pairs"),
        ("confirm=alike,flush", "alike, straight and three_pairs"),
        ("bank_dice=7", "from 0 to 6"),
        ("bank_dice=two", "bank_dice"),
        ("pits=500", "pairs of scores"),
        ("pits=1000-500", "lower score to a higher one"),
        ("bump=true", "swap or last"),
    ],
)
def test_a_bad_value_is_refused_with_what_would_do(setting, why):
    with pytest.raises(BadInput, match=why):
        load_rules(BASE, [setting])


@pytest.mark.parametrize("typed", ["2/2/2/2", "2.2.2.2", "⚁⚁⚁⚁", "\uff12" * 4])
def test_a_rules_dice_are_typed_as_a_moves_are(typed):
    assert load_rules("party", [f"toxic={typed}"]).toxic == (2, 2, 2, 2)


@pytest.mark.parametrize("typed", ["1'000", "1\u00a0000", "1.000", "1k"])
def test_a_pits_scores_are_typed_as_any_number_is(typed):
    assert load_rules("party", [f"pits=500-{typed}"]).pits == ((500, 1000),)
