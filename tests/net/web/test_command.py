"""`--web` on the command line."""

import asyncio
import re
import socket
import subprocess
import sys
import urllib.request

import pytest

from farkle.errors import BadInput
from tests.net.web.rig import sheet
from tui.phones import PhonePage
from tui.session.coaching import Coach

HERE = ("--address", "127.0.0.1", "--web-port", 0)


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return answer.read()


@pytest.mark.slow
def test_a_resumed_sheet_has_the_same_page_unless_it_is_switched_off(player):
    ann = player("Ann").run("score", "--player", "Ann", "--player", "Bob", "--web", *HERE)
    url = ann.expect(r"Web: (http://127.0.0.1:(\d+)/#[A-Z2-7]{24})\n")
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
        ("score --web-port 6000 --address 127.0.0.1", "blocked by browsers"),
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


def test_qr_starts_the_page_in_the_middle_of_a_game_and_resume_keeps_it(player):
    ann = player("Ann").host("--bot", "rookie")
    ann.expect('Phones: type "qr"')
    ann.type("start")
    ann.type("qr")
    url = ann.expect(r"Web: (http://127.0.0.1:\S+)")[1]
    assert b"Your name" in fetch(url)
    assert ann.run("resume").expect(r"Web: (\S+)")[1] == url


def test_qr_starts_the_page_of_a_score_sheet(player):
    ann = player("Ann")
    assert ann.run("config", "address", "127.0.0.1").wait() == 0
    ann.run("score", "--player", "Ann", "--player", "Bob")
    ann.type("450")
    ann.type("qr")
    assert b"Your name" in fetch(ann.expect(r"Web: (http://127.0.0.1:\S+)")[1])


def test_a_score_sheet_with_no_page_loads_no_network_code(farkle):
    score = ["score", "--player", "Ann", "--player", "Bob"]
    command = [sys.executable, "-X", "importtime", *farkle.command[1:], *score]
    done = subprocess.run(command, input="450\nquit\n", capture_output=True, text=True, check=True)
    loaded = re.findall(r"(?m)\| +([\w.]+)$", done.stderr)
    assert "450" in done.stdout and "farkle.words.entries" in loaded
    assert [name for name in loaded if name.partition(".")[0] in ("net", "aiohttp")] == []


def test_a_sheet_whose_address_has_gone_says_what_to_do():
    async def serve():
        room = sheet("Ann")
        room.web_port, room.web_address = 0, "192.0.2.7"
        await PhonePage(room, Coach()).open()

    with pytest.raises(BadInput, match=r"no address 192\.0\.2\.7\. .* Choose one with --address"):
        asyncio.run(serve())
