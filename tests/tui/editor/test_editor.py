import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import DummyOutput

from farkle import PRESETS, BadInput, load_rules
from farkle.rulebook.rules import FIELDS
from farkle.rulebook.values import HANDS
from farkle.storage.rules_file import save_rules, saved_rules
from tests.in_process import json_of, run
from tests.terminal import Terminal
from tui.console.theme import Look
from tui.editor.draft import BASE, Draft
from tui.editor.effects import compared
from tui.editor.screen import Editor

BOX = Draft.of(PRESETS["box"])
UP, DOWN, RIGHT = "\x1b[A", "\x1b[B", "\x1b[C"


def row(draft, key):
    return next(each for each in draft.rows() if each.key == key)


@pytest.mark.parametrize("key", [key for key in FIELDS if key != HANDS])
def test_every_key_has_a_row_that_the_arrows_change_and_delete_resets(key):
    stepped = [BOX.stepped(key, by) for by in (1, -1)]
    changed = next(draft for draft in stepped if row(draft, key).changed)
    assert row(changed, key).value != row(BOX, key).value
    assert changed.reset(key) == BOX
    assert BOX.typed(key, row(changed, key).value).rules == changed.rules
    BOX.typed(key, row(BOX, key).example)


def test_a_typed_value_takes_its_place_among_the_usual_ones():
    draft = BOX.typed("opening", "550")
    assert [draft.stepped("opening", by).rules.opening for by in (-1, 1)] == [500, 600]


@pytest.mark.parametrize("typed", ["1 1 1 1 = 2000", "1111=2k", "1 1 1 1 2000", "1,1,1,1: 2,000"])
def test_a_hand_is_added_as_a_row_of_its_own(typed):
    draft = BOX.typed(HANDS, typed)
    assert draft.rules.scoring.hands == (((1, 1, 1, 1), 2000),)
    assert row(draft, f"{HANDS}.1111").label == "The hand 1 1 1 1"
    assert draft.reset(f"{HANDS}.1111") == BOX


def test_another_preset_keeps_the_changes_made_so_far():
    draft = BOX.stepped("piggyback", 1).typed(BASE, "zilch")
    assert draft.rules == load_rules("zilch", ["piggyback=true"])


def test_rules_that_do_not_go_together_can_be_passed_through_but_say_so():
    draft = BOX.stepped("exact_finish", 1).stepped("rounds", 1)
    assert "needs a target" in draft.fault
    assert draft.stepped("exact_finish", 1).fault is None
    with pytest.raises(BadInput, match="from 1 to 6"):
        BOX.typed("dice", "9")


def test_a_figure_that_is_still_to_come_holds_up_no_other():
    def known(label, rules):
        return None if label == "A game for two" else str(rules.target)

    *_, points, length = compared(PRESETS["box"], PRESETS["classic"], known)
    assert (points[1:], length[1:]) == (("10000", "(was 1000)"), ("...", ""))


def test_a_set_is_built_with_the_arrows_and_saved_by_name():
    with Terminal("rules", "edit", "greed") as terminal:
        terminal.see(r"Points a turn +\d")
        terminal.until(lambda: terminal.screen.cursor.hidden)  # there is no line to type on
        terminal.press(DOWN + RIGHT)
        terminal.see(r"(?s)How many dice are thrown.*farkles +3.1%  \(was 7.7%\)")
        terminal.see(r"Points a turn +\d+  \(was \d+\)")
        terminal.see(r"A game for two +about [\d.]+ rounds  \(was about")
        terminal.press("sOur Way\r")
        terminal.see("farkle play --rules .our way.")
        assert terminal.exit_status() == 0
    assert load_rules("our way") == load_rules("greed", ["dice=6"])


def test_plain_lines_edit_a_set_too_and_the_name_then_shows_it():
    typed = "toxic=2 2 2 2\ndice=9\nExact finish\nsave\n"
    done = run("rules", "edit", "ours", "--rules", "classic", typed=typed)
    assert "Points a turn: 556 (was 564)" in done.stdout
    assert "land on the target exactly" in done.stdout
    assert "from 1 to 6" in done.stderr
    assert saved_rules() == ["ours"]
    shown = json_of("rules", "ours", "5k")["rules"]
    assert (shown["toxic"], shown["target"]) == ("2 2 2 2", 5000)


def test_a_file_can_be_edited_and_another_set_is_replaced_only_when_asked(tmp_path):
    (path := tmp_path / "gran.toml").write_text('base = "greed"\ntarget = 500')
    save_rules("ours", PRESETS["box"])
    run("rules", "edit", path, typed="save ours\nn\nsave grans\n")
    assert (load_rules("ours"), load_rules("grans")) == (PRESETS["box"], load_rules(path))


@pytest.mark.parametrize(
    ("typed", "saved"), [("dice=5\nquit\nn", ["ours"]), ("dice=5\nquit\ny", []), ("quit\nn", [])]
)
def test_plain_lines_too_ask_before_a_change_is_lost(typed, saved):
    run("rules", "edit", "ours", typed=f"{typed}\nsave\n")
    assert saved_rules() == saved


def test_quit_in_place_of_a_name_asks_too():
    run("rules", "edit", typed="dice=5\nsave\nquit\nn\nsave ours\n")
    assert load_rules("ours").dice == 5


def test_a_misspelt_key_that_is_asked_about_gets_a_suggestion():
    done = run("rules", "edit", "ours", typed="piggybak\nsave\n")
    assert "Did you mean piggyback?" in done.stderr


def test_a_reset_that_the_other_rows_forbid_is_refused_and_the_editor_goes_on():
    with Terminal("rules", "edit", "greed") as terminal:
        terminal.see("Points a turn")
        terminal.press(f"{DOWN * 3}5\r{UP}0\r{DOWN}\x7f")  # 5 rounds, no target, and no rounds
        terminal.see("target must be from 1")
        terminal.press("sOurs\r")
        assert terminal.exit_status() == 0
    assert load_rules("ours").rounds == 5


def test_after_a_save_that_fails_the_editor_still_asks_before_replacing():
    save_rules("ours", PRESETS["box"])
    endless = Draft.of(PRESETS["classic"]).typed("head_start", "5000")
    with create_app_session(DummyInput(), DummyOutput()):
        editor = Editor(Look(), endless, "")
    editor._save("ours")
    with pytest.raises(BadInput, match="head_start"):
        editor._confirm(yes=True)
    editor._enter()
    assert editor._asking == "replace"


def test_a_new_name_that_ends_in_a_number_leaves_its_namesake_alone():
    save_rules("house", PRESETS["box"])
    run("rules", "edit", "house 2", "5000", typed="save\n")
    assert (load_rules("house"), load_rules("house 2").target) == (PRESETS["box"], 5000)


def test_a_change_of_only_the_catalogue_is_not_lost_unasked():
    run("rules", "edit", "ours", typed="catalogue=kcd1\nquit\nn\nsave\n")
    assert load_rules("ours").catalogue == "kcd1"


def test_the_base_may_be_in_quotes_as_in_a_file():
    run("rules", "edit", "ours", typed='base = "box"\nsave\n')
    assert load_rules("ours") == PRESETS["box"]
