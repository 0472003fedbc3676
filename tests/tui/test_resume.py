"""Which game a bare `farkle resume` picks, when network games are among the saves."""

import signal
from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from farkle.errors import FarkleError
from farkle.storage.config import set_value
from tests.in_process import run
from tests.terminal import Terminal

LOOPBACK = ("--address", "127.0.0.1")


@contextmanager
def game_under_way(**host_environment):
    hosting = ("play", "10k", "--create", "--seats", 2, "--port", 0, "--player", "Ann", *LOOPBACK)
    with Terminal(*hosting, **host_environment) as host:
        code = host.see(r"Lobby ID: (\w+)")[1]
        with Terminal("play", "--join", code, "--player", "Bob", *LOOPBACK) as guest:
            guest.see("Ann and Bob")
            yield host, guest


def test_a_table_that_sent_you_away_is_passed_over(tmp_path):
    run("score", "--player", "Cy", typed="500\n")
    with game_under_way(FARKLE_HOME=str(tmp_path / "hosts")) as (host, guest):
        host.enter("kick Bob")
        assert guest.exit_status() == 1
        assert "farkle resume" not in guest.text
    assert "Cy 500" in run("resume").stdout


def test_a_network_save_without_its_keys_is_passed_over(home):
    run("score", "--player", "Cy", typed="500\n")
    run("play", "--create", "--seats", 1, "--port", 0, *LOOPBACK)
    for private in home.rglob("*.private"):
        private.unlink()
    done = run("resume")
    assert "Cy 500" in done.stdout
    assert "Skipped" in done.stderr


def test_on_one_computer_the_hosts_copy_is_resumed_before_the_guests(home):
    with game_under_way() as players:
        for player in players:
            player.press("\x04\x04")
            assert player.exit_status() == 0
    for private in home.glob("saves/*.private"):
        if '"guest"' in private.read_text():
            private.with_suffix("").touch()
    assert "Hosting at" in run("resume").stdout


def test_quitting_names_no_file_when_the_games_played_since_are_finished():
    with Terminal("score", "5k", "--rules=classic", "--player=Cy", "--plain") as terminal:
        terminal.see("Cy")
        terminal.enter("500")
        terminal.see("Cy.* 500")
        run("score", "1000", "--player", "Di", typed="1000\n")
        terminal.enter("quit")
        assert terminal.exit_status() == 0
        assert "Go on with: farkle resume" in [line.strip() for line in terminal.screen.display]
    assert "Cy 500" in run("resume").stdout


@pytest.mark.slow
def test_the_menu_goes_back_to_a_lobby_that_was_cut_off():
    set_value("name", "Ann")
    with Terminal("play", "--create", "--port", 0, *LOOPBACK) as host:
        code = host.see(r"Lobby ID: (\w+)")[1]
        host.child.kill(signal.SIGTERM)
        assert host.exit_status() == 0
    with Terminal(*LOOPBACK) as menu:
        menu.see("Pick with")
        menu.enter("resume")
        menu.see(f"Lobby ID: {code}")


def test_a_game_hosted_anew_has_the_options_in_the_settings(monkeypatch):
    run("play", "--create", "--seats", 1, "--port", 0, *LOOPBACK)
    set_value("upnp", "yes"), set_value("open", "yes")
    resume = Mock(side_effect=FarkleError("No table is opened, so no router is asked."))
    monkeypatch.setattr("net.rooms.resuming.resume", resume)
    run("resume", "--anew", *LOOPBACK, status=1)
    usual = resume.call_args.kwargs["usual"]
    assert usual.upnp and usual.open
