"""What a computer on the same network can do with no farkle: listen to mDNS, and open the page.

python neighbour.py listen ADDRESS              prints each word that tables announce
python neighbour.py page URL NAME TOKEN CODE…   prints what the page is sent, for each code
"""

import asyncio
import re
import socket
import sys
from contextlib import suppress

SERVICE = "_farkle._tcp.local."
MDNS = "224.0.0.251", 5353
QUIET = 0.7  # seconds of silence after which nothing more is coming


def listen(address):
    """Reads the packets themselves, so that no kind of record is passed over."""
    from zeroconf import DNSIncoming, DNSOutgoing, DNSQuestion

    question = DNSOutgoing(0)
    question.add_question(DNSQuestion(SERVICE, 12, 1))  # for its PTR records
    heard = set()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("", MDNS[1]))
        group = socket.inet_aton(MDNS[0]) + socket.inet_aton(address)
        udp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
        udp.settimeout(QUIET)
        for _ in range(30):
            udp.sendto(question.packets()[0], MDNS)
            with suppress(TimeoutError):
                while True:
                    for record in DNSIncoming(udp.recv(9000)).answers():
                        heard.update(_words(record))
            if heard:
                break
    print(*sorted(heard), sep="\n")


def _words(record):
    texts = [getattr(record, field, "") for field in ("name", "alias", "server", "port")]
    texts.append(getattr(record, "text", b"").decode("latin-1"))
    yield from re.findall("[A-Za-z0-9]+", " ".join(map(str, texts)))
    if len(packed := getattr(record, "address", b"")) == 4:
        yield socket.inet_ntoa(packed)


async def page(url, name, token, *codes):
    import aiohttp

    from net.wire.protocol import VERSION

    origin = url.partition("/#")[0]
    hello = {"type": "hello", "version": VERSION, "name": name, "token": token}

    async def visit(code):
        try:
            link = await http.ws_connect(f"{origin}/table", params={"code": code}, origin=origin)
        except aiohttp.WSServerHandshakeError as refusal:
            print("HTTP", refusal.status)
            return
        with suppress(TimeoutError, ConnectionError):
            wait = 30
            while (frame := await link.receive(wait)).type is aiohttp.WSMsgType.TEXT:
                print(frame.data.strip())
                message = frame.json()
                wait = 30 if message["type"] in ("sign", "welcome") else QUIET
                if message["type"] == "sign":
                    await link.send_json(hello)
                elif (parts := message.get("parts", {})).get("room", {}).get("scoring"):
                    turn = {"game": parts["room"]["game"], "number": parts["view"]["number"]}
                    await link.send_json({"type": "move", "move": "450", **turn})
                    await asyncio.sleep(QUIET)
                    return

    async with aiohttp.ClientSession() as http:
        await asyncio.gather(*map(visit, codes))


if __name__ == "__main__":
    job, *arguments = sys.argv[1:]
    listen(*arguments) if job == "listen" else asyncio.run(page(*arguments))
