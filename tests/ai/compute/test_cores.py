"""Work is shared out in any process and thread that asks."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import os, threading
from ai.compute.cores import share_out
def both_work():
    met = threading.Barrier(2, timeout=30)
    share_out([1, 2], lambda worker, task: met.wait(), 2)
def late():
    threading.main_thread().join()
    share_out([1, 2], lambda worker, task: print(task), 2)
both_work()
if not os.fork():
    both_work()
    os._exit(0)
assert os.wait()[1] == 0
threading.Thread(target=late).start()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_work_is_shared_after_a_fork_and_done_after_the_main_thread_ends():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, timeout=60)
    assert (done.returncode, sorted(done.stdout.split())) == (0, [b"1", b"2"]), done.stderr
