"""An extension of Jupyter's server that passes a displayed room through Jupyter's own port and login.

It reaches only servers on this machine that a kernel of the same user has named in a link file. What passes
here runs with Jupyter's origin, so the page of a server elsewhere is framed by its own address.
"""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import urlsplit

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import httpclient, web, websocket

from ._connection import ANSWER_TIMEOUT, Link
from ._notebook import link_file

#: Jupyter's cookies stay here.
REQUEST_HEADERS = ("Authorization", "Content-Type", "Accept-Encoding", "If-None-Match")
ANSWER_HEADERS = (
    *("Content-Type", "Content-Encoding", "Content-Disposition", "Content-Security-Policy"),
    *("Cache-Control", "Etag", "Vary"),
)
MAX_BYTES = 2**31


def _is_local(link: Link) -> bool:
    return urlsplit(link.base).hostname in ("127.0.0.1", "localhost", "::1")


class RoomHandler(JupyterHandler):
    def check_xsrf_cookie(self) -> None:
        """Ballroom takes no request on a cookie alone: each needs the room's key, which no other site has."""

    def link_of(self, handle: str) -> Link:
        if not self.current_user:
            raise web.HTTPError(403)
        try:
            return Link(**json.loads(link_file(handle).read_text()))
        except FileNotFoundError:
            raise web.HTTPError(404) from None

    def base_of(self, handle: str) -> str:
        link = self.link_of(handle)
        if not _is_local(link):
            raise web.HTTPError(404)
        return link.base

    async def ask(self, address: str, **options: Any) -> httpclient.HTTPResponse:
        client = self.settings["ballroom_client"]
        options |= {
            "follow_redirects": False,
            "decompress_response": False,
            "request_timeout": ANSWER_TIMEOUT,
        }
        try:
            answer: httpclient.HTTPResponse = await client.fetch(address, raise_error=False, **options)
        except (OSError, httpclient.HTTPClientError):
            raise web.HTTPError(502) from None
        return answer


class LinkHandler(RoomHandler):
    async def get(self, handle: str) -> None:
        link = self.link_of(handle)
        # Jupyter may be set to let other sites read its answers, and this one is a secret.
        if self.request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
            raise web.HTTPError(403)
        # A killed kernel leaves its file behind.
        answer = await self.ask(
            f"{link.base}api/rooms/{link.room}", headers={"Authorization": f"Bearer {link.secret}"}
        )
        if answer.code != 200:
            raise web.HTTPError(404)
        self.set_header("Cache-Control", "no-store")
        base = f"{self.base_url}ballroom/{handle}/" if _is_local(link) else link.base
        self.write({"link": f"{base}?room={link.room}&embed#key={link.secret}"})


class PassHandler(RoomHandler):
    async def get(self, handle: str, path: str) -> None:
        request = self.request
        rest = (request.uri or "").partition(f"/ballroom/{handle}/")[2]
        headers = {name: request.headers[name] for name in REQUEST_HEADERS if name in request.headers}
        # Jupyter's own token may come in this header too.
        if not headers.get("Authorization", "").startswith("Bearer "):
            headers.pop("Authorization", None)
        body = request.body if request.method in ("POST", "PUT") else None
        answer = await self.ask(
            self.base_of(handle) + rest, method=request.method, headers=headers, body=body
        )
        self.set_status(answer.code)
        for name in ANSWER_HEADERS:
            if name in answer.headers:
                self.set_header(name, answer.headers[name])
        if answer.body:
            self.write(answer.body)

    post = put = delete = get


class SocketHandler(RoomHandler, websocket.WebSocketHandler):
    server: websocket.WebSocketClientConnection | None = None

    def check_origin(self, origin: str = "") -> bool:
        return bool(JupyterHandler.check_origin(self, origin))

    async def get(self, handle: str) -> None:
        self.address = f"ws{self.base_of(handle).removeprefix('http')}api/socket"
        await super().get(handle)

    async def open(self, *groups: str, **named: str) -> None:
        try:
            self.server = await websocket.websocket_connect(
                self.address, on_message_callback=self.from_server, max_message_size=MAX_BYTES
            )
        except (OSError, httpclient.HTTPClientError):
            self.close()
        # The page may have left while the server was being reached.
        if self.ws_connection is None:
            self.on_close()

    def from_server(self, message: str | bytes | None) -> None:
        if message is None or self.ws_connection is None or self.ws_connection.is_closing():
            self.close()
        else:
            self.write_message(message, binary=isinstance(message, bytes))

    def on_message(self, message: str | bytes) -> None:
        if self.server and self.server.protocol and not self.server.protocol.is_closing():
            self.server.write_message(message, binary=isinstance(message, bytes))

    def on_close(self) -> None:
        if self.server:
            self.server.close()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from tornado.simple_httpclient import SimpleAsyncHTTPClient

    application = server.web_app
    application.settings["ballroom_client"] = SimpleAsyncHTTPClient(
        force_instance=True, max_clients=64, max_buffer_size=MAX_BYTES
    )
    root = url_path_join(application.settings["base_url"], "ballroom/([0-9a-f]{24})/")
    handlers = [("link", LinkHandler), ("api/socket", SocketHandler), ("(.*)", PassHandler)]
    application.add_handlers(".*", [(root + path, handler) for path, handler in handlers])
