import os
import subprocess
import sys

import pytest
from prompt_toolkit.utils import get_cwidth
from rich.text import Text

from tests.farkle.test_text import ENGLAND, FAMILY
from tests.in_process import json_of, run
from tests.kit import COMMAND
from tui.console.painter import Painter
from tui.console.theme import Look

SAVE = "tests/games/v1-score.jsonl"


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.parametrize(("way", "unbuffered"), [("--csv", "1"), ("--csv", ""), ("--json", "1")])
def test_output_that_is_cut_short_is_a_failure(tmp_path, way, unbuffered):
    import resource

    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [*COMMAND, "show", SAVE, way],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"too large" in done.stderr


def test_piped_names_may_come_from_notepad():
    typed = "Zoë\r\nJosé\r\n\r\n450\r\n".encode("cp1252")
    subprocess.run([*COMMAND, "score"], input=typed, capture_output=True, check=True)
    assert [player["name"] for player in json_of("show")["players"]] == ["Zoë", "José"]


@pytest.mark.parametrize("name", [FAMILY, ENGLAND, "🇫🇷", "👍🏽", "❤\ufe0f", "1\ufe0f\u20e3", "王"])
def test_a_name_takes_the_room_on_screen_that_was_left_for_it(name):
    line = Text(f"|{name}|")
    [(_, drawn)] = Painter(Look()).fragments(line)
    assert sum(map(get_cwidth, drawn)) == line.cell_len
    assert drawn.startswith(f"|{name[0]}")


@pytest.mark.parametrize("command", ["show", "show --list", "stats", "stats Zoë", "review"])
def test_every_report_spells_names_in_ascii_when_asked(command):
    run("score", typed="Zoë\nJosé\n\nroll 123444\nbank\n300\nend\n")
    shown = run(*command.split(), "--ascii").stdout
    assert "Zoe" in shown
    assert shown.isascii()
