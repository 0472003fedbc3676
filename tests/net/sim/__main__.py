"""Simulate games: python -m tests.net.sim [party | last-throw | strangers] SEED [HOW_MANY]"""

import sys
from collections import Counter

from tests.net.sim.evening import Evening
from tests.net.sim.last_throw import LastThrow
from tests.net.sim.ledger import Broken
from tests.net.sim.party import Party
from tests.net.sim.strangers import Strangers


def main(kind, first=0, count=1):
    tally, failures = Counter(), 0
    for played, seed in enumerate(range(first, first + count), 1):
        try:
            tally += kind(seed).play()
        except Exception as error:
            failures += 1
            print(f"seed {seed}: {error if isinstance(error, Broken) else repr(error)}", flush=True)
            if count == 1:
                raise
        if played % 1000 == 0 or played == count:
            print(f"{played - failures:,} of {played:,} seeds kept every promise.", flush=True)
    print(", ".join(f"{what} {times:,}" for what, times in tally.most_common()))
    sys.exit(failures > 0)


KINDS = {"party": Party, "last-throw": LastThrow, "strangers": Strangers}
named = KINDS.get("".join(sys.argv[1:2]))
main(named or Evening, *map(int, sys.argv[2 if named else 1 :]))
