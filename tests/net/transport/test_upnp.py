"""The real miniupnpc against a make-believe router on loopback, for what miniupnpd won't do."""

import asyncio
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from net.transport import upnp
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
        self.permanent_only, self.taken, self.outside = False, set(), "11.22.33.1"
        self.answering = threading.Event()
        self.answering.set()

    def obey(self, action, given):
        self.answering.wait()
        port = int(given.get("ExternalPort", 0))
        match action:
            case "GetStatusInfo":
                return {"NewConnectionStatus": "Connected"}
            case "GetExternalIPAddress":
                return {"NewExternalIPAddress": self.outside}
            case "AddPortMapping" if port in self.taken:
                return {"errorCode": 718}
            case "AddPortMapping" if self.permanent_only and given["LeaseDuration"] != "0":
                return {"errorCode": 725}
            case "AddPortMapping":
                self.leases.append(int(given["LeaseDuration"]))
                self.mapped.add(port)
                return {}
            case "DeletePortMapping":
                self.mapped.discard(port)
                return {}
        return {"errorCode": 714}

    def visit(self, *steps, **options):
        """Keep a port mapped until each step has come true in turn, and then leave."""

        async def go():
            report = self.outcomes.append
            mapping = upnp.keep_mapped("127.0.0.1", 9313, 9313, report, url=self.url, **options)
            task = asyncio.create_task(mapping)
            async with asyncio.timeout(60):
                for step in steps:
                    while not step():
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


def test_a_permanent_lease_on_another_port_is_taken_and_removed(router):
    router.permanent_only, router.taken = True, {9313, 9314}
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
    assert "miniupnpc library" in notice and "forward TCP 9313 to 192.168.1.20" in notice
