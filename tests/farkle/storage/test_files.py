import errno
import os
import sys

import pytest

from farkle.errors import BadInput
from farkle.game.actions import Add
from farkle.rulebook.rules import Rules
from farkle.storage import record, store
from farkle.storage.files import read_text, write_whole
from tests.kit import table_for

NAMES = ["Ann", "Zoë", "Zoë王", "王芳", "ÉÈÊ", "ñ¡¿", "½±§", "O’Neil €", "Мария", "محمد", "🎲"]


@pytest.fixture
def decode(tmp_path):
    def through_a_file(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 1 << 20)

    return through_a_file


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


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_short_and_long_files_are_read_as_they_were_written(decode, encoding):
    save = record.encode(table_for(Rules(), ["NAME"])).decode() + '{"move":"farkle"}\n' * 300
    for form in ('name="NAME"', "#### --- NAME --- ####\ntarget\xa0= 5000\n", save):
        for name in NAMES:
            text = form.replace("NAME", name).encode(encoding, "ignore").decode(encoding)
            assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("line", ["Zoë\n", "é\n", "José\n"])
def test_one_short_line_is_enough(decode, line):
    assert decode(line.encode("cp1252")) == decode(line.encode()) == line


@pytest.mark.parametrize("encoding", ["shift_jis", "cp1251"])
def test_a_comment_in_another_code_page_leaves_the_keys_whole(decode, encoding):
    comment = "# Наши правила、そして点数。".encode(encoding, "ignore") * 9
    assert decode(comment + b"\ntarget = 5000\n").endswith("\ntarget = 5000\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_save_torn_at_any_byte_of_a_name_keeps_the_names_before_it(tmp_path, encoding):
    table = table_for(Rules(), ["Zoë王"], "score")
    table.submit(Add("芳é"))
    text, path = record.encode(table).decode(), tmp_path / "torn.jsonl"
    first, last = (len(text[: text.rindex(mark)].encode(encoding)) for mark in "芳}")
    for length in range(first, last):
        path.write_bytes(text.encode(encoding)[:length])
        warnings = []
        [player] = store.load(path, warnings.append).state.players
        assert (player.name, len(warnings)) == ("Zoë王", 1)


def test_an_accent_far_into_a_long_file_is_read(decode):
    text = "# plain\n" * 40_000 + "Zoë\n"
    assert decode(text.encode()) == decode(text.encode("cp1252")) == text


def test_what_is_not_text_is_refused_by_name(decode):
    with pytest.raises(BadInput, match="file is not a text file"):
        decode(b"PK\x03\x04" + bytes(range(256)))


@pytest.mark.parametrize("zeros", [1, 2, 37, 4096])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_save_that_a_power_cut_ended_with_zeros_opens(tmp_path, encoding, zeros):
    table = table_for(Rules(), ["Zoë"], "score")
    table.submit(Add("Bob"))
    path, warnings = tmp_path / "cut.jsonl", []
    path.write_bytes(record.encode(table).decode().encode(encoding) + bytes(zeros))
    assert store.load(path, warnings.append).state == table.state
    assert len(warnings) == 1
