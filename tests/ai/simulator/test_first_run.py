"""A simulation with nothing compiled yet."""

import json
import os
import subprocess
import sys

import pytest

SCRIPT = """
import json, farkle
seen = []
farkle.simulate("classic", ["solved"] * 2, 10, jobs=1, progress=seen.append)
print(json.dumps(seen))
"""


@pytest.mark.slow
def test_the_bar_moves_while_the_kernel_compiles(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    shares = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=env))
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert len({round(share, 2) for share in shares}) > 20
