"""One layer of a room."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from secrets import token_hex
from typing import Any, Literal
from urllib.parse import quote, urlencode

import numpy as np
from numpy.typing import NDArray

from ._arrays import SAFE
from ._connection import BallroomError, Connection, camel_case, without_none
from ._data import from_path, to_data
from ._events import Document
from ._origin import Origin, as_list, is_mask
from ._publisher import Part, Publisher
from ._upload import upload

Effect = Literal["highlight", "isolate", "hide"]

#: The way back to the user's object, by room and layer. A cell that runs again makes new `Layer`s, and
#: the old ones must not go on to take rows from the old data.
_origins: dict[tuple[str, str], Origin | None] = {}


def _as_array(values: list[Any]) -> NDArray[Any]:
    """Missing numbers become NaN. Text, and numbers too long for JSON, stay objects."""
    if any(type(value) is str for value in values):
        return np.array(values, object)
    return np.array(values, float if None in values else None)


def as_table(answer: dict[str, Any]) -> dict[str, Any]:
    columns = {name: _as_array(values) for name, values in answer["columns"].items()}
    return answer | {"ids": _as_array(answer["ids"]), "columns": columns}


class Layer:
    """One layer of a room, by name. It appears with its first data."""

    def __init__(self, connection: Connection, name: str, settle: Callable[[], Connection]) -> None:
        self.name = name
        self._path = f"layers/{quote(name, safe='')}"
        self._origin = (connection.link.room, name)
        #: Waits until the server has the room's live frames, so that calls take effect in their order.
        self._settle = settle
        self._publisher = Publisher(connection, self._path)
        self._early_style: dict[str, Any] = {}
        #: People's selections when `select` was last called.
        self._superseded: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<ballroom.Layer {self.name!r}>"

    def set(
        self, data: Any = None, /, *, topology: str | os.PathLike[str] | None = None, **fields: Any
    ) -> dict[str, Any]:
        """Stores anything that `show` takes in place of the layer's data.

        Gives `{layer, name, kind, balls, frames, notices}`.
        """
        connection = self._settle()
        given = to_data(data, fields)
        layer = self._id_in(connection.get("document")) or token_hex(8)
        result = upload(connection, layer, self.name, given, from_path(topology) if topology else None)
        self._publisher.abandon()
        _origins[self._origin] = given.origin
        self._send_early_style()
        return result

    def push(self, data: Any = None, /, **fields: Any) -> None:
        """Shows a live frame. It copies the data and returns at once."""
        self._send("push", data, fields)

    def append(self, data: Any = None, /, **fields: Any) -> None:
        """Adds balls to those that the layer has, and drops none."""
        self._send("append", data, fields)

    @property
    def dropped(self) -> int:
        """How many pushed frames gave way to a newer one before they were sent."""
        return self._publisher.dropped

    def sent(self) -> None:
        """Returns when the server has everything that was pushed or appended."""
        self._publisher.sent()

    def flush(self) -> None:
        """Returns when the server has stored it."""
        self._publisher.flush()
        self._send_early_style()

    def style(self, **fields: Any) -> None:
        """Changes the given fields of the style, `parts` among them. None restores a default.

        `colour` and `size` may be just a column's name, and `colour` also `#rrggbb`.
        """
        for field in ("colour", "size"):
            if isinstance(fields.get(field), str):
                fields[field] = self._spell_out(field, fields[field])
        try:
            self._post("style", camel_case(fields))
        except BallroomError as error:
            if error.code != "not-found":
                raise
            # A style may come before the data. If none comes, `flush` fails.
            self._early_style |= camel_case(fields)

    def place(self, **fields: Sequence[float] | None) -> None:
        """Sets `translation`, `rotation`, `spin`, `pivot` or `stretch`. Angles are radians."""
        self._post("place", fields)

    def remove(self) -> None:
        self._settle().request("DELETE", self._path)
        self._publisher.abandon()
        _origins.pop(self._origin, None)

    def count(self, where: str, *, frame: int | None = None) -> int:
        """How many balls match a query."""
        return int(self._post("count", without_none(where=where, frame=frame))["count"])

    def rows(
        self, where: str | None = None, *, frame: int | None = None, fields: Sequence[str] | None = None
    ) -> dict[str, Any]:
        """The balls that match a query, as `{count, frame, ids, columns}` with NumPy arrays."""
        return as_table(self._post("balls.json", without_none(where=where, frame=frame, fields=fields)))

    def select(
        self, balls: str | Iterable[Any], *, effect: Effect = "highlight", colour: str | None = None
    ) -> int:
        """Selects for everyone by a query, a mask over the rows, or ids. `[]` clears. Gives the count."""
        members = {"where": balls} if isinstance(balls, str) else {"ids": self._ids_of(balls)}
        before = self._selections()
        count = self._post("selection", members | without_none(effect=effect, colour=colour))["count"]
        if effect != "hide":
            self._superseded = {
                key: one for key, one in before.items() if not key.startswith(f"script-{effect}")
            }
        return int(count)

    @property
    def selection(self) -> Any:
        """What people have selected since the last `select`, or else what that did, in the kind that went in.

        Of a file or a layer that was appended to, it is a dict of columns.
        """
        keys = self._current_selections()
        connection = self._settle()
        answers = [connection.get(f"selections/{key}/rows") for key in keys]
        rows, firsts = np.unique(np.array([row for one in answers for row in one["rows"]], np.intp), True)
        origin = _origins.get(self._origin)
        if origin:
            return origin.take(rows, answers[0]["frame"] if answers else 0)
        tables = [
            connection.get(f"selections/{key}/balls.json?frame={one['frame']}")
            for key, one in zip(keys, answers, strict=True)
        ]
        tables = tables or [self._post("balls.json", {"where": "none"})]
        return {
            name: _as_array([value for table in tables for value in table["columns"][name]])[firsts]
            for name in tables[0]["columns"]
        }

    def series(self, quantity: Mapping[str, Any], *, frames: tuple[int, int] | None = None) -> dict[str, Any]:
        """A number for each frame, as `{frames, times, values, unit, timeUnit}`. `frames` has both ends."""
        answer = self._post("series", without_none(quantity=quantity, frames=frames))
        return {name: _as_array(value) if type(value) is list else value for name, value in answer.items()}

    def distribution(self, column: str, **options: Any) -> Any:
        """A column's histogram, or the counts of its classes."""
        return self._post("distribution", options | {"column": column})

    def makeup(self, **options: Any) -> Any:
        """What the selected balls are made of, beside the rest."""
        return self._post("makeup", options)

    def section(self, slice: Mapping[str, Any], **options: Any) -> Any:
        """The points of an upright slice."""
        return self._post("section", options | dict(slice))

    def _spell_out(self, field: str, name: str) -> dict[str, str]:
        if field == "colour" and re.fullmatch("#[0-9a-fA-F]{6}", name):
            return {"by": "fixed", "colour": name}
        # The server knows whether the column holds classes, and refuses one that the data lacks.
        has_classes = "labels" in self.distribution(name, where="none")
        return {"by": "class" if has_classes and field == "colour" else "value", "column": name}

    def _post(self, action: str, body: object) -> Any:
        return self._settle().post(f"{self._path}/{action}", body)

    def _id_in(self, document: Document) -> str | None:
        layers = document["layers"]
        return next((key for key in layers if self.name in (key, layers[key]["name"])), None)

    def _selections(self) -> dict[str, Any]:
        """What each of the layer's selections holds, apart from those that hide."""
        document = self._settle().get("document")
        layer = self._id_in(document)
        return {
            key: one.get("ids") or one.get("query")
            for key, one in document["selections"].items()
            if one["layer"] == layer and one["effect"] != "hide"
        }

    def _current_selections(self) -> list[str]:
        present = self._selections()
        self._superseded = {key: one for key, one in self._superseded.items() if present.get(key) == one}
        fresh = [key for key in present if key not in self._superseded]
        return [key for key in fresh if not key.startswith("script-")] or fresh

    def _ids_of(self, balls: Iterable[Any]) -> list[Any]:
        given = as_list(balls, _origins.get(self._origin))
        if not is_mask(given):
            return [str(each) if type(each) is int and abs(each) > SAFE else each for each in given]
        placed = self._post("rows", {})
        rows = placed["rows"]
        if rows and rows[-1] >= len(given):
            raise BallroomError("invalid", f"The mask has {len(given)} values, and the layer has more rows.")
        ids = self._post("balls.json", {"fields": [], "frame": placed["frame"]})["ids"]
        return [each for each, row in zip(ids, rows, strict=True) if given[row]]

    def _send(self, mode: str, data: Any, fields: dict[str, Any]) -> None:
        given = to_data(data, fields, is_live=True)
        choices = without_none(
            columns=given.axes and ",".join(given.axes), header=given.header, sheet=given.sheet
        )
        query = urlencode({"filename": given.filename, **choices})
        self._publisher.send(Part(mode, query, b"".join(given.parts)))
        _origins[self._origin] = given.origin if mode == "push" else None
        self._send_early_style()

    def _send_early_style(self) -> None:
        fields, self._early_style = self._early_style, {}
        if fields:
            self._post("style", fields)
