import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cli
import farkle as package
from ai.players.registry import BUILT_IN
from farkle.text import NUMBER_WORDS
from tests.in_process import json_of, run
from tui.solo.daily import TURNS
from tui.usage import PURPOSES

COMMANDS = cli.farkle.commands


def test_the_version(farkle):
    assert package.__version__ in farkle("--version").stdout


def test_the_help_agrees_with_what_it_does_not_load():
    (bots,) = (param.help for param in COMMANDS["play"].params if param.name == "bots")
    listed = [word.partition(":")[0] for word in bots.partition(", a rival")[0].split(", ")]
    assert sorted(listed) == sorted(BUILT_IN)


def test_the_help_gives_the_daily_games_length():
    assert f"{NUMBER_WORDS[TURNS]} turns" in COMMANDS["daily"].help


def test_help_lists_every_command_under_a_purpose():
    assert sorted(name for names in PURPOSES.values() for name in names) == sorted(COMMANDS)
    assert "Know the odds:\n  rules" in run().stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_explains_its_options_and_has_examples_that_parse(name):
    command = COMMANDS[name]
    text = command.get_help(command.make_context(name, [], resilient_parsing=True))
    assert f"Examples:\n  farkle {name}" in text
    assert all(param.help for param in command.params if param.param_type_name == "option")
    for example in command.examples:
        command.make_context(name, shlex.split(example.partition(">")[0])[2:])


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", "resume review"),
        ("play --rules z", "zilch"),
        ("play --bot p", "perfect"),
        ("stats --rules z", "zilch"),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""
        PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH
        eval "$(farkle completion bash)"
        COMP_WORDS=(farkle {typed}) COMP_CWORD={len(typed.split())}
        _farkle_completion farkle
        echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == offered


def test_rules_gives_every_key_and_every_keep():
    found = json_of("rules", "--rules", "greed", "--set", "opening=350")
    assert (found["rules"]["opening"], found["rules"]["scoring"]["alike"]) == (350, "none")
    assert (found["keeps"]["1 1 5"], found["keeps"]["1 1 1 1"]) == (250, 1100)
    assert not {"2", "2 2 2 2", "1 1 1 5 5 5"} & set(found["keeps"])


def test_printed_rules_can_be_played(tmp_path):
    (path := tmp_path / "ours.toml").write_text(run("rules", "--rules=zilch", "--toml").stdout)
    assert json_of("rules", "--rules", path) == json_of("rules", "--rules", "zilch")


def test_the_public_names_are_all_still_there():
    released = """PRESETS BadInput Bank Bot FarkleError IllegalAction Keep Player Roll Rules Score
        State apply farkle_chance legal_actions load_rules new_game score"""
    assert set(released.split()) <= set(package.__all__) <= set(dir(package))


@pytest.mark.parametrize("flag", ["stats --since", "daily --result --date", "score --date"])
def test_no_flag_takes_a_month_without_its_dash_for_a_day(flag):
    assert "year, month and day" in run(*flag.split(), "202012", status=2).stderr


@pytest.mark.parametrize("line", ['rules = "box"', 'name = "Ann"', 'name = "O\'"'])
def test_config_takes_a_line_as_it_prints_it(line):
    assert run("config", line).stdout.strip() == line
