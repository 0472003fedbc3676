"""Phrases that puzzled new players stay out of the game, the page and the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PUZZLING = [
    "against the solved bot",
    "flat four of a kind",
    "Down tries each keep",
    "keep all: the most",
    "Throwing on is worth",
    "alike doubles three",
    "seldom worth its die",
    "and hint the best move",
    "You mended",
    "by trade or by number",
    "your choices lose",
    "builds no streak",
    "mends slips",
    "seats last time's",
    "To a starting chance of",
    "the play took",
    "at stake, {} showing",
    "lost a decision",
    "is play for points",
    "About to throw on",
    "Myopic rule",
    "throwing on averages",
    "Unproven:",
    "the turns that end in one",
    "Also scoring:",
    "Carry a move to",
    "never buys a new throw",
    "the whole turn clock",
    "prices it",
    "One that you mend",
]


def prose(path):
    """With split strings and wrapped lines joined, and {} for whatever a string fills in."""
    text = re.sub(r"""["']\n\s*f?["']""", "", path.read_text("utf-8"))
    return " ".join(re.sub(r"\{[^{}\n]*\}", "{}", text).split())


def test_no_puzzling_phrase_is_in_the_source_the_page_or_the_manual():
    files = [ROOT / "cli.py", ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for package in "farkle", "ai", "net", "tui":
        files += [p for p in (ROOT / package).rglob("*") if p.suffix in (".py", ".js", ".html")]
    texts = {path.relative_to(ROOT).as_posix(): prose(path) for path in files}
    assert 'Type "help" to see what you can do.' in texts["tui/prompt/commands.py"]
    found = [(name, words) for name, text in texts.items() for words in PUZZLING if words in text]
    assert found == []
