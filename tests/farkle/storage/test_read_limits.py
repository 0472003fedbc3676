"""A file is read whole up to its limit, and refused one byte past it."""

import random

import pytest

from farkle.errors import BadInput
from farkle.storage.files import read_bytes


@pytest.mark.parametrize("most", [1024, 65_535, 65_536, 65_537, 200_000])
def test_a_file_may_be_as_large_as_its_limit_and_no_larger(tmp_path, most):
    path, data = tmp_path / "file", random.Random(most).randbytes(most)
    path.write_bytes(data)
    assert read_bytes(path, most) == read_bytes(path, 1 << 20) == data
    path.write_bytes(data + b"x")
    with pytest.raises(BadInput, match="too large"):
        read_bytes(path, most)
