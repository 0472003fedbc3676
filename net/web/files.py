"""The page's own files, and the headers that keep them to themselves."""

import html
import json
from pathlib import Path

from aiohttp import web

from farkle.rooms.message import CHAT_LENGTH
from farkle.rooms.status import HURRY
from farkle.rulebook.dice import LETTERS, SIDES, spell_dice
from farkle.text import LONGEST_NAME
from farkle.words.prompts import NOT_LET_IN_YET, WHO_IS_PLAYING, connection_lost
from net.web import dialling
from net.web.dice_choice import FACE_NAMES
from net.wire.codes import MEANT, ROOM_CODE_LENGTH, TOKEN_BYTES
from net.wire.limits import GREETING_TIME
from net.wire.online import KEY_LENGTH
from net.wire.protocol import VERSION
from net.wire.refusals import MEANINGS, NO_TABLE, RETRY_AFTER, TABLE_REMOVED

PAGE = Path(__file__).with_name("page")

_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
# The WebSocket's address is spelt out, since some versions of Safari don't count it as 'self'.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self' {sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "media-src data:; require-trusted-types-for 'script'"
)
# What the page must agree on with the program. Its scripts read them as `facts`.
_FACTS = {
    "version": VERSION,
    "faces": FACE_NAMES,
    "notation": {face: spell_dice((face,)) for face in SIDES},
    "letters": LETTERS,
    "longest_name": LONGEST_NAME,
    "longest_chat": CHAT_LENGTH,
    "token_bytes": TOKEN_BYTES,
    "code_length": ROOM_CODE_LENGTH,
    "meant": {chr(typed): chr(meant) for typed, meant in MEANT.items()},
    "retry_delays": dialling.RETRY_DELAYS,
    "door_delays": dialling.DOOR_DELAYS,
    "answer_time": dialling.ANSWER_TIME,
    "return_time": dialling.RETURN_TIME,
    "greeting_time": GREETING_TIME,
    "who_is_playing": WHO_IS_PLAYING,
    "hurry": HURRY,
    "key_length": KEY_LENGTH,
    "refusals": MEANINGS,
    "retry_after": RETRY_AFTER,
    "no_table": NO_TABLE,
    "table_removed": TABLE_REMOVED,
    "not_let_in_yet": NOT_LET_IN_YET,
}


class PageFiles:
    """They are read once, so no request ever names a file on the disk."""

    def __init__(self, server: str = "") -> None:
        """`server` is "public" or "closed", if the page is a server's."""
        self._files = {
            file.relative_to(PAGE).as_posix(): file.read_bytes() for file in PAGE.rglob("*.*")
        }
        facts = json.dumps(_FACTS | {"connection_lost": connection_lost(bool(server))})
        body = f'<body data-server="{server}" data-facts="{html.escape(facts)}"'
        self._files["index.html"] = self._files["index.html"].replace(b"<body", body.encode())

    def answer(self, path: str, origin: str) -> web.Response:
        if (name := path.removeprefix("/") or "index.html") not in self._files:
            raise web.HTTPNotFound
        policy = _POLICY.format(sockets=origin.replace("http", "ws", 1))
        return web.Response(
            body=self._files[name],
            content_type=_TYPES[name.rpartition(".")[2]],
            charset="utf-8",
            headers={"Content-Security-Policy": policy},
        )
