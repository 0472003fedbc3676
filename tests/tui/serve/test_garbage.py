import subprocess
import sys

SCRIPT = """
import asyncio, gc, sys, weakref
from tui.serve import garbage

class Table:
    def __init__(self, blocks):
        self.itself, self.moves = self, [object() for _ in range(blocks)]

async def main():
    garbage._COMING_BACK = garbage._LOOK_EVERY = 0
    awake = {}
    collecting = asyncio.create_task(garbage.collect_garbage(awake))

    async def kept(table):
        for _ in range(10):
            await asyncio.sleep(0)
        return table() is not None

    await kept(lambda: None)
    table = Table(sys.getallocatedblocks())
    gc.collect()  # which makes it old
    awake.update(dict.fromkeys(range(1000)))
    table = weakref.ref(table)
    print(await kept(table))
    awake.clear()
    print(await kept(table))

asyncio.run(main())
"""


def test_old_garbage_is_collected_once_the_tables_do_not_explain_the_memory():
    said = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert said.stdout.split() == ["True", "False"], said.stderr
