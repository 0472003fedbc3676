"""What a terminal says when a link leads to no farkle server, or a flag can't go with one."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest

from farkle.storage.folders import config_file
from net.serve.callers import caller_of, needs_https
from net.transport import tls, web_link
from tests.in_process import run

KEY, SECRET = "B" + "K" * 31, "S" * 24


@contextmanager
def website(status, *, secure=False):
    """Answers everything with this status. Gives its port, and the requests that it has read."""
    heard = []

    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def do_POST(self):
            self.do_GET()

        def log_message(self, *words):
            pass

    with HTTPServer(("127.0.0.1", 0), Answer) as site:
        if secure:
            site.socket = tls.host_context(tls.new_identity()).wrap_socket(site.socket, True)
        serving = threading.Thread(target=site.serve_forever, args=(0.01,))
        serving.start()
        try:
            yield site.server_port, heard
        finally:
            site.shutdown()
            serving.join()


def assert_both_ways_say(advice, url):
    for flag in (f"--server={url}/#{KEY}", f"--join={url}/#BCDF-{SECRET}"):
        said = run("play", "--player=Ann", flag, status=1).stderr
        assert advice in said and KEY not in said and SECRET not in said


@pytest.mark.parametrize(
    ("status", "advice"),
    [
        (200, "does not answer as a farkle server"),
        (404, "does not answer as a farkle server"),
        (307, "Use the link just as the server gave it"),
        (502, "is not running just now"),
    ],
)
def test_another_website_is_asked_once_and_no_secret_is_in_the_address(status, advice):
    with website(status) as (port, heard):
        assert_both_ways_say(advice, f"http://127.0.0.1:{port}")
    assert heard == ["/tables?code=B", "/play?code=BCDF"]


def test_nothing_is_sent_under_a_certificate_that_nobody_vouches_for():
    with website(200, secure=True) as (port, heard):
        assert_both_ways_say("its certificate can't be trusted (self", f"https://127.0.0.1:{port}")
    assert heard == []


def test_a_closed_port_is_named():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        assert_both_ways_say(f"Can't reach {url}", url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_no_secret_crosses_the_internet_in_plain_http(host, monkeypatch):
    monkeypatch.setattr(web_link, "is_private", lambda ip: not ip_address(ip))
    with website(200) as (port, heard):
        assert_both_ways_say("others can read plain HTTP", f"http://{host}:{port}")
    assert heard == []


@pytest.mark.parametrize(
    ("ips", "plain"),
    [
        (["127.0.0.1", "::1", "192.168.1.9", "10.1.2.3", "fd00::1", "::ffff:10.1.2.3"], True),
        (["11.1.2.3", "2400::1", "::ffff:11.1.2.3", "100.64.0.7", "203.0.113.5"], False),
    ],
)
def test_a_terminal_and_a_server_agree_on_where_plain_http_will_do(ips, plain):
    for ip in ips:
        assert web_link.is_private(ip) == caller_of(ip, {}, "http://10.0.0.1", None).safe == plain
        assert needs_https(f"http://[{ip}]" if ":" in ip else f"http://{ip}") != plain


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--server={owner} --port=9000", "--port is for a table on your own network"),
        ("--server={owner} --upnp", "--upnp is for a table on your own network"),
        ("--server={owner} --public-address=127.0.0.1", "--public-address is for a table on"),
        ("--server={owner} --web-port=9000", "--web-port is for a table on your own network"),
        ("--server={owner} --no-web", "every table there has a page"),
        ("--server={owner} --no-server", "can't go with --server"),
        ("--server={owner} --seed=1", "nobody may know the dice ahead"),
        ("--no-server", "goes with --create"),
        ("--server", "No server is remembered"),
        ("--server={table}", "one table's link, and not the owner's"),
        ("--join={owner}", "That is the owner's link"),
        ("--join={table}X", "incomplete or has a typo"),
        ("--join={url}/", "with no table in it"),
        ("--join={url}/#" + SECRET, "a table's page for phones"),
        ("--join={table} --server={owner}", "names its own server"),
        ("--join={table} --seats=2", "is for the host"),
    ],
)
def test_what_can_not_be_meant_is_refused_before_any_call(flags, advice):
    with website(200) as (port, heard):
        url = f"http://127.0.0.1:{port}"
        links = {"url": url, "owner": f"{url}/#{KEY}", "table": f"{url}/#BCDF-{SECRET}"}
        said = run("play", "--player=Ann", *flags.format(**links).split(), status=2).stderr
    assert advice in said and KEY not in said and SECRET not in said and heard == []


def test_a_setting_that_is_cut_short_is_traced_without_being_shown():
    assert KEY[:20] not in run("config", "server", f"127.0.0.1/#{KEY[:20]}", status=2).stderr
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_text(f'server = "127.0.0.1/#{KEY[:20]}"', "utf-8")
    said = run("play", "--create", "--player=Ann", status=2).stderr
    assert "It is the server setting" in said and KEY[:20] not in said
