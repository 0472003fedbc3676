"""A terminal at a real server: opening, joining, coming back, and being told what is wrong."""

import os
import re
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest

from farkle.errors import FarkleError
from farkle.game.table import Seat, Table
from farkle.rulebook.rules import Rules
from farkle.storage.config import load_config, set_value
from farkle.storage.folders import config_file
from farkle.storage.record import new_setup
from farkle.words.view import view
from farkle.words.viewer import Viewer
from net.files.private_file import GuestFile
from net.files.tokens import SeatToken
from net.rooms.shared import GuestRoom
from net.wire.online import parse_link
from tests.in_process import run
from tests.net.players import assert_one_record, eventually, play_out
from tests.terminal import Terminal
from tests.tui.test_menu import answer

LINK = r"Link: (\S+)\s"


def open_table(*flags, typed=""):
    """Ann opens one, and leaves its lobby."""
    said = run("play", "--player=Ann", *flags, typed=f"{typed}quit\n").stdout
    return parse_link(re.search(LINK, said)[1]), said


def files_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_the_usual_flags_shape_the_table_and_the_key_is_left_nowhere(server, home):
    flags = ("3000", "--rules=kcd2", "--bot=rookie", "--seats=5", "--hints", "--loadout=lucky x2")
    _, said = open_table(
        "--create", f"--server={server.owner}", *flags, "--badge=eye", typed="who\n"
    )
    for words in ("to 3,000", "2 of 5 seats filled: Ann, Rookie", "Hints are on", "(in charge)"):
        assert words in said
    assert re.search(r"(?i)Ann.*lucky x2.*eye", said) and "removed after 30 days" in said
    assert server.owner.key not in said and server.owner.key.encode() not in files_in(home)


def test_a_remembered_server_is_used_but_never_shown_and_the_lan_stays_in_reach(server):
    shown = run("config", "server", server.owner).stdout + run("config").stdout
    assert server.url in shown and server.owner.key not in shown
    assert sys.platform == "win32" or config_file().stat().st_mode & 0o077 == 0
    assert open_table("--create")[0].url == server.url
    for at_home in (["--no-server", "--port=0"], ["--port=0"]):
        flags = ("--create", "--player=Ann", "--address=127.0.0.1", *at_home)
        assert "Lobby ID: " in run("play", *flags, typed="quit\n").stdout
    run("config", "server", "none")
    assert load_config().server is None


@pytest.mark.parametrize(("flags", "opened"), [((), None), (("--open",), True)])
def test_only_the_flag_opens_a_servers_table_to_anyone(flags, opened, monkeypatch):
    set_value("open", "yes")
    monkeypatch.setattr(GuestRoom, "join", join := Mock(side_effect=FarkleError("No server.")))
    run("play", "--server=http://127.0.0.1:1", *flags, status=1)
    assert join.call_args.kwargs["new_table"].options.open is opened


def test_resume_goes_back_to_a_lobby_as_its_cohost(server):
    link, said = open_table(f"--server={server.owner}")
    assert "Go back with: farkle resume" in said
    again = run("resume", typed="who\nquit\n").stdout
    assert f"Link: {link}" in again and "1. Ann (in charge)" in again


def test_a_seat_is_found_again_under_the_name_that_it_has_taken_since():
    table = bytes(12).hex()
    ann = SeatToken(table, "Ann", watch=False, token=None)
    ann.note(None, GuestFile(code="https://dice.example/#BCDF", name="Annie", pin=table))
    ann.close()
    annie = SeatToken(table, "Annie", watch=False, token=None)
    annie.close()
    assert annie.token == ann.token


def test_a_wrong_link_or_key_is_named_and_never_repeated(server):
    link, _ = open_table(f"--server={server.owner}")
    other = "BCDF" if link.code != "BCDF" else "BCDG"
    for flag, advice in {
        f"--join={replace(link, secret='A' * 24)}": "That link has a typo",
        f"--join={replace(link, code=other)}": "There is no such table",
        f"--server={replace(server.owner, key='B' * 32)}": "not this server's owner link",
        f"--server={server.url}": "Only the owner's link opens tables",
    }.items():
        said = run("play", "--player=Bob", flag, status=1).stderr
        assert advice in said and link.secret not in said


def test_a_resumed_terminal_knows_of_its_server_before_it_is_in():
    table = Table(new_setup("network", Rules(), [Seat("Ann")]))
    papers = GuestFile(code="https://dice.example/#BCDF", name="Ann")
    viewer = Viewer(status=GuestRoom(papers, table, None, None).status, network=True)
    assert "the server" in view(table.setup.rules, table, viewer).status.plain


@pytest.mark.slow
def test_a_game_goes_on_through_a_kill_of_the_server_and_of_a_player(make_server, player):
    server, ann, bob = make_server().start(), player("Ann"), player("Bob")
    link = ann.play(f"--server={server.owner}", "--rounds=2", "--seats=2", "--pace=0").expect(LINK)[
        1
    ]
    bob.play(f"--join={parse_link(link).code.lower()}", f"--server={server.url}")
    ann.expect("Bob asks to come in")
    ann.type("let Bob in")
    eventually(lambda: bob.table and bob.table.state.showing)
    server.stop()
    ann.expect("Lost the connection to the server")
    bob.run("resume").expect("The server does not answer yet")
    bob.type("host")
    bob.expect("This table is on a server")
    server.start()
    play_out(ann, bob)
    assert_one_record(ann, bob)
    assert "Link:" not in bob.output and "of 8 seats" not in ann.output
    assert server.owner.key.encode() not in files_in(ann.home)


@pytest.mark.slow
def test_a_full_server_is_waited_for_and_a_removed_table_leaves_its_save(make_server, player):
    server, ann = make_server().start(), player("Ann")
    flags = (f"--server={server.owner}", "--bot=rookie", "--seats=2", "--pace=0")
    link = parse_link(ann.play(*flags).expect(LINK)[1])
    eventually(lambda: ann.table and ann.table.state.showing)
    server.with_limits(SOCKETS=0).start()
    ann.expect("server is full.*Trying again; you can wait")
    assert "server is full" in run("play", "--player=Cy", f"--join={link}", status=1).stderr
    server.stop()
    os.remove(server.file_of(link))
    server.patched("").start()
    assert ann.wait() == 1
    assert "The server has removed this table" in ann.output and "resume --anew" in ann.output
    ann.run("resume").expect("no unfinished game")
    ann.run("resume", "--anew", "--address=127.0.0.1").expect("You host the game as Ann")


@pytest.mark.slow
def test_the_menu_opens_a_table_whose_link_fits_on_the_screen(server):
    set_value("name", "Ann")
    with Terminal() as ann:
        answer(ann, ("Pick with", "online"), ("like to do", "open"))
        answer(ann, ("Owner link", str(server.owner)), ("Which rules", ""))
        assert parse_link(ann.see(r"Link: (\S+#\w{4}-\w{24})")[1]).url == server.url
        ann.see(r"1\. Ann \(in charge\)")
        ann.enter("qr")
        ann.see("[▀▄]")
        ann.press("\x1b")
        ann.see(r"1\. Ann \(in charge\)")
        ann.enter("quit")
        ann.see("Go back with: farkle resume")
    assert load_config().server == str(server.owner)
