"""Turns what a user has into a file for the server, with the way back to their rows."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import balls_frame, instance_of, table_frame
from ._atoms import ase_fields, mdanalysis_fields, mdanalysis_frames
from ._connection import BallroomError
from ._origin import Origin, indexed, of_anndata, of_ase, of_pandas

EMBEDDINGS = ("X_umap", "X_tsne", "spatial", "X_pca")
READ_BYTES = 2**20


@dataclass
class Data:
    parts: Iterable[bytes]
    #: Tells the format where the bytes do not, and stands for the data in errors.
    filename: str = "data.arrays"
    origin: Origin | None = None
    #: A table's coordinate columns.
    axes: Sequence[str] | None = None
    #: The line of a file's header, from 1, or 0 for none.
    header: int | None = None
    sheet: str | None = None


def _invalid(message: str) -> BallroomError:
    return BallroomError("invalid", message)


def from_path(given: str | os.PathLike[str]) -> Data:
    path = Path(given).expanduser()
    if not path.exists() or path.is_dir():
        # The text may be a link, whose secret no message repeats.
        if "://" in str(given):
            raise _invalid("That is an address and not a file. To enter a room, use ballroom.join(link).")
        raise BallroomError("not-found", f"There is no file {path}.")

    def parts() -> Iterator[bytes]:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(READ_BYTES), b"")

    return Data(parts(), path.name)


def _unused(name: str, taken: Mapping[str, Any]) -> str:
    return next(
        free
        for copy in range(len(taken) + 1)
        if (free := f"{name} ({copy + 1})" if copy else name) not in taken
    )


def _pandas_table(frame: Any, first: dict[str, Any]) -> bytes:
    """An index that says more than the row's number becomes a column, and gives the ids."""
    columns = dict(first)
    for name, series in frame.items():
        text = " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        columns[_unused(text or "column", columns)] = series
    index, name = frame.index, None
    if index.name is not None or not index.equals(type(frame)(index=range(len(frame))).index):
        for level in range(index.nlevels):
            name = _unused(str(index.names[level] or "index"), columns)
            columns[name] = index.get_level_values(level).to_series()
    return table_frame(columns, name if index.nlevels == 1 and index.is_unique else None)


def _polars_columns(frame: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each field of a struct becomes a column."""
    for series in frame:
        name, kind = prefix + series.name, series.dtype.base_type().__name__
        if kind == "Struct":
            yield from _polars_columns(series.struct.unnest(), f"{name} ")
        else:
            yield name, series.to_numpy() if kind == "Array" else series


def _from_polars(frame: Any) -> Data:
    columns: dict[str, Any] = {}
    for name, values in _polars_columns(frame):
        columns[_unused(name, columns)] = values
    return Data([table_frame(columns)], origin=indexed(frame))


def _from_anndata(cells: Any, basis: str | None) -> Data:
    wanted = [basis, f"X_{basis}"] if basis else [*EMBEDDINGS, *cells.obsm]
    key = next((key for key in wanted if key in cells.obsm), None)
    if key is None:
        raise _invalid(f"There is no embedding {basis or 'in obsm'}. It has {list(cells.obsm) or 'none'}.")
    places = np.asarray(cells.obsm[key])
    axes = {f"{key.removeprefix('X_')} {axis + 1}": values for axis, values in enumerate(places.T[:3])}
    return Data([_pandas_table(cells.obs, axes)], origin=of_anndata(cells), axes=list(axes))


def _from_array(array: NDArray[Any]) -> Data:
    names = array.dtype.names
    if names and array.ndim == 1 and any(array.dtype[name].kind in "OMm" for name in names):
        return Data([table_frame({name: array[name] for name in names})], origin=indexed(array))
    if not names and array.dtype.kind not in "fiu":
        raise _invalid(f"An array of {array.dtype} holds no coordinates. Give numbers.")
    file = io.BytesIO()
    np.save(file, np.ma.filled(array.astype(float), np.nan) if np.ma.is_masked(array) else np.asarray(array))
    # As the server reads them: frames come first, and three long rows are x, y and z.
    is_series = array.ndim > (1 if names else 2)
    is_upright = not names and array.ndim == 2 and len(array) == 3 and not 2 <= array.shape[1] <= 10
    axis = int(is_series or is_upright)
    origin = Origin(lambda rows, _: array.take(rows, axis), array.shape[axis] if array.ndim else None)
    return Data([file.getvalue()], "data.npy", origin)


def _from_frames(frames: Iterable[Any]) -> Data:
    """Frames that are not in a list are sent as they come, and not kept."""
    kept = frames if isinstance(frames, Sequence) else None

    def fields_of(frame: Any) -> Mapping[str, Any]:
        if instance_of(frame, "ase", "Atoms"):
            return ase_fields(frame)
        if isinstance(frame, (Mapping, np.ndarray)):
            return frame if isinstance(frame, Mapping) else {"positions": frame}
        raise _invalid(
            f"A frame is ASE atoms, an array or a dict of fields, and not a {type(frame).__name__}."
        )

    is_indexable = kept and not isinstance(kept[0], Mapping)
    origin = Origin(lambda rows, frame: kept[frame][rows]) if kept and is_indexable else None
    return Data((balls_frame(fields_of(frame)) for frame in frames), origin=origin)


def _from_object(data: Any, basis: str | None, is_live: bool) -> Data:
    if isinstance(data, (str, os.PathLike)):
        return from_path(data)
    if instance_of(data, "pandas", "DataFrame"):
        return Data([_pandas_table(data, {})], origin=of_pandas(data))
    if instance_of(data, "polars", "DataFrame", "LazyFrame"):
        return _from_polars(data.lazy().collect())
    if instance_of(data, "anndata", "AnnData"):
        return _from_anndata(data, basis)
    if instance_of(data, "ase", "Atoms"):
        return Data([balls_frame(ase_fields(data))], origin=of_ase(data))
    if instance_of(data, "MDAnalysis", "Universe", "AtomGroup", "ResidueGroup", "SegmentGroup"):
        # An index makes a group that stays as it is, of one that would follow the frames.
        group = data.atoms[:]
        parts = [balls_frame(mdanalysis_fields(group))] if is_live else mdanalysis_frames(group)
        return Data(parts, origin=indexed(group))
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if isinstance(data, Mapping):
        return Data([balls_frame(data)])
    if isinstance(data, (list, tuple)) and data and isinstance(data[0], (list, tuple)):
        return _from_array(np.array(data))
    if isinstance(data, Iterable):
        return _from_frames(data)
    kinds = "a path, an array, a pandas or Polars frame, ASE atoms, an MDAnalysis universe or an AnnData"
    raise _invalid(f"A {type(data).__name__} cannot be shown. Give {kinds}.")


def to_data(data: Any, fields: dict[str, Any], is_live: bool = False) -> Data:
    """`fields` are those of the SDK's `Balls`, or say how to read: `basis`, `columns`, `header`, `sheet`."""
    fields = {name: value for name, value in fields.items() if value is not None}
    basis = fields.pop("basis", None)
    is_path = isinstance(data, (str, os.PathLike))
    header, sheet = (fields.pop(name, None) if is_path else None for name in ("header", "sheet"))
    axes = None if isinstance(fields.get("columns", {}), Mapping) else fields.pop("columns")
    if axes is not None and (isinstance(axes, str) or len(axes) not in (2, 3)):
        raise _invalid('"columns" lists two or three coordinates, or is a dict of further values.')
    if data is None:
        return Data([balls_frame(fields)])
    if fields and not isinstance(data, np.ndarray):
        raise _invalid(f'"{next(iter(fields))}" goes only with an array of positions.')
    if fields:
        # Positions may come flat, as the SDK takes them.
        rows = data if data.size % 3 else data.reshape(-1, 3)
        return Data([balls_frame(fields | {"positions": data})], origin=indexed(rows))
    found = _from_object(data, basis, is_live)
    found.header, found.sheet = header, sheet
    if axes is not None:
        found.axes = [str(axis) for axis in axes]
    return found
