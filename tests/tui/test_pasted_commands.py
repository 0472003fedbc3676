"""A command that a message offers can be pasted as it stands."""

from farkle.text import shell_words
from tests.in_process import run


def test_a_path_with_spaces_is_quoted(tmp_path):
    path = tmp_path / "friday night.jsonl"
    sheet = "score", "--player", "Ann", "--player", "Bob", "--save", path
    command = shell_words("farkle", "resume", str(path))
    run(*sheet, typed="450\nend\n")
    assert command in run(*sheet, status=2).stderr
    assert command in run("resume", status=1).stderr
