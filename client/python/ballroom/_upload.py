"""Sends a file in pieces, which passes a proxy's limit on bodies and survives a broken connection."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from secrets import token_hex
from typing import Any

from ._connection import DATA_PATIENCE, BallroomError, Connection, without_none
from ._data import Data

PIECE_BYTES = 1_000_000
PIECES_AT_ONCE = 4


def _pieces(parts: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for part in parts:
        rest = memoryview(part)
        while len(held) + len(rest) >= PIECE_BYTES:
            missing = PIECE_BYTES - len(held)
            yield b"".join([held, rest[:missing]])
            held, rest = bytearray(), rest[missing:]
        held += rest
    if held:
        yield bytes(held)


def _send(connection: Connection, data: Data, draft: str, stored: list[str]) -> dict[str, Any]:
    def post(piece: bytes) -> str:
        name: str = json.loads(connection.request("POST", f"blobs?draft={draft}", piece, DATA_PATIENCE))[
            "hash"
        ]
        stored.append(name)
        return name

    size, hashes = 0, []
    under_way: deque[Future[str]] = deque()
    with ThreadPoolExecutor(PIECES_AT_ONCE) as threads:
        for piece in _pieces(data.parts):
            size += len(piece)
            under_way.append(threads.submit(post, piece))
            if len(under_way) > PIECES_AT_ONCE:
                hashes.append(under_way.popleft().result())
        hashes += [sending.result() for sending in under_way]
    return {"name": data.filename, "size": size, "pieces": hashes}


def upload(
    connection: Connection, layer: str, name: str, data: Data, topology: Data | None
) -> dict[str, Any]:
    """Gives `{layer, name, kind, balls, frames, notices}` once the data is stored. An interrupt undoes it."""
    draft = token_hex(8)
    stored: list[str] = []
    request = None
    try:
        files = without_none(
            topology=topology and _send(connection, topology, draft, stored),
            file=_send(connection, data, draft, stored),
        )
        request = {"from": "file", "id": draft, "layer": layer, "name": name, **files}
        request |= without_none(columns=data.axes, header=data.header, sheet=data.sheet)
        while (status := connection.post("imports", request, DATA_PATIENCE))["state"] == "reading":
            pass
    except BaseException:
        with suppress(BallroomError):
            if request:
                connection.request("DELETE", f"imports/{layer}", patience=0)
            connection.post("imports/discard", {"pieces": stored, "draft": draft}, patience=0)
        raise
    if status["state"] == "failed":
        raise BallroomError(status["code"], status["message"])
    result: dict[str, Any] = status["result"]
    return result
