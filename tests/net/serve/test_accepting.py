import asyncio
import socket

from net.serve import accepting


class Front:
    connections_made = 0

    def __call__(self):
        return asyncio.Protocol()


class Tables:
    def __init__(self):
        self.shown, self.ended = asyncio.Event(), False

    def show_those_held(self):
        self.shown.set()

    def end_the_crowd(self):
        self.ended = True


def test_a_lull_just_after_a_restart_shows_tables_but_the_crowd_is_still_expected(monkeypatch):
    """A server may come up between two rounds of the phones' dialling."""
    monkeypatch.setattr(accepting, "RETRY_DELAYS", (3600,))
    monkeypatch.setattr(accepting, "_LONGEST_CROWD", 3600)

    async def run(listener):
        tables = Tables()
        waiting = asyncio.create_task(accepting.let_the_crowd_in(listener, Front(), 1, tables))
        await asyncio.wait_for(tables.shown.wait(), 60)
        assert not (tables.ended or waiting.done())
        waiting.cancel()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(run(listener))
