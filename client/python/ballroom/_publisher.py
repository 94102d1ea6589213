"""Sends one layer's live frames from a thread, so that the program never waits for the network."""

from __future__ import annotations

from collections import deque
from secrets import token_hex
from threading import Condition, Thread
from typing import NamedTuple

from ._connection import DATA_PATIENCE, BallroomError, Connection

#: With so much waiting, `append` waits for the server.
MAX_WAITING_BYTES = 256 * 2**20


class Part(NamedTuple):
    mode: str
    query: str
    body: bytes


class Publisher:
    def __init__(self, connection: Connection, path: str) -> None:
        self.dropped = 0
        self._connection = connection
        self._path = path
        self._changed = Condition()
        self._waiting: deque[Part] = deque()
        self._waiting_bytes = 0
        self._is_sending = False
        self._is_stored = True
        #: The pushed frame that the server holds only in memory.
        self._at_risk: Part | None = None
        self._failure: BaseException | None = None

    def send(self, part: Part) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting_bytes < MAX_WAITING_BYTES)
            self._raise_failure()
            if part.mode == "push":
                self.dropped += sum(old.mode == "push" for old in self._waiting)
                self._forget_waiting()
            self._waiting.append(part)
            self._waiting_bytes += len(part.body)
            if not self._is_sending:
                self._is_sending = True
                Thread(target=self._send_all, name="ballroom frames", daemon=True).start()

    def sent(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_sending)
            self._raise_failure()

    def flush(self) -> None:
        self.sent()
        if self._is_stored:
            return
        try:
            self._post("flush", None)
        except BallroomError as error:
            # A layer that someone has deleted since has nothing to store.
            if error.code != "not-found":
                raise
        self.abandon()

    def abandon(self) -> None:
        """Gives up on storing what was sent, when the layer has other data or is gone."""
        self._is_stored, self._at_risk = True, None

    def _forget_waiting(self) -> None:
        self._waiting.clear()
        self._waiting_bytes = 0

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def _post(self, action: str, body: bytes | None) -> None:
        try:
            self._connection.request("POST", f"{self._path}/{action}", body, DATA_PATIENCE)
        except BallroomError as error:
            lost, self._at_risk = self._at_risk, None
            if error.code != "lost" or not lost:
                self._at_risk = lost
                raise
            # A server was killed with the frame that this builds on.
            self._deliver(lost)
            self._post(action, body)

    def _deliver(self, part: Part) -> None:
        # With an id, a request that is sent again counts once.
        self._post(f"{part.mode}?id={token_hex(8)}&{part.query}", part.body)
        self._is_stored = False
        self._at_risk = part if part.mode == "push" else None

    def _send_all(self) -> None:
        while True:
            with self._changed:
                self._changed.notify_all()
                if not self._waiting:
                    self._is_sending = False
                    return
                part = self._waiting.popleft()
                self._waiting_bytes -= len(part.body)
            try:
                self._deliver(part)
            except Exception as error:
                with self._changed:
                    self._failure = error
                    self._forget_waiting()
