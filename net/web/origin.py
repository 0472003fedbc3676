"""Keeps other websites out. One that points its name at this machine gives itself away in `Host`,
and one that calls from its own page gives itself away in `Origin`."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from aiohttp import web

from net.wire.online import USUAL_PORTS


def own_origin(request: web.BaseRequest, url: str | None = None) -> str | None:
    """The origin that the caller asked for, unless another site is behind the request. That is
    this machine's own address, or a server's `url`."""
    own_ip = (request.get_extra_info("sockname") or ("",))[0]
    origin = _origin_for(request.headers.get("Host", "").lower(), own_ip, url)
    if (page := request.headers.get("Origin")) is None:
        return None if request.path == "/table" else origin  # a page's socket always names it
    # Some proxies put the server's own address in `Host`, so its `url` is always a good `Origin`.
    return origin if page in (origin, url) else None


@lru_cache(maxsize=16)
def _origin_for(host: str, own_ip: str, url: str | None) -> str | None:
    if url and _is_host_of(url, host):
        return url
    if re.fullmatch(rf"({re.escape(own_ip)}|localhost)(:[0-9]{{1,5}})?", host):
        return f"http://{host}"
    return None


def _is_host_of(url: str, host: str) -> bool:
    parts = urlsplit(url)
    return host in (parts.netloc, f"{parts.netloc}:{USUAL_PORTS[parts.scheme]}")
