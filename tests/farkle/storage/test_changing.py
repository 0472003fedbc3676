"""A file that is read, changed and written loses nothing that was in it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from farkle.errors import FarkleError
from farkle.rulebook.rules import Rules
from farkle.statistics import selection
from farkle.statistics.summaries import digest
from farkle.storage import files
from farkle.storage.config import load_config, set_value
from farkle.storage.folders import config_file
from farkle.storage.rules_file import load_rules, save_rules
from net.files.tokens import device_mark
from tests.kit import table_for
from tui.solo.progress import Progress, folder_of, keep_progress, load_progress


def settings(data):
    files.write_whole(config_file(), data)
    return config_file()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "encoding",
    ["cp1250", "cp1251", "cp1252", "shift_jis", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"],
)
def test_a_change_leaves_every_other_byte_as_it_was(encoding, end):
    text = f'# Ťuk, ť,\xa0наши правила, あ{end}name = "Łukasz"{end}bell = true{end}'
    path = settings(text.encode(encoding, "ignore"))
    set_value("bell", "off")
    assert path.read_bytes() == text.replace("true", "false").encode(encoding, "ignore")


@pytest.mark.parametrize("name", ["Zoë", "Jiří", "王芳 🎲"])
@pytest.mark.parametrize("comment", [b"# plain\n", b"# caf\xe9\n"])
def test_a_name_that_the_encoding_lacks_is_kept_all_the_same(comment, name):
    path = settings(comment)
    set_value("name", name)
    assert load_config().name == name
    assert path.read_bytes().startswith(comment)


def test_a_file_of_ascii_goes_on_in_utf8():
    path = settings(b"bell = false\n")
    set_value("name", "Jiří")
    assert path.read_text("utf-8") == 'bell = false\nname = "Jiří"\n'


@pytest.fixture
def at_once(monkeypatch):
    """Runs changes side by side, on a drive so slow that each would read before another wrote."""
    monkeypatch.setattr(files, "sync_file", lambda descriptor: time.sleep(0.05))

    def run(change, *cases):
        with ThreadPoolExecutor(len(cases)) as pool:
            list(pool.map(lambda case: change(*case), cases))

    return run


def test_settings_changed_at_once_are_all_kept(at_once):
    at_once(set_value, ("target", "1050"), ("pace", "1"), ("bell", "off"))
    config = load_config()
    assert (config.target, config.pace, config.bell) == (1050, 1, False)


def test_names_merged_at_once_are_all_kept(at_once):
    games = [digest(table_for(Rules(), [name])) for name in ("Anne", "Rob")]
    at_once(selection.merge, ("Anne", "Ann", games), ("Rob", "Bob", games))
    assert [selection.load_edits().name(name) for name in ("Anne", "Rob")] == ["Ann", "Bob"]


def test_games_forgotten_at_once_are_all_forgotten(at_once):
    at_once(selection.forget, ("a",), ("b",), ("c",))
    assert selection.load_edits().forgotten == {"a", "b", "c"}


def test_progress_made_at_once_is_all_kept(at_once):
    def mend(drill):
        keep_progress("Ann", lambda progress: progress.mended.add(drill), pytest.fail)

    at_once(mend, ("a",), ("b",), ("c",))
    assert load_progress("Ann").mended == {"a", "b", "c"}


def test_guests_who_first_join_at_once_get_one_mark_for_their_computer(at_once):
    marks = set()
    at_once(lambda: marks.add(device_mark("pin")), (), (), ())
    assert marks == {device_mark("pin")} != {None}


def test_a_file_that_is_never_let_go_is_named_and_left_alone(monkeypatch):
    monkeypatch.setattr(files, "LONGEST_WAIT", 0.1)
    path = settings(b"bell = true\n")
    with files.changing(path), pytest.raises(FarkleError, match=r"config.toml: another farkle"):
        set_value("bell", "off")
    assert path.read_bytes() == b"bell = true\n"


def test_settings_copied_with_their_code_fence_are_read_and_changed():
    settings(b"```toml\ntarget = 5000\n```\n")
    assert load_config().target == 5000
    set_value("bell", "off")
    assert (load_config().target, load_config().bell) == (5000, False)


def test_progress_that_was_mended_in_notepad_is_read_and_added_to():
    files.write_whole(
        folder_of("Ann") / "progress.json", '{"won": {"miller": "2"}}'.encode("utf-16")
    )
    keep_progress("Ann", lambda progress: progress.mended.add("a"), pytest.fail)
    assert load_progress("Ann") == Progress(won={"miller": 2}, mended={"a"})


def test_a_set_of_rules_waits_for_another_farkle_that_is_saving_it(monkeypatch):
    monkeypatch.setattr(files, "LONGEST_WAIT", 0.1)
    path = save_rules("ours", load_rules("box"))
    with files.changing(path), pytest.raises(FarkleError, match=r"ours.toml: another farkle"):
        save_rules("ours", load_rules("party"))
    assert load_rules("ours") == load_rules("box")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("config.toml", lambda n: set_value("pace", str(n))),
        ("ours.toml", lambda n: save_rules("ours", Rules(target=1000 * n))),
        ("records.json", lambda n: selection.forget(f"game{n}")),
    ],
)
def test_a_file_that_is_a_link_stays_one(home, tmp_path, name, change):
    change(1)
    [link] = home.rglob(name)
    before = (real := link.rename(tmp_path / "elsewhere")).read_bytes()
    try:
        link.symlink_to(real)
    except OSError:
        pytest.skip("this user can't make links")
    change(2)
    assert link.is_symlink()
    assert real.read_bytes() != before
