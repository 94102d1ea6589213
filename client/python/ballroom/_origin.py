"""The way between a layer's rows and the user's own object, which may change after it was shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import instance_of
from ._connection import BallroomError

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Origin:
    #: Gives the user's object with only these rows, in this frame.
    take: Callable[[Rows, int], Any]
    #: Of the rows, unless that differs from frame to frame.
    count: int | None = None
    #: The pandas index that the rows had.
    labels: Any = None


def indexed(data: Any) -> Origin:
    return Origin(lambda rows, _: data[rows], len(data))


def of_pandas(frame: Any) -> Origin:
    # Rows go by position, so sorting or dropping in place must not move them. The values are shared.
    shown = frame.copy(deep=False)
    # An equal index is not enough: rows that were sorted and numbered afresh have one too.
    return Origin(
        lambda rows, _: (frame if frame.index.is_(shown.index) else shown).iloc[rows], len(shown), shown.index
    )


def of_anndata(cells: Any) -> Origin:
    """Scanpy filters in place, and a copy may not fit in memory, so cells are found again by their names."""
    names = cells.obs_names

    def take(rows: Rows, _: int) -> Any:
        if cells.obs_names.equals(names):
            return cells[rows]
        kept = cells.obs_names.isin(names)
        if not names.is_unique or not kept.all():
            raise BallroomError("invalid", "The cells have changed since they were shown. Show them again.")
        return cells[cells.obs_names.isin(names[rows])]

    return Origin(take, len(names), names)


def of_ase(atoms: Any) -> Origin:
    """Atoms that have only moved come back where they are. After a deletion, they come as they were shown."""
    shown = atoms.copy()
    return Origin(
        lambda rows, _: (atoms if np.array_equal(atoms.numbers, shown.numbers) else shown)[rows], len(shown)
    )


def as_list(balls: Iterable[Any], origin: Origin | None) -> list[Any]:
    """Ids as they are, or a mask as a boolean for each row that was shown. A missing value is false."""
    if instance_of(balls, "pandas", "DataFrame") or instance_of(balls, "polars", "DataFrame"):
        raise BallroomError("invalid", "A table selects nothing. Give a query, a mask over the rows, or ids.")
    given: Any = balls
    if instance_of(given, "polars", "Series") and given.dtype.base_type().__name__ == "Boolean":
        given = given.fill_null(False)
    if instance_of(given, "pandas", "Series") and given.dtype.kind == "b":
        given = given.fillna(False)
        labels = origin.labels if origin else None
        # As in pandas itself, a mask goes by its labels, if they are the data's.
        if labels is not None and not given.index.equals(labels) and given.index.isin(labels).any():
            if not given.index.is_unique or not labels.is_unique:
                raise BallroomError("invalid", "The mask's index repeats, and is not that of the rows shown.")
            given = given.reindex(labels, fill_value=False)
    values = [each.item() if isinstance(each, np.generic) else each for each in given]
    if is_mask(values) and origin and origin.count not in (None, len(values)):
        raise BallroomError("invalid", f"The mask has {len(values)} values, for {origin.count} rows.")
    return values


def is_mask(values: list[Any]) -> bool:
    return bool(values) and all(type(each) is bool for each in values)
