"""The port on which a guest would host."""

import asyncio
import socket
from contextlib import suppress

from farkle.errors import FarkleError
from net.transport import ports, tls
from net.transport.tls_link import TlsLink
from net.wire import limits


class Standby:
    """Holds the port, but listens only once the table is offered, so no firewall asks early."""

    def __init__(self, ip: str | None, wanted: int | None) -> None:
        """Raises OSError."""
        self._ip = ip
        self._held: socket.socket = ports.reserve(ip, wanted)
        self.port: int = self._held.getsockname()[1]

    def close(self) -> None:
        self._held.close()

    async def answer_calls(self, identity: str) -> None:
        """Let the host check that it can reach this computer: callers see only its certificate."""
        self._held.close()
        with suppress(OSError, FarkleError):  # the host says that it could not get through
            context = tls.host_context(identity)
            server, _ = await ports.listen(lambda: TlsLink(context), self._ip, self.port, "--port")
            try:
                await asyncio.sleep(limits.HEIR_TIME)
            finally:
                server.close()
        with suppress(OSError):
            self._held = ports.reserve(self._ip, self.port)
