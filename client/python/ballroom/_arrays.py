"""Writes arrays in the layout that the HTTP API reads exactly."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._connection import BallroomError, camel_case, to_json

MAGIC = b"ARRAYS\x001"
#: The largest whole number that a float64 tells from its neighbours.
SAFE = 2**53 - 1
#: The SDK's fields that hold an array, with the values that each has for a ball or a bond.
WIDTHS = {"positions": 3, "colours": 3, "velocities": 3, "bonds": 2} | dict.fromkeys(
    ["x", "y", "z", "ids", "radii", "elements", "types", "bondOrders"], 1
)

#: Numbers, or with labels the index of each value's label.
Encoded = tuple[NDArray[Any], list[str] | None]


def instance_of(value: object, module: str, *names: str) -> bool:
    """Imports nothing: no value can come from a library that the program has not loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in names))


def _labelled(values: list[Any]) -> Encoded:
    codes: dict[str, int] = {}
    texts = (value if type(value) is str else _text(value) for value in values)
    indices = np.fromiter((codes.setdefault(text, len(codes)) for text in texts), np.uint32, len(values))
    return _narrow(indices, list(codes))


def _narrow(indices: NDArray[Any], labels: list[str]) -> Encoded:
    return indices.astype(np.min_scalar_type(len(labels))), labels


def _text(value: object) -> str:
    if value is None or (isinstance(value, (float, np.floating)) and math.isnan(value)):
        return ""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _fits_float(value: object) -> bool:
    if isinstance(value, (int, np.integer)):
        return not isinstance(value, (bool, np.timedelta64)) and abs(int(value)) <= SAFE
    # Databases give their numbers as decimals.
    return isinstance(value, (float, np.floating)) or (
        isinstance(value, Decimal) and abs(float(value)) <= SAFE
    )


def _objects(values: list[Any]) -> Encoded:
    """Numbers with gaps stay numbers, unless a float64 would round one."""
    if all(value is None or _fits_float(value) for value in values):
        return np.array(values, np.float64), None
    return _labelled(values)


def _integers(values: NDArray[Any]) -> NDArray[Any]:
    """The server computes with 64-bit integers only as names, so those that fit go as narrower numbers."""
    least, most = int(values.min(initial=0)), int(values.max(initial=0))
    if least >= -(2**31) and most < 2**31:
        return values.astype(np.int32)
    return values.astype(np.float64) if least >= -SAFE and most <= SAFE else values


def _from_pandas(series: Any) -> Encoded:
    if series.dtype.name == "category":
        # The code of a missing value is -1.
        labels = ["", *map(_text, series.cat.categories)]
        return _narrow(series.cat.codes.to_numpy().astype(np.int64) + 1, labels)
    if series.dtype.kind == "M" and series.dt.tz is not None:
        return encode(series.dt.tz_convert(None).to_numpy())
    if series.hasnans and (series.dtype == object or not isinstance(series.dtype, np.dtype)):
        return _objects(series.astype(object).where(series.notna(), None).tolist())
    return encode(series.to_numpy())


def _from_polars(series: Any) -> Encoded:
    if series.null_count() > 0 and series.dtype.is_integer():
        return _objects(series.to_list())
    return encode((series.cast(float) if series.dtype.is_decimal() else series).to_numpy())


def encode(values: Any) -> Encoded:
    """Any list, array or series as the types that a room has: numbers and text."""
    if instance_of(values, "pandas", "Series"):
        return _from_pandas(values)
    if instance_of(values, "polars", "Series"):
        return _from_polars(values)
    array = np.asarray(values)
    kind = array.dtype.kind
    if np.ma.is_masked(values):
        return _objects(values.ravel().tolist())
    if kind in "iu":
        return (_integers(array) if array.itemsize == 8 else array), None
    if kind == "f":
        return array.astype(np.float64 if array.itemsize > 4 else np.float32, copy=False), None
    if kind == "b":
        return array.astype(np.uint8), ["false", "true"]
    if kind == "m":
        return array / np.timedelta64(1, "s"), None
    if kind == "M":
        return _labelled(np.where(np.isnat(array), "", np.datetime_as_string(array, "auto")).ravel().tolist())
    return (_objects if kind == "O" else _labelled)(array.ravel().tolist())


def _frame(header: dict[str, Any], named: list[tuple[str, str, Any]]) -> bytes:
    layouts, bodies = [], []
    for role, name, given in named:
        values, labels = encode(given)
        layout = {role: name, "type": f"{values.dtype.kind}{8 * values.itemsize}", "length": values.size}
        layouts.append(layout if labels is None else layout | {"labels": labels})
        bodies.append(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).reshape(-1).data)
    text = to_json(header | {"arrays": layouts})
    return b"".join([MAGIC, len(text).to_bytes(4, "little"), text, *bodies])


def _columns(columns: Mapping[Any, Any]) -> list[tuple[str, str, Any]]:
    """A column with several values for each ball becomes several columns."""
    named = []
    for name, values in columns.items():
        if getattr(values, "ndim", 1) > 1:
            parts = np.asarray(values).reshape(len(values), -1).T
            named += [("column", f"{name} {at}", part) for at, part in enumerate(parts)]
        else:
            named.append(("column", str(name), values))
    return named


def table_frame(columns: Mapping[Any, Any], id_column: str | None = None) -> bytes:
    """Columns among which the server finds the coordinates."""
    return _frame({"idColumn": id_column} if id_column else {}, _columns(columns))


def balls_frame(fields: Mapping[str, Any], keep: bool = False) -> bytes:
    """The fields of the SDK's `Balls`. With `keep`, the columns and bonds of the frame before stay."""
    balls = camel_case({name: value for name, value in fields.items() if value is not None})
    named = _columns(balls.pop("columns", {}))
    for name in [name for name in balls if name in WIDTHS]:
        values = balls.pop(name)
        shape = np.shape(values)
        if len(shape) > 1 and shape[1:] != (WIDTHS[name],):
            raise BallroomError("invalid", f'"{name}" has the shape {shape}; expected (N, {WIDTHS[name]}).')
        named.append(("field", name, values))
    if not any(role == "field" for role, _, _ in named):
        raise BallroomError("invalid", 'Balls need "positions", or "x", "y" and "z".')
    # JSON has no NaN, and to the server null is a missing value.
    if "values" in balls:
        balls["values"] = {
            name: value if np.isfinite(value) else None for name, value in balls["values"].items()
        }
    return _frame({"balls": balls, "keep": keep}, named)
