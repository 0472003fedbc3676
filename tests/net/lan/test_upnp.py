"""The real miniupnpc against a make-believe router on loopback, for what miniupnpd won't do."""

import asyncio
import io
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from farkle.errors import install_command
from net.lan import upnp
from tests.net.players import eventually

pytest.importorskip("miniupnpc")

SERVICE = "urn:schemas-upnp-org:service:WANIPConnection:1"
DESCRIPTION = f"""<?xml version="1.0"?><root><device><serviceList>
<service><serviceType>urn:schemas-upnp-org:service:WANCommonInterfaceConfig:1</serviceType>
<controlURL>/common</controlURL></service>
<service><serviceType>{SERVICE}</serviceType><controlURL>/control</controlURL></service>
</serviceList></device></root>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, DESCRIPTION)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        action = self.headers["SOAPAction"].strip('"').partition("#")[2]
        fields = self.server.obey(action, dict(re.findall(r"<New(\w+)>([^<]*)<", body)))
        xml = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
        self.answer(500 if "errorCode" in fields else 200, f"<s:Envelope>{xml}</s:Envelope>")

    def answer(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


class Router(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/root.xml"
        self.leases, self.mapped, self.outcomes = [], set(), []
        self.outside = "11.22.33.1"
        self.refusal = lambda port, lease: None  # an error code, for a mapping that it won't add
        self.gateway = self.lists = True
        self.answering = threading.Event()
        self.answering.set()

    def obey(self, action, given):
        self.answering.wait()
        port = int(given.get("ExternalPort", 0))
        match action:
            case _ if not self.gateway:
                return {"errorCode": 401}
            case "GetSpecificPortMappingEntry" if self.lists and port in self.mapped:
                return {"NewInternalClient": "127.0.0.1", "NewInternalPort": 9313}
            case "GetStatusInfo":
                return {"NewConnectionStatus": "Connected"}
            case "GetExternalIPAddress":
                return {"NewExternalIPAddress": self.outside}
            case "AddPortMapping" if code := self.refusal(port, int(given["LeaseDuration"])):
                return {"errorCode": code}
            case "AddPortMapping":
                self.leases.append(int(given["LeaseDuration"]))
                self.mapped.add(port)
                return {}
            case "DeletePortMapping":
                self.mapped.discard(port)
                return {}
        return {"errorCode": 714}

    def visit(self, *steps, external=9313, **options):
        """Keep a port mapped until each step has come true in turn, and then leave."""

        async def go():
            report = self.outcomes.append
            mapping = upnp.keep_mapped("127.0.0.1", 9313, external, report, url=self.url, **options)
            task = asyncio.create_task(mapping)
            async with asyncio.timeout(60):
                for step in steps:
                    while not step():
                        assert not task.done(), task.exception()
                        await asyncio.sleep(0.01)
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

        asyncio.run(go())


@pytest.fixture
def router():
    with Router() as router:
        threading.Thread(target=router.serve_forever, args=(0.01,), daemon=True).start()
        yield router
        router.answering.set()
        router.shutdown()


def test_the_lease_is_an_hour_and_ends_with_the_visit(router):
    router.visit(lambda: router.outcomes)
    [told] = router.outcomes
    assert (told.kind, told.ip, told.port) == ("mapped", "11.22.33.1", 9313)
    assert told.router == "127.0.0.1"
    assert router.leases == [3600]
    eventually(lambda: not router.mapped)


def test_the_lease_is_renewed_and_only_a_change_is_reported(router):
    def move():
        router.outside = "11.22.33.9"
        return len(router.outcomes) > 1

    router.visit(lambda: len(router.leases) >= 2, move, lease=1)
    assert [outcome.ip for outcome in router.outcomes] == ["11.22.33.1", "11.22.33.9"]


@pytest.mark.parametrize("code", [725, 402, 501])
def test_a_permanent_lease_on_another_port_is_taken_and_removed(router, code):
    router.refusal = lambda port, lease: 718 if port < 9315 else lease and code
    router.visit(lambda: router.outcomes)
    assert (router.outcomes[0].port, router.leases) == (9315, [0])
    eventually(lambda: not router.mapped)


def test_a_frozen_router_does_not_hold_up_the_exit(router):
    router.visit(lambda: router.outcomes, lambda: router.answering.clear() or True)
    assert router.mapped == {9313}
    router.answering.set()
    eventually(lambda: not router.mapped)


def test_a_missing_library_is_named(router, tmp_path, monkeypatch):
    (tmp_path / "miniupnpc.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    router.visit(lambda: router.outcomes)
    notice = upnp.trouble(router.outcomes[0], "192.168.1.20", 9313)
    assert "miniupnpc library" in notice and install_command("miniupnpc") in notice
    assert "forward TCP 9313 to 192.168.1.20" in notice


@pytest.mark.parametrize("code", [501, 606, 724])
def test_a_refusal_of_one_port_does_not_end_the_search(router, code):
    router.refusal = lambda port, lease: port != 9313 and code
    router.visit(lambda: router.outcomes, external=8000)
    assert (router.outcomes[0].kind, router.outcomes[0].port) == ("mapped", 9313)


@pytest.mark.parametrize("lists", [True, False])
def test_a_router_that_calls_a_renewal_a_conflict_keeps_the_port(router, lists):
    router.lists, router.refusal = lists, lambda port, lease: port in router.mapped and 718
    router.visit(lambda: len(router.leases) >= 2, lease=1)
    assert [outcome.port for outcome in router.outcomes] == [9313]
    eventually(lambda: not router.mapped)


def test_a_television_is_no_router(router):
    router.gateway = False
    router.visit(lambda: router.outcomes)
    assert router.outcomes[0].kind == "no_router"


def test_behind_a_second_nat_the_advice_is_enough_to_get_a_mapping(router):
    router.outside = "192.168.0.2"
    router.visit(lambda: router.outcomes)
    assert "--upnp --public-address" in upnp.trouble(router.outcomes[0], "192.168.1.20", 9313)
    assert not router.leases
    router.visit(lambda: router.outcomes[1:], behind_nat=True)
    assert (router.outcomes[1].kind, router.leases) == ("mapped", [3600])


def test_the_pipe_is_closed_and_never_under_its_reader(router, monkeypatch):
    """A pipe that took over its descriptor would lose its report to the old reader."""
    closed_while_reading, closed = [], threading.Event()

    class SlowPipe(io.FileIO):
        reading = False

        def readline(self):
            self.reading = True
            if not (line := super().readline()):
                closed.wait(0.3)  # a thread that is slow to be scheduled
            self.reading = False
            return line

        def close(self):
            closed_while_reading.append(self.reading)
            closed.set()
            super().close()

    class Child(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            with self.stdout as pipe:
                self.stdout = SlowPipe(os.dup(pipe.fileno()))

    monkeypatch.setattr(subprocess, "Popen", Child)
    router.visit(lambda: router.outcomes)
    assert closed.wait(30)
    assert not any(closed_while_reading)
