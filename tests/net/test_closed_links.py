"""A connection that has closed holds no buffers, even before garbage is collected."""

import asyncio
import gc
import ssl

from net.transport import tls
from net.transport.tls_link import TlsLink, dial


def buffers():
    # `isinstance` would raise on a dead weak proxy that another test left behind.
    return sum(type(each) is ssl.SSLObject for each in gc.get_objects())


def test_a_closed_link_lets_go_of_its_tls_and_may_still_be_told_things():
    async def visit():
        context, before = tls.host_context(tls.new_identity()), buffers()
        theirs = TlsLink(context)
        loop = asyncio.get_running_loop()
        async with await loop.create_server(lambda: theirs, "127.0.0.1", 0) as server:
            mine = await dial(*server.sockets[0].getsockname(), None)
            assert buffers() == before + 2
            mine.send(b"unsent")
            mine.abort()
            await asyncio.gather(mine.closed.wait(), theirs.closed.wait())
            for link in mine, theirs:
                link.send(b"late")
                link.finish()
                link.abort()
            assert buffers() == before

    gc.collect()
    asyncio.run(visit())
