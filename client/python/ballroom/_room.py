"""A program's place in a room."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, Literal
from urllib.parse import quote, urlencode

from ._connection import BallroomError, Connection, camel_case, without_none
from ._data import from_path
from ._events import Document, Events
from ._layer import Effect, Layer, as_table
from ._notebook import display_bundle

Stop = Callable[[], None]
FilePath = str | os.PathLike[str]

ROLES = ("owner", "edit", "comment", "view")


@dataclass(frozen=True)
class SelectionEvent:
    #: The selection's key in the document, by which `selection_rows` reads it.
    id: str
    author: dict[str, str]
    #: The layer's name.
    layer: str
    #: Empty when the selection was cleared.
    ids: list[Any]


def _camera(fields: Mapping[str, Any] | None) -> dict[str, Any] | None:
    return None if fields is None else camel_case(dict(fields))


class Room:
    """A room, from `show`, `join` or `create_room`. In a notebook it displays live."""

    def __init__(self, connection: Connection, main_layer: str | None = None) -> None:
        #: Of the display in a notebook, in pixels.
        self.height = 520
        self._connection = connection
        self._main_layer = main_layer
        self._layers: dict[str, Layer] = {}
        self._events: Events | None = None
        # A program that pushes and ends at once still leaves its data in the room.
        atexit.register(self.close)

    def __repr__(self) -> str:
        return f"<ballroom.Room {self._connection.link.room}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        return display_bundle(self._settle(), self.height)

    def __enter__(self) -> Room:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def document(self) -> Document:
        """The layers, styles, notes and the rest."""
        document: Document = self._settle().get("document")
        return document

    def links(self) -> dict[str, str]:
        """The link that this program came by, and the weaker ones. Each is a secret."""
        info = self._connection.get("")
        address = f"{info['publicBase'] or self._connection.link.base}?room={info['id']}"
        return {role: f"{address}#key={info['secrets'][role]}" for role in ROLES if role in info["secrets"]}

    def layer(self, name: str | None = None) -> Layer:
        """Without a name, the layer that `show` made, or else the room's only one."""
        name = name or self._main_layer or self._only_layer()
        if name not in self._layers:
            self._layers[name] = Layer(self._connection, name, self._settle)
        return self._layers[name]

    @property
    def selection(self) -> Any:
        """`Layer.selection`, of `layer()`."""
        return self.layer().selection

    def select(
        self, balls: str | Iterable[Any], *, effect: Effect = "highlight", colour: str | None = None
    ) -> int:
        """`Layer.select`, on `layer()`."""
        return self.layer().select(balls, effect=effect, colour=colour)

    def style(self, **fields: Any) -> None:
        """`Layer.style`, on `layer()`."""
        self.layer().style(**fields)

    def upload(
        self,
        path: FilePath,
        *,
        topology: FilePath | None = None,
        columns: Sequence[str] | None = None,
        header: int | None = None,
        sheet: str | None = None,
    ) -> dict[str, Any]:
        """Adds a file of any supported format, in place of the layer with its name."""
        layer = self.layer(from_path(path).filename)
        return layer.set(path, topology=topology, columns=columns, header=header, sheet=sheet)

    def selection_rows(
        self, id: str, *, frame: int | None = None, fields: Sequence[str] | None = None
    ) -> dict[str, Any]:
        """The balls of anyone's selection, by its key in the document."""
        path = f"selections/{quote(id, safe='')}/balls.json"
        return as_table(self._settle().post(path, without_none(frame=frame, fields=fields)))

    def edit(self, changes: Sequence[Mapping[str, Any]]) -> None:
        """Makes any changes to the document, as one operation."""
        self._settle().post("edits", changes)

    def add_note(
        self,
        text: str,
        *,
        ball: Mapping[str, Any] | int | str | None = None,
        place: Sequence[float] | None = None,
        camera: Mapping[str, Any] | None = None,
        frame: int | None = None,
        author: str | None = None,
    ) -> str:
        """Pins a note to a place, to `{layer, id}` or to an id in `layer()`. Gives the note's id."""
        if ball is not None and not isinstance(ball, Mapping):
            ball = {"layer": self.layer().name, "id": ball}
        note = without_none(
            text=text, ball=ball, place=place, camera=_camera(camera), frame=frame, author=author
        )
        # A second try could make a second note.
        return str(self._settle().post("notes", note, patience=0)["id"])

    def save_view(
        self,
        name: str,
        *,
        caption: str | None = None,
        camera: Mapping[str, Any] | None = None,
        frame: int | None = None,
    ) -> str:
        """Saves the room's look as a view, in place of any with this name. Gives its id."""
        view = without_none(name=name, caption=caption, camera=_camera(camera), frame=frame)
        return str(self._settle().post("views", view)["id"])

    def set_start_camera(self, **camera: Any) -> None:
        """Sets where new viewers start. What the fields leave open is fitted to the data."""
        self._settle().post("start-camera", _camera(camera))

    def picture(
        self,
        *,
        format: Literal["png", "svg"] = "png",
        width: int = 1280,
        height: int = 720,
        view: str | None = None,
        frame: int | None = None,
        transparent: bool = False,
        theme: Literal["light", "dark"] | None = None,
        annotations: bool = True,
    ) -> bytes:
        """The room as the server draws it."""
        if format not in ("png", "svg"):
            raise BallroomError("invalid", "A picture's format is png or svg.")
        flags = {"transparent": int(transparent), "annotations": int(annotations)}
        query = urlencode(
            without_none(size=f"{width}x{height}", view=view, frame=frame, theme=theme, **flags)
        )
        return self._settle().request("GET", f"picture.{format}?{query}")

    def export(self, path: FilePath) -> None:
        """Writes the room as one `.html` file that opens anywhere, or whole as a `.ballroom` file."""
        target = Path(path).expanduser()
        route = {".html": "export.html", ".ballroom": "export"}.get(target.suffix.lower())
        if not route:
            raise BallroomError("invalid", f"{target.name} must end in .html or .ballroom.")
        self._settle().download(route, target)

    def on_edit(self, listener: Callable[[Document, Document], object]) -> Stop:
        """Calls back with the document and the one before it, after changes. Gives the way to stop."""
        return self._listen("edit", listener)

    def on_frame(self, listener: Callable[[int], object]) -> Stop:
        """Calls back with the frame's number when the room plays or someone steps."""
        return self._listen("frame", listener)

    def on_note(self, listener: Callable[[dict[str, Any]], object]) -> Stop:
        """Calls back with each new or changed note, which has its key as `id`."""

        def tell(document: Document, before: Document) -> None:
            for key, note in document["notes"].items():
                if note != before["notes"].get(key):
                    listener(note | {"id": key})

        return self.on_edit(tell)

    def on_selection(self, listener: Callable[[SelectionEvent], object]) -> Stop:
        """Calls back when anyone selects balls or clears a selection."""

        def tell(document: Document, before: Document) -> None:
            old, new = before["selections"], document["selections"]
            for key, one in (old | new).items():
                if all(
                    old.get(key, {}).get(field) == new.get(key, {}).get(field) for field in ("ids", "query")
                ):
                    continue
                ids = self._ids_in(key) if key in new else []
                layer = (before["layers"] | document["layers"])[one["layer"]]["name"]
                if ids is not None:
                    listener(SelectionEvent(key, one["author"], layer, ids))

        return self.on_edit(tell)

    def wait(self) -> None:
        """Keeps a script, and so its server and callbacks, running until Ctrl-C."""
        self.flush()
        with suppress(KeyboardInterrupt):
            # On Windows a wait without an end does not hear Ctrl-C.
            while not Event().wait(0.5):
                pass

    def flush(self) -> None:
        """Returns when everything so far is stored."""
        for layer in list(self._layers.values()):
            layer.flush()

    def close(self) -> None:
        """Flushes, and stops the callbacks. The room stays on its server."""
        events, self._events = self._events, None
        if events:
            events.close()
        try:
            self.flush()
        except BaseException:
            # The end of the program would wait for the same failure again.
            atexit.unregister(self.close)
            raise
        finally:
            self._connection.close()

    def _settle(self) -> Connection:
        for layer in list(self._layers.values()):
            layer.sent()
        return self._connection

    def _only_layer(self) -> str:
        names: list[str] = [layer["name"] for layer in self.document["layers"].values()]
        if len(names) != 1:
            raise BallroomError(
                "invalid", f"Name a layer with room.layer(name). The room has {names or 'none'}."
            )
        return names[0]

    def _ids_in(self, selection: str) -> list[Any] | None:
        """None for one that has gone since, of which a later event tells."""
        try:
            return list(self._connection.get(f"selections/{selection}/balls.json?fields=")["ids"])
        except BallroomError as error:
            if error.code != "not-found":
                raise
            return None

    def _listen(self, name: str, listener: Callable[..., object]) -> Stop:
        if not self._events or self._events.is_closed:
            self._events = Events(self._connection)
        listeners = self._events.listeners[name]
        listeners.append(listener)

        def stop() -> None:
            with suppress(ValueError):
                listeners.remove(listener)

        return stop
