"""The page on a real server, from its front page to a downloaded game."""

from dataclasses import replace
from itertools import combinations
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from farkle.storage import record
from farkle.text import LONGEST_NAME, player_name, same_name
from net.web.files import PageFiles
from net.wire.online import parse_link
from net.wire.refusals import TOO_MANY_REQUESTS
from tests.net.players import eventually
from tests.net.serve.rig import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.stop()


def open_table(phone, name):
    phone.page.get_by_label("Your name").fill(name)
    phone.tap("Open a table")
    phone.button("Start").wait_for()
    return parse_link(phone.page.url)


def ask_in(phone, letters, name):
    phone.page.get_by_label("Room code").fill(letters)
    phone.join(name)


def test_a_phone_opens_a_table_and_friends_finish_a_game_across_a_restart(phone, server):
    ann = phone(str(server.start().owner))
    sockets = []
    ann.page.on("websocket", lambda socket: sockets.append(socket.url))
    ann.page.add_init_script("navigator.share = async (what) => { shared = what.url }")
    ann.button("Open a table").wait_for()
    assert ann.faults() == []
    with ann.page.expect_request(f"{server.url}/tables?code={server.owner.route}"):
        link = open_table(ann, "Ann")
    assert ann.page.url == str(link)
    ann.see("removed after 30 days")
    ann.tap("Share the link")
    assert ann.page.evaluate("shared") == str(link) and ann.faults() == []
    ann.tap("Close")

    bob = phone(server.url)
    bob.see("type its four letters")
    assert not bob.button("Open a table").is_visible()
    assert bob.page.get_by_label("Your name").get_attribute("maxlength") == str(LONGEST_NAME)
    ask_in(bob, "8CDF" if link.code != "BCDF" else "8CDG", "Bob")  # 8 is read as B
    bob.see("There is no such table")
    bob.see("type its four letters")
    ask_in(bob, link.code.lower(), "Bob")
    bob.see("Waiting for the host to let you in")
    assert "Ann" not in bob.page.content()
    ann.tap("Let Bob in")
    bob.see("Waiting for Ann")
    assert link.secret not in bob.page.content() and not bob.button("Share the link").is_visible()

    ann.tap("Set up")
    ann.page.get_by_text("Change the target").tap()
    ann.page.get_by_label("Points to win").fill("50")
    ann.tap("Set")
    ann.see("to 50", "#next-title")
    ann.tap("Close", "Start")
    bob.button("Bank").wait_for()
    server.stop()
    bob.see("Lost the connection to the server")
    server.start()

    def played_out():
        for each in ann, bob:
            each.page.evaluate("document.getElementById('bank').click()")
        return bob.button("Play again").is_visible()

    eventually(played_out)
    with bob.page.expect_download() as coming:
        bob.tap("Download the game")
    game = record.decode(coming.value.path().read_text("utf-8"))[0]
    assert game.state.over and [seat.name for seat in game.seats] == ["Ann", "Bob"]
    assert bob.faults() == []
    assert {url.partition("?")[2] for url in sockets} == {f"code={link.route}"}


def test_a_pasted_link_joins_unless_it_is_for_another_server(phone):
    """The browser is handed the page's files and a socket, so nothing is sent to these names."""
    site, files, ann = "https://dice.example", PageFiles("public"), phone("about:blank")

    def serve(route):
        file = files.answer(urlsplit(route.request.url).path, site)
        route.fulfill(body=file.body, content_type=file.content_type)

    ann.page.route("**/*", serve)
    ann.page.route_web_socket(lambda url: True, lambda socket: None)

    def paste(text):
        ann.page.goto(site)
        ask_in(ann, text, "Ann")

    for text in (
        "Join us: https://dice.example/#BCDF",
        "code #BCDF",
        "code#bc df",
        "https://dice.example:443/#BCDF",
        "Dice.Example/#BCDF",
        "farkle play --join=https://dice.example/#BCDF",
        "farkle play --join='https://dice.example/#BCDF' --name Ann",
        "Game #2: <https://dice.example/?from=chat#BCDF> at eight",
    ):
        with ann.page.expect_event("load", lambda page: "#" in page.url):
            paste(text)
        assert ann.page.url == f"{site}/#BCDF", text
    for text, other in {
        "Join us: https://other.example/#BCDF": "other.example",
        "farkle play --join=other.example#BCDF": "other.example",
        "https://dice.example:8443/#BCDF": "dice.example:8443",
        "https://dice.example.test/#BCDF": "dice.example.test",
        "localhost:8000/#BCDF": "localhost:8000",
    }.items():
        paste(text)
        ann.see(f"That link is for {other}. Open it there.")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="it limits another process")
def test_a_scorekeeper_sees_that_the_sheet_is_not_being_saved(phone, server):
    mum = phone(str(server.start().owner))
    mum.tap("Keep score")
    mum.page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Ann")
    mum.tap("Add", "Start")
    expect(mum.button("Farkle")).to_be_enabled()
    process = psutil.Process(server.process.pid)
    usual, size = (
        process.rlimit(psutil.RLIMIT_FSIZE),
        server.file_of(parse_link(mum.page.url)).stat().st_size,
    )
    process.rlimit(psutil.RLIMIT_FSIZE, (size, usual[1]))
    mum.tap("Farkle")
    mum.see("can't save this game")
    mum.page.reload()  # as for a phone that was asleep
    mum.see("can't save this game")
    assert mum.faults() == []
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    mum.tap("Farkle")
    mum.see("saving this game again")
    mum.page.locator("#notice").tap()
    expect(mum.page.locator("#notice")).to_be_empty()


def test_one_browser_keeps_a_seat_at_each_table_and_a_sheet(phone, server):
    server.flags = ("--public",)
    ann = phone(server.start().url, permissions=["clipboard-read", "clipboard-write"])
    ann.page.add_init_script("navigator.share = undefined")
    first = open_table(ann, "Ann")
    ann.page.goto(server.url)
    second = open_table(ann, "Annie")
    ann.tap("Share the link")
    ann.see("The link is copied")
    assert ann.page.evaluate("navigator.clipboard.readText()") == str(second)
    bob = phone(str(replace(second, secret="A" * 24))).join("Bob")
    bob.see("That link has a typo")
    bob.button("Open a table").wait_for()
    ask_in(bob, str(replace(second, url="https://dice.example")), "Bob")
    bob.see("That link is for dice.example")
    ask_in(bob, str(second), "Bob")
    bob.see("Waiting for Annie")

    ann.page.goto(server.url)
    ann.tap("Keep score")
    ann.see("Who is playing?", "#mend")
    sheet = parse_link(ann.page.url)
    ann.page.goto(server.url)
    ann.button(f"Back to {sheet.code}, a score sheet").wait_for()
    ann.tap(f"Back to {first.code}, as Ann")
    ann.button("Start").wait_for()
    assert ann.page.locator("#players .name").all_inner_texts() == ["Ann"]
    mistyped = "".join(chr(ord(c) + 0xFEE0) for c in second.code.lower())  # in full-width letters
    ann.page.goto(f"{server.url}/#{mistyped}")
    ann.see("Bob", "#players")
    ann.button("Start").wait_for()

    typed = ["b0df", "8-1 2i", "ＢＯＩＦ", f"b0df%2D{second.secret}", server.owner.key]
    read = "async (all) => all.map((await import('/scripts/seat.js')).bare)"
    links = [parse_link(f"{server.url}/#{each}") for each in typed]
    assert ann.page.evaluate(read, typed) == [it.key or it.code + it.secret for it in links]

    names = ["Zoë", "ZOE\u0308", "Zoe", "Weiß", "WEISS", "WEIẞ", "Kır", "Kir", "Jo  Ann", "jo ann"]
    pairs = list(combinations(names, 2))
    compare = "async (pair) => (await import('/scripts/seat.js')).sameName(...pair)"
    on_the_page = [pair for pair in pairs if ann.page.evaluate(compare, list(pair))]
    assert on_the_page == [pair for pair in pairs if same_name(*map(player_name, pair))]

    server.stop()
    server.file_of(second).unlink()
    server.start()
    ann.see("The server has removed this table.")
    ann.button(f"Back to {first.code}, as Ann").wait_for()
    assert not ann.button(f"Back to {second.code}, as Annie").is_visible()


def test_the_front_page_seats_whoever_is_named_and_shows_a_plain_refusal(phone, server):
    ann = phone(str(server.start().owner))
    ann.page.route(
        "**/tables*",
        lambda route: route.fulfill(status=429, body=TOO_MANY_REQUESTS, content_type="text/plain"),
        times=1,
    )
    ann.page.get_by_label("Your name").fill("Ann")
    ann.tap("Open a table")
    ann.see(TOO_MANY_REQUESTS)
    ann.errors.remove(next(each for each in ann.errors if "429" in each))
    link = open_table(ann, "Ann")
    for name in "Bob", "Ann":
        ann.page.goto(server.url)
        ask_in(ann, link.code, name)
        expect(ann.page.locator("#me")).to_have_text(name)
    ann.button("Start").wait_for()  # so it is the first Ann's seat
