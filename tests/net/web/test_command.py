"""`--web` on the command line, and the code that it draws."""

import socket
import urllib.request

import pytest
import zxingcpp
from PIL import Image

from tests.terminal import Terminal

HERE = ("--address", "127.0.0.1", "--web-port", 0)
CELL = 8, 16  # pixels


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return answer.read()


def photograph(screen):
    """The screen's half blocks, as a camera would see them on a black terminal."""
    lit = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1)}
    rows = [
        [lit.get(cell, (0, 0))[half] for cell in row] for row in screen.display for half in (0, 1)
    ]
    picture = Image.frombytes("L", (80, 48), bytes(255 * dot for row in rows for dot in row))
    return picture.resize((80 * CELL[0], 24 * CELL[1]), Image.NEAREST)


@pytest.mark.parametrize(
    "command", [("play", "--port", 0), ("score", "--rules", "box", 5000, "--player", "Bob")]
)
def test_a_decoder_reads_the_code_off_an_80_by_24_screen(command):
    with Terminal(*command, "--web", "--player", "Ann", *HERE) as terminal:
        [code] = terminal.until(lambda: zxingcpp.read_barcodes(photograph(terminal.screen)))
        terminal.see(code.text)
        assert b"Your name" in fetch(code.text)


def test_a_resumed_sheet_has_the_same_page_unless_it_is_switched_off(player):
    ann = player("Ann").run("score", "--player", "Ann", "--player", "Bob", "--web", *HERE)
    url = ann.expect(r"Web: (http://127.0.0.1:(\d+)/#[A-Z]{4})\n")
    ann.type("450")
    ann.quit()
    assert ann.run("resume").expect(r"Web: (\S+)")[1] == url[1]
    ann.quit()
    with socket.create_server(("127.0.0.1", int(url[2]))):
        ann.run("resume", "--web").expect(f"Port {url[2]} is busy")
        ann.quit()
    ann.run("resume", "--no-web").quit()
    assert "Web:" not in ann.output


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("play --join=WXYZ --web --address 127.0.0.1", "--web is for the host"),
        ("score --address 127.0.0.1", "add --web"),
        ("resume --no-web --web-port 0", "--no-web"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(farkle, command, why):
    assert why in farkle(*command.split(), status=2).stderr


def test_the_page_follows_the_table_to_its_new_host(player):
    ann = player("Ann").host("--web", "--web-port", 0)
    old = ann.expect(r"Web: (\S+)")[1]
    bob = player("Bob").join(ann.lobby_id)
    ann.type("start")
    bob.expect("Farkle, ")
    ann.type("handover Bob")
    new = bob.expect(r"Web: (http://127.0.0.1:\d+/#\w+)")[1]
    assert b"Your name" in fetch(new)
    bob.quit()
    with pytest.raises(OSError, match="refused"):
        fetch(old)
