import asyncio
import time

from net.serve import backlog


def passes(count):
    """The pass of the loop in which each piece of work was done."""

    async def run():
        waiting, done, number = backlog.Backlog(), [], 0
        for piece in range(count):
            waiting.add(lambda piece=piece: done.append((piece, number)))
        time.sleep(0.02)  # so that any clock has moved
        while len(done) < count:
            await asyncio.sleep(0)
            number += 1
        return done

    return asyncio.run(run())


def test_sockets_are_read_between_any_two_pieces_of_work(monkeypatch):
    monkeypatch.setattr(backlog, "_EVERY", 3600)
    assert passes(3) == [(0, 0), (1, 1), (2, 2)]


def test_more_is_done_after_a_pass_that_was_long(monkeypatch):
    monkeypatch.setattr(backlog, "_EVERY", 1e-12)
    assert passes(3) == [(0, 0), (1, 0), (2, 0)]
