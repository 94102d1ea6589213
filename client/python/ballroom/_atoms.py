"""The atoms of ASE and MDAnalysis as the SDK's fields, under the column names that molecules' files get."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from ._arrays import balls_frame

MDANALYSIS_COLUMNS = {
    "names": "atom",
    "resnames": "residue",
    "resids": "residue number",
    "icodes": "insertion code",
    "chainIDs": "chain",
    "segids": "segment",
    "altLocs": "alternate location",
    "ids": "serial",
    "types": "type",
    "elements": "element",
    "masses": "mass",
    "charges": "charge",
    "radii": "radius",
    "occupancies": "occupancy",
    "tempfactors": "B factor",
}
BOND_ORDERS = {2: 2, 3: 3, 1.5: 1.5, "2": 2, "3": 3, "ar": 1.5}


def _cell(vectors: Any, periodic: Any, origin: Any = (0, 0, 0)) -> dict[str, Any]:
    return {"origin": origin, "vectors": vectors, "periodic": periodic}


def ase_fields(atoms: Any) -> dict[str, Any]:
    # Results that a calculator already has: asking the atoms for them could start a calculation.
    results = {} if atoms.calc is None or atoms.calc.check_state(atoms) else atoms.calc.results
    per_atom = {name: value for name, value in results.items() if np.shape(value)[:1] == (len(atoms),)}
    per_atom = {name: value for name, value in per_atom.items() if name not in ("stress", "dipole")}
    arrays = {
        name: value for name, value in atoms.arrays.items() if name not in ("numbers", "positions", "momenta")
    }
    values = {
        name: value
        for name, value in (atoms.info | results).items()
        if isinstance(value, Real) and not isinstance(value, bool)
    }
    return {
        "positions": atoms.positions,
        "elements": atoms.get_chemical_symbols(),
        "velocities": atoms.get_velocities() if atoms.has("momenta") else None,
        "columns": arrays | per_atom,
        "cell": _cell(atoms.cell.array, atoms.pbc, atoms.get_celldisp().ravel()) if atoms.cell.rank else None,
        "values": values or None,
        "unit": "Å",
    }


def _bonds(group: Any) -> dict[str, Any]:
    if not hasattr(group, "bonds"):
        return {}
    bonds = group.intra_bonds
    if len(bonds) == 0:
        return {}
    rows = np.empty(len(group.universe.atoms), np.int64)
    rows[group.ix] = np.arange(len(group))
    # The public way to the orders makes an object of each bond, which takes seconds for a solvated protein.
    orders = [BOND_ORDERS.get(order, 1) for order in np.ravel(bonds._order).tolist()]
    return {"bonds": rows[bonds.indices], "bond_orders": orders if max(orders) > 1 else None}


def _moment(group: Any) -> dict[str, Any]:
    step = group.universe.trajectory.ts
    vectors = step.triclinic_dimensions
    # Asking for the time of a file that has none warns, and makes one up.
    is_timed = "time" in step.data or "dt" in step.data
    return {
        "positions": group.positions,
        "velocities": group.velocities if step.has_velocities else None,
        "cell": None if vectors is None else _cell(vectors, [True] * 3),
        "time": step.time if is_timed else None,
        "time_unit": "ps" if is_timed else None,
        "kind": "molecule" if hasattr(group, "names") or hasattr(group, "elements") else "particles",
        "unit": "Å",
    }


def mdanalysis_fields(group: Any) -> dict[str, Any]:
    """A group in its universe's current frame."""
    columns = {
        name: getattr(group, given) for given, name in MDANALYSIS_COLUMNS.items() if hasattr(group, given)
    }
    fields = {"elements": columns.pop("element", None), "ids": None, "columns": columns}
    if "atom" not in columns:
        fields |= {"ids": columns.pop("serial", None), "types": columns.pop("type", None)}
    return _moment(group) | _bonds(group) | fields


def mdanalysis_frames(group: Any) -> Iterator[bytes]:
    """Every frame of the trajectory, which is left at the frame where it was."""
    trajectory = group.universe.trajectory
    start = trajectory.ts.frame
    try:
        for index, _ in enumerate(trajectory):
            yield balls_frame(_moment(group), keep=True) if index else balls_frame(mdanalysis_fields(group))
    finally:
        trajectory[start]
