"""Runs the manual's examples. A block that starts with `# NAME.py` or `# NAME.toml` is a file.

A command in an `sh` block must print every figure in the comment beside it.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.in_process import run

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if line.startswith("farkle ")]


def figures(text):
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text)))


def pages_with(found):
    return pytest.mark.parametrize("page", list(filter(found, PAGES)), ids=lambda page: page.name)


@pages_with(commands)
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python|toml"):
        if name := re.match(r"# ([\w-]+\.(py|toml))\b", block):
            (tmp_path / name[1]).write_text(block, "utf-8")
    for line in commands(page):
        printed = run(*shlex.split(line, comments=True)[1:]).stdout
        assert printed
        command, _, comment = line.partition(" # ")
        assert figures(comment) - figures(command) <= figures(printed), line


@pages_with(lambda page: blocks(page, "pycon"))
def test_the_python_examples_give_what_they_say(page):
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert tried
    assert not failed


@pages_with(bool)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_some_examples_state_figures():
    stated = [line.partition(" # ")[2] for page in PAGES for line in commands(page)]
    assert len(figures(" ".join(stated))) >= 10
