"""The manual's Python examples, links and JSON keys. Its commands have a file of their own."""

import doctest
import re
from pathlib import Path

import pytest

from tests.in_process import json_of, run

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
JSON_COMMANDS = [
    *("show", "show --list", "review", "stats", "stats --merge Bob Rob", "ladder", "dice"),
    *("rules", "rules --list", "odds --check 10", "strategy", "advise 1 5 --scores 0,0", "solve"),
    *("loadout odd 500", "simulate --games 10", "length --check 10"),
]
# Under these, the keys are names or dice, or have a page of their own.
BY_NAME = {"rules", "presets", "aliases", "keeps", "head_to_head", "combinations", "hands"}
BY_NAME |= {"patterns", "farkle_patterns", "inventory"}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(found):
    return pytest.mark.parametrize("page", list(filter(found, PAGES)), ids=lambda page: page.name)


@pages_with(lambda page: blocks(page, "pycon"))
def test_the_python_examples_give_what_they_say(page):
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert tried
    assert not failed


def test_every_python_block_is_in_the_lesson_or_is_a_bot_that_a_command_plays():
    """tests/ai/test_api.py runs the lesson in a notebook."""
    for page in PAGES:
        text = page.read_text("utf-8")
        lesson = text.partition("## A lesson")[2].partition("\n## ")[0]
        for block in blocks(page, "python"):
            module = re.match(r"# (\w+)\.py", block)
            assert f"--bot {module[1]}:" in text if module else block in lesson, block


def anchors(page):
    """As GitHub makes them of the headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages_with(bool)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def keys_in(value):
    if isinstance(value, list):
        return {key for each in value for key in keys_in(each)}
    inner = value.items() if isinstance(value, dict) else ()
    return {
        key for name, each in inner for key in {name, *(() if name in BY_NAME else keys_in(each))}
    }


@pytest.mark.parametrize("line", JSON_COMMANDS)
def test_every_json_key_is_on_the_formats_page(line):
    run("score", "--player=Ann", "--player=Bob", typed="roll 1 1 1 2 3 4\nkeep 1\nf\n1000\n")
    page = (ROOT / "docs/formats.md").read_text("utf-8")
    keys = {key for key in keys_in(json_of(*line.split())) if not key.isdigit()}
    assert {key for key in keys if f"`{key}`" not in page} == set()
