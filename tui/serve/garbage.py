"""When a server looks for garbage. Looking through 1,000 tables stops them all for a second."""

import asyncio
import gc
import sys
from collections.abc import Sized

_COMING_BACK = 12.0  # seconds after a restart
_BLOCKS_FOR_A_TABLE = 3500  # of memory; four phones in the middle of a game need about 2,000
_GROWTH = 1.5
_LOOK_EVERY = 1.0  # seconds


async def collect_garbage(awake: Sized) -> None:
    """Python would look through everything every few minutes of play. This does so only once
    memory has grown by more than the tables explain."""
    # What is made while everyone comes back mostly stays. Not looking saves a tenth of that time.
    gc.disable()
    await asyncio.sleep(_COMING_BACK)
    gc.freeze()
    gc.unfreeze()  # which leaves it all in the oldest generation
    gc.set_threshold(700, 1, 20_000)  # new objects are looked at often, so that no pause is long
    gc.enable()
    in_use = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        if sys.getallocatedblocks() > max(_GROWTH * in_use, _BLOCKS_FOR_A_TABLE * len(awake)):
            gc.collect()
            in_use = sys.getallocatedblocks()
