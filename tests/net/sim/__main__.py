"""Play simulated evenings: python -m tests.net.sim FIRST_SEED [HOW_MANY]"""

import sys
from collections import Counter

from tests.net.sim.evening import Evening
from tests.net.sim.ledger import Broken


def main(first=0, count=1):
    tally, failures = Counter(), 0
    for seed in range(first, first + count):
        try:
            tally += Evening(seed).play()
        except Exception as error:
            failures += 1
            print(f"seed {seed}: {error if isinstance(error, Broken) else repr(error)}", flush=True)
            if count == 1:
                raise
    print(f"{count - failures:,} of {count:,} seeds kept every promise.")
    print(", ".join(f"{what} {times:,}" for what, times in tally.most_common()))
    sys.exit(failures > 0)


main(*map(int, sys.argv[1:]))
