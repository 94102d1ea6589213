"""Follows a room's stream of events, and calls listeners from a thread of its own."""

from __future__ import annotations

import json
import logging
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from http.client import HTTPException
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from ._connection import PASSING, BallroomError, Connection

Document = dict[str, Any]

#: The server sends something at least every 15 seconds.
SILENCE = 30.0
log = logging.getLogger("ballroom")


def _parse(lines: Iterable[bytes]) -> Iterator[tuple[str, Any]]:
    name = ""
    for line in lines:
        if line.startswith(b"event: "):
            name = line[7:].decode().strip()
        elif line.startswith(b"data: ") and line.endswith(b"\n"):
            yield name, json.loads(line[6:])


def _edited(document: Document, part: Document) -> Document:
    merged = {name: document[name] | records for name, records in part.items()}
    for name in merged.keys() - {"settings"}:
        merged[name] = {key: record for key, record in merged[name].items() if record is not None}
    return document | merged


class Events:
    """`edit` listeners get the document and the one before it, and `frame` listeners the frame's number.

    After a lost connection, all that happened meanwhile comes as one edit.
    """

    def __init__(self, connection: Connection) -> None:
        self.listeners: dict[str, list[Callable[..., object]]] = {"edit": [], "frame": []}
        self._connection = connection
        self._document: Document | None = None
        self._frame: int | None = None
        self._socket: socket.socket | None = None
        self._ready = Event()
        self._closed = Event()
        self._refusal: BallroomError | None = None
        # Listeners have their own thread, so that a slow one never stops the stream from being read.
        self._calls: SimpleQueue[tuple[str, tuple[Any, ...]] | None] = SimpleQueue()
        Thread(target=self._follow, name="ballroom events", daemon=True).start()
        Thread(target=self._call_listeners, name="ballroom listeners", daemon=True).start()
        self._ready.wait()
        if self._refusal:
            raise self._refusal

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        self._closed.set()
        self._calls.put(None)
        with suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def _call_listeners(self) -> None:
        while (call := self._calls.get()) and not self._closed.is_set():
            name, arguments = call
            # A listener that is slower than playback skips to the newest frame.
            if name == "frame" and arguments != (self._frame,):
                continue
            for listener in list(self.listeners[name]):
                try:
                    listener(*arguments)
                except Exception:
                    log.exception("A listener failed.")

    def _hear(self, name: str, data: Any) -> None:
        if name == "error":
            raise BallroomError(data["code"], data["message"])
        if name == "frame":
            before, self._frame = self._frame, data["frame"]
            if before not in (None, self._frame):
                self._calls.put(("frame", (self._frame,)))
            self._ready.set()
        elif name in ("document", "edit"):
            known = self._document
            self._document = _edited(known, data) if known and name == "edit" else data
            if known and known != self._document:
                self._calls.put(("edit", (self._document, known)))

    def _read(self) -> None:
        # An ordinary request first, which starts a local server that has gone, and names any refusal.
        self._connection.request("GET", "", patience=0)
        with closing(self._connection.open(SILENCE)) as stream, suppress(OSError, HTTPException):
            response = self._connection.start(stream, "GET", "events")
            self._socket = stream.sock
            for name, data in _parse(response):
                if self._closed.is_set():
                    return
                self._hear(name, data)

    def _follow(self) -> None:
        while True:
            try:
                self._read()
            except BallroomError as error:
                if error.code not in PASSING or not self._ready.is_set():
                    if self._ready.is_set() and not self._closed.is_set():
                        log.warning("Ballroom stopped listening: %s", error)
                    self._refusal = error
                    self.close()
                    self._ready.set()
            if self._closed.wait(1):
                return
