"""A real Caddy on loopback, with the manual's own Caddyfiles, in front of real servers."""

import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from tests.net.players import PATIENCE, eventually
from tests.net.serve.rig import Server

MANUAL = (Path(__file__).parents[3] / "docs/server.md").read_text("utf-8")
ONE_SERVER, TWO_SERVERS = re.findall(r"(?ms)^```caddyfile\n(.*?)^```", MANUAL)
[UNIT] = re.findall(r"(?ms)^```ini\n(.*?)^```", MANUAL)
ONE_COMMAND = re.findall(r"(?m)^ExecStart=\S+ serve (.*)", UNIT)
TWO_COMMANDS = re.findall(r"(?m)^farkle serve (.*--codes.*)", MANUAL)

# These go before the manual's file. They keep Caddy to loopback and to a certificate of its own,
# which nothing on this machine is told to trust.
CONFINED = """{{
    admin unix/{folder}/admin
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
    servers {{
        protocols h1 h2
    }}
    {more}
}}
"""


def need(program):
    if not (found := shutil.which(program)):
        required = os.environ.get("FARKLE_PROXY") == "required"
        (pytest.fail if required else pytest.skip)(f"{program} is not on PATH")
    return found


@contextmanager
def reserved_port():
    """While it is bound, the system picks it for nobody, but a listener may still ask for it."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


class Caddy:
    def __init__(self, folder, port):
        self._folder, self._program, self.port = folder, need("caddy"), port
        self.url, self._file = f"https://localhost:{port}", folder / "Caddyfile"
        self.certificate = folder / "caddy/pki/authorities/local/root.crt"
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        self._environment = os.environ | homes

    @contextmanager
    def running(self, caddyfile, ports, *, debug=True):
        """`ports` stand in for the manual's. With `debug`, every request is logged."""
        text = caddyfile.replace("dice.example", f"localhost:{self.port}")
        text = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda port: str(ports[port[0]]), text)
        self._file.write_text(CONFINED.format(folder=self._folder, more="debug" * debug) + text)
        with (self._folder / "log").open("wb") as log:
            command = [self._program, "run", "--config", self._file]
            self.process = subprocess.Popen(command, env=self._environment, stdout=log, stderr=log)
        try:
            eventually(self._answers, lambda: self.log)
            yield self
        finally:
            self.process.kill()
            self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, self.log
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 5) as plain:
            self.trust.wrap_socket(plain, server_hostname="localhost").close()
            return True
        return False

    @property
    def trust(self):
        return ssl.create_default_context(cafile=self.certificate)

    @property
    def log(self):
        return (self._folder / "log").read_text("utf-8")

    def reload(self):
        """As `systemctl reload caddy` does."""
        command = [self._program, "reload", "--force", "--config", self._file]
        done = subprocess.run(command, env=self._environment, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr


@contextmanager
def new_caddy():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, reserved_port() as port:
        yield Caddy(Path(folder), port)


@contextmanager
def behind_caddy(folder, caddyfile, commands, *more):
    """Caddy, and a server for each of the manual's commands."""
    with ExitStack() as stack:
        caddy, servers, ports = stack.enter_context(new_caddy()), [], {}
        for number, command in enumerate(commands):
            words = shlex.split(command.replace("https://dice.example", caddy.url))
            flags = dict(zip(words[::2], words[1::2], strict=True))
            del flags["--data"]
            port = ports[flags.pop("--port", "9390")] = stack.enter_context(reserved_port())
            given = [word for pair in flags.items() for word in pair]
            servers.append(server := Server(folder / f"server-{number}", *given, *more))
            server.port = port
            stack.callback(server.stop)
            server.start()
        yield stack.enter_context(caddy.running(caddyfile, ports)), *servers
