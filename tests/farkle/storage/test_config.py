import json

import pytest
from click.testing import CliRunner

import cli
from farkle import PRESETS, BadInput
from farkle.storage.config import EXAMPLES, Config, load_config, usual_game
from farkle.storage.files import encoding_of
from farkle.storage.rules_file import save_rules
from farkle.storage.toml import read_toml
from tests.kit import AS_SAVED


def run(*words):
    return CliRunner().invoke(cli.farkle, words, catch_exceptions=False).stdout


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "config.toml"


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_a_change_keeps_the_comments_and_the_other_settings(file, saved):
    file.write_bytes(saved('# Zoë’s own\nName = "Zoë"  # me\n\nPace = 2 # slow\n'))
    encoding = encoding_of(file.read_bytes())
    assert run("config", "pace", "0.5") == "pace = 0.5\n"
    run("config", "bell=off")
    assert file.read_text(encoding) == (
        '# Zoë’s own\nName = "Zoë"  # me\n\nPace = 0.5 # slow\nbell = false\n'
    )


def test_the_target_goes_with_the_usual_rules_until_it_is_unset():
    def target(*flags):
        return json.loads(run("rules", "--json", *flags))["rules"]["target"]

    run("config", "target", "5k")
    assert (target(), target("700"), target("--rules", "box")) == (5000, 700, 10_000)
    assert run("config", "--unset", "target") == "# target is not set\n"
    assert target() == 1000


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("targt 5", "Did you mean target"),
        ("target 0", "a score from 1"),
        ("pace nan", "from 0 to 60 seconds"),
        ("bell loud", "yes or no"),
        ("rules bax", "box"),
        ("bot rooky", "rookie"),
        ("address router", "like 192.168"),
        ("address 224.0.0.1", "one machine's"),
        ("name \u3164", "can be seen"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(file, words, why):
    file.write_text("pace = 1\n")
    with pytest.raises(BadInput, match=why):
        run("config", *words.split())
    assert file.read_text() == "pace = 1\n"


def test_a_bad_setting_in_the_file_is_named_and_can_be_put_right(file):
    file.write_text('plain = "yes"\nascii = "Off"\ntheme = "blue"\n')
    with pytest.raises(BadInput, match="theme must be auto, dark or light; not 'blue'"):
        load_config()
    run("config", "theme", "Dark")
    assert load_config() == Config(plain=True, theme="dark")


@pytest.mark.parametrize("address", ["localhost", "0.0.0.0"])
def test_the_address_may_be_any_that_the_flag_takes(address):
    run("config", "address", address)
    assert load_config().address == address


def test_a_windows_path_keeps_its_backslashes(file):
    file.write_text('rules = "C:\\Users\\ann\\new.toml"\n')
    run("config", "name", "Mary", "Ann")
    assert load_config().name == "Mary Ann"
    assert load_config().rules.endswith("C:\\Users\\ann\\new.toml")


def test_rules_may_be_any_preset_a_saved_set_or_a_file_in_this_folder(tmp_path, monkeypatch):
    save_rules("friday 2", PRESETS["zilch"])
    (tmp_path / "ours.toml").write_text('base = "box"')
    for typed, preset in ("kcd2", "kcd2"), ("Friday 2", "zilch"), ("ours.toml", "box"):
        with monkeypatch.context() as there:
            there.chdir(tmp_path)
            run("config", "rules", typed)
        assert usual_game() == PRESETS[preset]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\\nas\games\ours.toml", r"\\nas\games\ours.toml"),
        (r"rules\new.toml", r"rules\new.toml"),
        (r"rules\\new.toml", r"rules\new.toml"),
        (r"r\u00e8gles.toml", "règles.toml"),
    ],
)
def test_any_windows_path_means_what_was_typed(tmp_path, written, meant):
    (path := tmp_path / "config.toml").write_text(f'rules = "{written}"')
    assert read_toml(path) == {"rules": meant}


@pytest.mark.parametrize("key", ["target", "address", "bag", "loadout", "badge"])
def test_none_unsets_a_setting_that_has_no_default(file, key):
    file.write_text(f"{key} = {json.dumps(EXAMPLES[key])}\n")
    assert run("config", key, "none") == f"# {key} is not set\n"
