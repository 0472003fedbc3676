"""What is piped in and out, in the encodings that other programs use."""

import codecs
import subprocess
import sys

import pytest

from farkle.rulebook.rules import Rules
from farkle.storage import record
from tests.kit import COMMAND, table_for
from tui.console.lines import LONGEST_LINE, read_line


@pytest.fixture
def lines_of(tmp_path, monkeypatch):
    def read(data):
        (tmp_path / "moves").write_bytes(data)
        with (tmp_path / "moves").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return list(iter(read_line, None))

    return read


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_moves_are_read_in_any_encoding_and_with_any_line_end(lines_of, encoding, end):
    moves = ["Zoë", "Bob", "", "350", "farkle", "quit"]
    assert lines_of(end.join(moves).encode(encoding)) == moves
    assert lines_of((end.join(moves) + end).encode(encoding)) == moves


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_may_come_late_in_a_long_script(lines_of, encoding):
    moves = ["farkle"] * 20_000 + ["add Zoë"]
    assert lines_of("\n".join(moves).encode(encoding)) == moves


def test_a_line_without_end_is_cut_and_the_next_is_whole(lines_of):
    assert lines_of(b"x" * 200_000 + b"\n350\n") == ["x" * LONGEST_LINE, "350"]


def test_a_control_character_spoils_only_its_own_line(lines_of):
    assert lines_of("\x1b\nZoë\n".encode()) == ["\x1b", "Zoë"]


@pytest.mark.parametrize(
    ("name", "before", "mark"),
    [("Jiří", b"", codecs.BOM_UTF8), ("Ann", b"", b""), ("Jiří", b"earlier\r\n", b"")],
)
@pytest.mark.slow
def test_a_new_csv_file_is_marked_for_excel_if_it_needs_it(farkle, tmp_path, name, before, mark):
    save, sheet = tmp_path / "game.jsonl", tmp_path / "sheet.csv"
    save.write_bytes(record.encode(table_for(Rules(), [name], "score")) + b'{"move":"farkle"}\n')
    command = [*COMMAND, "show", save, "--csv"]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    assert name.encode() in piped
    assert not piped.startswith(codecs.BOM_UTF8)
    sheet.write_bytes(before)
    with sheet.open("ab") as file:
        subprocess.run(command, stdout=file, check=True)
    assert sheet.read_bytes() == before + mark + piped
