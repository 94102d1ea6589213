"""The ways into a room."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ._connection import BallroomError, Connection, Link, without_none
from ._data import from_path
from ._notebook import current_kernel
from ._room import Room
from ._server import local_server

#: The last room that `show` gave for each place in the program.
_shown: dict[str, Room] = {}
#: Numbers the calls of `show` within one run of a cell, or outside a notebook the lines that call it.
_calls: dict[object, int] = {}
_run: str | None = None


def _local(link: Link) -> Connection:
    # A server that another program started ends with that program, and this one then starts its own.
    connection = Connection(link)
    connection.revive = lambda: local_server(gone=connection.link.base).base
    return connection


def _place(name: str | None) -> tuple[Path, str]:
    """The notebook or script, and what names this call's room in it from one run to the next."""
    global _run
    script = getattr(sys.modules["__main__"], "__file__", None)
    kernel = current_kernel()
    request = kernel.get_parent() if kernel else {}
    program = Path((os.environ.get("JPY_SESSION_NAME") if kernel else script) or "Python").resolve()
    if name is not None:
        return program, f"name {name}"
    cell = request.get("metadata", {}).get("cellId", "")
    run = request["header"]["msg_id"] if cell else None
    if run != _run:
        _run = run
        _calls.clear()
    caller = sys._getframe(2)
    call = object() if cell else (caller.f_code.co_filename, caller.f_lineno)
    return program, f"cell {cell} {_calls.setdefault(call, len(_calls))}"


def _enter(server: Connection, listing: dict[str, Any], main_layer: str | None = None) -> Room:
    link = Link(server.link.base, listing["secrets"]["owner"], listing["id"])
    server.close()
    return Room(_local(link) if server.revive else Connection(link), main_layer)


def _forget_other_data(room: Room, before: dict[str, Any], layer: str) -> None:
    """An earlier run's other layers go. So do its selections, whose ids would name other rows in new data."""
    document = room.document
    is_same = before["layers"].get(layer, {}).get("manifest") == document["layers"][layer]["manifest"]
    main = room.layer().name
    stale = [("layers", key) for key, one in before["layers"].items() if key != layer and one["name"] != main]
    stale += [] if is_same else [("selections", key) for key in before["selections"]]
    if stale:
        room.edit([{"type": "remove", "collection": collection, "id": key} for collection, key in stale])


def show(
    data: Any = None,
    /,
    *,
    name: str | None = None,
    colour: str | None = None,
    style: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Room:
    """Shows data in a room on this machine, starting a server if none runs.

    `data` is a path, a NumPy array, a pandas or Polars frame, ASE atoms or a list of them, an MDAnalysis
    universe or group, or an AnnData. `columns=[x, y, z]` names a table's coordinates, `basis=` an AnnData's
    embedding and `topology=` the file that goes with a trajectory. An array of positions takes the SDK's
    other fields. `colour=` names the column to colour by.

    A call that runs again, or one with the same `name`, replaces the data in the same room.
    """
    if "color" in fields:
        raise BallroomError("invalid", 'Write "color" as "colour".')
    program, place = _place(name)
    layer = from_path(data).filename if isinstance(data, (str, os.PathLike)) else "data"
    source = "python-" + hashlib.sha256(os.fsencode(f"{program}\n{place}")).hexdigest()[:32]
    if source in _shown:
        with suppress(BallroomError):
            _shown.pop(source).close()
    server = _local(local_server())
    known = server.get(f"?source={source}")
    listing = known[0] if known else server.post("", {"name": name or program.stem, "source": source})
    room = _shown[source] = _enter(server, listing, layer)
    before = room.document
    try:
        result = room.layer().set(data, **fields)
    except BaseException:
        if not known:
            with suppress(BallroomError):
                room._connection.request("DELETE", "")
        raise
    _forget_other_data(room, before, result["layer"])
    if style or colour:
        room.style(**{**(style or {}), **without_none(colour=colour)})
    if not current_kernel() and sys.stderr.isatty():
        print(
            "\n".join([*result["notices"], f"Ballroom shows it at {room.links()['owner']}"]), file=sys.stderr
        )
    return room


def join(link: str | None = None) -> Room:
    """Joins the room of any link, by default that in `BALLROOM_LINK`. It needs no Node."""
    text = link or os.environ.get("BALLROOM_LINK")
    if not text:
        raise BallroomError("invalid", "Give a room's link, or set BALLROOM_LINK.")
    connection = Connection(Link.parse(text))
    if not connection.link.room:
        raise BallroomError("invalid", "The link names no room. Copy a room's link from its Share button.")
    connection.request("GET", "", patience=0)
    return Room(connection)


def create_room(home_link: str | None = None, name: str = "Room") -> Room:
    """Makes a new room on the server whose own link this is, or else on this machine."""
    link = Link.parse(home_link) if home_link else local_server()
    server = Connection(Link(link.base, link.secret)) if home_link else _local(link)
    return _enter(server, server.post("", {"name": name}, patience=0))
