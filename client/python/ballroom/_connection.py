"""Requests to the HTTP API."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np

#: Seconds for which a passing failure is tried again, while someone waits and for data on its way.
PATIENCE, DATA_PATIENCE = 5.0, 120.0
#: Node closes a connection that has been idle for five seconds.
KEEP_ALIVE = 3.0
#: The longest that the server works on one answer is five minutes.
ANSWER_TIMEOUT = 330.0
PASSING = ("unreachable", "unavailable", "too-fast", "server-full")
TOKEN = re.compile(r"[\w-]{1,64}", re.ASCII)


class BallroomError(Exception):
    """A failure, with the server's message and one of the codes of the HTTP API."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Link:
    base: str
    secret: str = field(repr=False)
    #: Empty in the server's own link.
    room: str = ""

    @staticmethod
    def parse(text: str) -> Link:
        # The text holds a secret, so no message repeats it.
        address = urlsplit(text.strip())
        if address.scheme not in ("http", "https") or not address.hostname:
            raise BallroomError("invalid", "A link starts with http:// or https://. Copy the whole link.")
        secret = parse_qs(address.fragment).get("key", [""])[0]
        room = parse_qs(address.query).get("room", [""])[0]
        if not TOKEN.fullmatch(secret) or (room and not TOKEN.fullmatch(room)):
            raise BallroomError(
                "invalid", "The link lacks its #key= part, or is damaged. Copy the whole link."
            )
        path = address.path.removesuffix("/index.html").rstrip("/")
        return Link(f"{address.scheme}://{address.netloc}{path}/", secret, room)


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    raise BallroomError("invalid", f"A {type(value).__name__} cannot be sent. Give numbers, text or lists.")


def to_json(value: object) -> bytes:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, separators=(",", ":")).encode()
    except ValueError:
        raise BallroomError("invalid", "An argument holds a number that is not finite.") from None


def camel_case(fields: dict[str, Any]) -> dict[str, Any]:
    """Keyword arguments under the API's names."""
    return {re.sub(r"_(\w)", lambda word: word[1].upper(), name): value for name, value in fields.items()}


def without_none(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _refusal(response: HTTPResponse) -> BallroomError:
    try:
        problem = json.loads(response.read())["error"]
        return BallroomError(problem["code"], problem["message"])
    except (ValueError, KeyError, TypeError):
        code = (
            "too-large"
            if response.status == 413
            else "unavailable"
            if response.status >= 500
            else "not-found"
        )
        return BallroomError(
            code, f"Something in front of the server answered with status {response.status}."
        )


class Connection:
    """The API under one link. Any thread may use it.

    `revive` starts the server again if it was a local one that has gone, and gives its address.
    """

    def __init__(self, link: Link, revive: Callable[[], str] | None = None) -> None:
        self.link = link
        self.revive = revive
        self._idle: list[tuple[HTTPConnection, float, int]] = []

    def open(self, timeout: float = ANSWER_TIMEOUT) -> HTTPConnection:
        address = urlsplit(self.link.base)
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        return kind(address.netloc, timeout=timeout)

    def start(
        self, socket: HTTPConnection, method: str, path: str, body: bytes | None = None
    ) -> HTTPResponse:
        """Sends a request, and gives its answer unread."""
        link = self.link
        parts = [urlsplit(link.base).path + "api/rooms", link.room, path]
        address = "/".join(filter(None, parts)).replace("/?", "?")
        socket.request(method, address, body, {"Authorization": f"Bearer {link.secret}"})
        response = socket.getresponse()
        if response.status >= 300:
            raise _refusal(response)
        return response

    def request(self, method: str, path: str, body: bytes | None = None, patience: float = PATIENCE) -> bytes:
        deadline, pause = time.monotonic() + patience, 0.05
        while True:
            try:
                return self._try(method, path, body)
            except BallroomError as error:
                if isinstance(error.__cause__, ConnectionRefusedError) and self.revive:
                    self.link = Link(self.revive(), self.link.secret, self.link.room)
                    return self._try(method, path, body)
                if error.code not in PASSING or time.monotonic() + pause > deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 2.0)

    def get(self, path: str) -> Any:
        return json.loads(self.request("GET", path))

    def post(self, path: str, body: object, patience: float = PATIENCE) -> Any:
        return json.loads(self.request("POST", path, to_json(body), patience) or "null")

    def download(self, path: str, target: Path) -> None:
        """The file appears only when it is whole."""
        partial = target.with_name(f"{target.name}.partial")
        # This starts a local server that has gone.
        self.request("GET", "")
        try:
            with partial.open("wb") as file, closing(self.open()) as socket:
                with self._reaching():
                    response = self.start(socket, "GET", path)
                while True:
                    with self._reaching():
                        piece = response.read(2**20)
                        if not piece and response.length:
                            raise IncompleteRead(b"")
                    if not piece:
                        break
                    file.write(piece)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def _take(self) -> HTTPConnection:
        while True:
            try:
                socket, since, process = self._idle.pop()
            except IndexError:
                return self.open()
            # A forked process that shared a socket would read its parent's answers.
            if time.monotonic() - since < KEEP_ALIVE and process == os.getpid():
                return socket
            socket.close()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (OSError, HTTPException) as error:
            message = f"The server at {self.link.base} cannot be reached. Check that it is running."
            raise BallroomError("unreachable", message) from error

    def _try(self, method: str, path: str, body: bytes | None) -> bytes:
        socket = self._take()
        try:
            with self._reaching():
                answer = self.start(socket, method, path, body).read()
        except BaseException:
            socket.close()
            raise
        self._idle.append((socket, time.monotonic(), os.getpid()))
        return answer
