import errno
import os
import sys

import pytest

from farkle.storage.files import write_whole


@pytest.mark.skipif(sys.platform != "linux", reason="watches fsync, and reads /proc")
def test_the_bytes_reach_the_drive_before_the_name_and_every_new_name_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "new" / "file", []

    def fsync(descriptor):
        held = tmp_path / os.readlink(f"/proc/self/fd/{descriptor}")
        synced.append((held if held.is_dir() else held.read_bytes(), path.exists()))

    monkeypatch.setattr(os, "fsync", fsync)
    write_whole(path, b"whole")
    assert synced == [(tmp_path, False), (b"whole", False), (path.parent, True)]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS syncs by another call")
def test_a_drive_that_fails_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    path = tmp_path / "file"
    write_whole(path, b"old")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="Input/output"):
        write_whole(path, b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("file", b"old")]
