"""Two full screens on separate computers, played by typing."""

import re

from farkle.game.engine import legal_actions
from farkle.game.notation import spell
from tests.kit import COMMAND
from tests.net.players import eventually
from tests.terminal import Terminal


def test_a_host_and_a_guest_play_to_a_winner_with_keep_and_bank(lab):
    def terminal(player, machine, *arguments):
        command = (*lab.inside(machine), *COMMAND)
        options = ("play", "--mp", "--player", player.name, "--pace", 0, *arguments)
        return Terminal(*options, command=command, FARKLE_HOME=str(player.home))

    ann, bob = lab.player("Ann", "lan"), lab.player("Bob", "lan2")
    with terminal(ann, "lan", "--create", "--rounds", 4) as host:
        lobby_id = host.see(r"Lobby ID: (\w{16})")[1]
        with terminal(bob, "lan2", f"--join={lobby_id}") as guest:
            guest.see("Waiting for the host")
            host.see(r"2\. Bob")
            host.enter("start")
            screens = {"Ann": host, "Bob": guest}

            def table_once(ready):
                def look():
                    for screen in screens.values():
                        screen.read(0.01)
                    tables = ann.table, bob.table
                    level = all(tables) and tables[0].number == tables[1].number
                    return level and ready(tables[0]) and tables[0]

                return eventually(look, lambda: host.text + guest.text)

            while not (table := table_once(lambda t: t.state.showing or t.state.over)).state.over:
                screen = screens[table.state.player.name]
                keep = spell(legal_actions(table.state)[0])
                screen.see(f'(?s)At stake {table.state.stake:,} .*Type "keep"')
                screen.enter("bank" if table.state.stake else keep)
                table_once(lambda t, before=table.number: t.number > before)

            for screen, word in ((guest, "quit"), (host, "exit")):
                screen.see("(wins|share the win) with")
                screen.enter(word)
                assert screen.exit_status() == 0
            assert b"\a" in re.sub(rb"\x1b\].*?\a", b"", guest.raw), "no bell rang"
    assert ann.saves[0].read_bytes() == bob.saves[0].read_bytes()
