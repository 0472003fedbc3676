"""The page's scripts are checked against types.js, and here types.js against what is really sent.
The two are in different languages, and the page has no build step that could derive one."""

import asyncio
import html
import json
import re
from typing import get_args

import aiohttp

from farkle.words.prompts import Phase
from net.web.files import PAGE, PageFiles
from net.wire import protocol
from net.wire.encoding import TO_HOST, encode
from net.wire.refusals import Reason
from tests.net.web.asking import ask, piggyback_sheet, play, screen, start
from tests.net.web.rig import Client, served, table

SOURCE = re.sub(r"\n \*(?!/)", "\n", PAGE.with_name("types.js").read_text("utf-8"))
PLAIN = {"string": (str,), "number": (int, float), "boolean": (bool,), "null": (type(None),)}


def parts(text, mark):
    """Split at each `mark` that is in no brackets."""
    found, depth = [""], 0
    for letter in text:
        depth += (letter in "([{<") - (letter in ")]}>")
        found[-1:] = [found[-1], ""] if letter == mark and not depth else [found[-1] + letter]
    return [each.strip() for each in found if each.strip()]


def typedefs():
    for comment in re.findall(r"/\*\*(.*?)\*/", SOURCE, re.DOTALL):
        if fields := re.findall(r"@property \{(.*)\} (\w+)", comment):
            written = ", ".join(f"{name}: {kind}" for kind, name in fields)
            yield re.search(r"\{object\} (\w+)", comment)[1], f"{{{written}}}"
        else:
            kind, name = re.search(r"@typedef \{(.*)\} (\w+)", comment, re.DOTALL).groups()
            yield name, " ".join(kind.split())


TYPES = dict(typedefs())


def fields_of(kind):
    return [field.split(": ", 1) for field in parts(kind[1:-1], ",") if field[0] != "["]


def check(value, kind, seen):
    """Adds the value's fields to `seen`. It may have others, which the page does not read."""
    fault = f"{value!r:.200} is not a {kind}"
    if len(choices := parts(kind, "|")) > 1:
        check_any(value, choices, seen)
    elif len(both := parts(kind, "&")) > 1:
        for each in both:
            check(value, each, seen)
    elif kind.endswith("]"):
        assert isinstance(value, list), fault
        kinds = [kind[:-2]] * len(value) if kind.endswith("[]") else parts(kind[1:-1], ",")
        for item, each in zip(value, kinds, strict=True):
            check(item, each, seen)
    elif kind in TYPES or kind[0] == "(":
        check(value, TYPES.get(kind, kind[1:-1]), seen)
    elif kind[0] == "{":
        check_object(value, kind, seen)
    elif inner := re.fullmatch(r"Partial<(.*)>", kind):
        check_object(value, TYPES[inner[1]], seen, partial=True)
    elif inner := re.fullmatch(r"Record<\w+, (.*)>", kind):
        assert isinstance(value, dict), fault
        check(list(value.values()), f"({inner[1]})[]", seen)
    else:
        assert value == json.loads(kind) if kind[0] == '"' else type(value) in PLAIN[kind], fault


def check_any(value, kinds, seen):
    faults = []
    for kind in kinds:
        try:
            return check(value, kind, seen)
        except AssertionError as fault:
            faults.append(str(fault))
    raise AssertionError("\n".join(faults))


def check_object(value, kind, seen, *, partial=False):
    assert isinstance(value, dict), f"{value!r:.200} is not a {kind}"
    for name, each in fields_of(kind):
        if (key := name.removesuffix("?")) in value:
            check(value[key], each, seen)
            seen.add((kind, name))
        else:
            assert partial or key != name, f"{key} is missing from a {kind}"


def every_field():
    """In all the objects that are written out, nested ones too."""
    for written in (kind for name, kind in TYPES.items() if name != "Screen"):  # the page's own
        opened = []
        for at, letter in enumerate(written):
            if letter == "{":
                opened.append(at)
            elif letter == "}":
                kind = written[opened.pop() : at + 1]
                yield from ((kind, name) for name, _ in fields_of(kind))


async def a_game(http):
    async with served(table("122346 111115", watch=True, guest_dice=True)) as room:
        ann, bob = [await Client(http, room.page_url, name).join() for name in ("Ann", "Bob")]
        eve = Client(http, room.page_url.partition("#")[0] + "#", "Eve")
        await eve.dial()
        await eve.send("hello", version=protocol.VERSION, name="Eve", token=eve.token)
        await eve.read()
        await start(room, ann, bob)
        await play(ann, "bank 1")
        await bob.until(lambda: bob.view["phase"] == "pick")
        await play(bob, "bank 1 1 1 1 1 5")
        await ask(bob, "download")
        return ann.heard + bob.heard + eve.heard


async def a_sheet(http):
    async with served(piggyback_sheet("Ann", "Bob")) as room:
        phone = await Client(http, room.page_url).join()
        for entry in ("roll 122346", "bank 1"):
            await play(phone, entry)
        await ask(phone, "hint", **screen(phone))
        return phone.heard


def test_all_that_is_sent_has_its_type_and_every_field_of_a_type_is_sent(monkeypatch):
    async def never(*_):
        await asyncio.Event().wait()

    async def run():
        async with aiohttp.ClientSession() as http:
            return await a_game(http) + await a_sheet(http)

    monkeypatch.setattr("tui.phones._summaries", never)
    monkeypatch.setattr("tui.phones.PhonePage._hint", never)
    passed_on = [
        protocol.Refused("gone", text="There is no such table."),
        protocol.Moved("http://127.0.0.1:1/", "Ann", "a" * 32, watch=True),
        protocol.Note("Careful.", warning=True),
        protocol.Rejected(1, "Too late."),
        protocol.Ping(1),
        protocol.Bye(),
    ]
    page = PageFiles().answer("/", "http://127.0.0.1").body.decode()
    seen = set()
    check(json.loads(html.unescape(re.search('data-facts="(.*?)"', page)[1])), "Facts", seen)
    for message in asyncio.run(run()) + [json.loads(encode(each)) for each in passed_on]:
        check(message, "Message", seen)
    assert set(every_field()) - seen == set()


def test_the_page_knows_every_phase():
    phases = dict(fields_of(TYPES["View"]))["phase"]
    assert set(map(json.loads, parts(phases, "|"))) == set(get_args(Phase))


def test_the_page_names_only_requests_and_refusals_that_there_are():
    files = (file for file in PAGE.glob("scripts/*.js") if file.stem != "sounds")  # a wave's type
    scripts = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r'\btype: "(\w+)"', scripts)) - set(TO_HOST) == {"hint", "download"}
    tables = re.findall(r"const (?:WHY_ASK|ADVICE) = \{(.*?)\n\}", scripts, re.DOTALL)
    advised = re.findall(r"(?m)^  (\w+):", "".join(tables))
    assert len(tables) == 2
    assert {*advised, *re.findall(r'reason === "(\w+)"', scripts)} <= set(Reason)
