"""Each kind of data arrives exactly, and its selection comes back in the same kind."""

from decimal import Decimal

import anndata
import ase.build
import MDAnalysis
import numpy as np
import pandas as pd
import polars as pl
import pytest
from ase.calculators.singlepoint import SinglePointCalculator
from MDAnalysis.coordinates.memory import MemoryReader

import ballroom

LONG = 2**60 + 1


def columns_of(room, **options):
    return {name: values.tolist() for name, values in room.layer().rows(**options)["columns"].items()}


def test_pandas_types_arrive_exactly(show):
    frame = pd.DataFrame(
        {
            "x": [0.1 + 0.2, 6378137.123456789, -1e-300],
            "y": np.array([1, 2, 3], "i8"),
            "z": np.array([0.5, 0.25, 2], "f4"),
            "long": [LONG, LONG + 1, 3],
            "wide": [2**40, 0, -1],
            "gap": pd.array([1, None, 3], "Int64"),
            "long gap": pd.array([LONG, None, 3], "Int64"),
            "objects": np.array([np.int64(1), np.float32(2), Decimal("1.5")], object),
            "digits": ["007", "1e3", None],
            "class": pd.Categorical(["β", None, 'a,"b"\n']),
            "kept": [True, False, True],
            "when": pd.to_datetime(["2024-01-02 03:04:05", None, "2024-01-03 00:00:00"]),
            "__proto__": np.array([1, 2, 255], "u1"),
            7: np.array([0.5, 1, 2], "f2"),
        },
        index=pd.Index(["AAC-1", "GGT-1", "TTA-1"], name="barcode"),
    )
    room = show(frame)
    got = columns_of(room)
    assert got.pop("gap")[::2] == [1, 3]
    assert got == {
        "barcode": ["AAC-1", "GGT-1", "TTA-1"],
        "x": frame.x.tolist(),
        "y": [1, 2, 3],
        "z": [0.5, 0.25, 2],
        "long": [str(LONG), str(LONG + 1), 3],
        "wide": [2**40, 0, -1],
        "long gap": [str(LONG), "", "3"],
        "objects": [1, 2, 1.5],
        "digits": ["007", "1e3", ""],
        "class": ["β", "", 'a,"b"\n'],
        "kept": ["true", "false", "true"],
        "when": ["2024-01-02T03:04:05", "", "2024-01-03"],
        "__proto__": [1, 2, 255],
        "7": [0.5, 1, 2],
    }
    assert room.select(["TTA-1", "AAC-1"]) == 2
    assert room.selection.index.tolist() == ["AAC-1", "TTA-1"]


def test_a_file_takes_its_header_line(show, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("7,5,9\n1,2,3\n4,5,6\n")
    room = show(path, header=1)
    assert room.select("x > 0") == 2
    assert room.upload(path, header=0)["balls"] == 3


def test_rows_come_back_past_gaps_and_repeated_labels(show):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(70_000, 4)), columns=[*"abc", "pct_mito"])
    frame.index = frame.index % 100
    frame.iloc[::7, 0] = np.nan
    room = show(frame, columns=["a", "b", "c"])
    assert room.selection.empty
    room.select("pct_mito > 1")
    pd.testing.assert_frame_equal(room.selection, frame[(frame.pct_mito > 1) & frame.a.notna()])
    room.select(frame.b < -2)
    wanted = frame[(frame.b < -2) & frame.a.notna()]
    frame.sort_values("c", inplace=True)
    pd.testing.assert_frame_equal(room.selection, wanted)


def test_rows_come_back_from_data_that_has_changed_in_place(show):
    frame = pd.DataFrame({"x": [3.0, 2, 1, 0], "y": 0.0})
    room = show(frame)
    room.select("x > 2")
    frame["later"] = 1
    assert room.selection.to_dict("list") == {"x": [3], "y": [0], "later": [1]}
    frame.sort_values("x", inplace=True, ignore_index=True)
    assert room.selection.x.tolist() == [3]

    cells = anndata.AnnData(np.eye(4), pd.DataFrame(index=[*"abcd"]), obsm={"X_umap": np.eye(4)})
    room = show(cells)
    room.select(["a", "c"])
    # What Scanpy's filters call.
    cells._inplace_subset_obs([1, 2, 3])
    assert room.selection.obs_names.tolist() == ["c"]
    cells.obs_names = [*"xyz"]
    with pytest.raises(ballroom.BallroomError, match="changed since"):
        len(room.selection)

    atoms = ase.build.molecule("H2O")
    room = show(atoms)
    room.select("element O")
    del atoms[0]
    assert room.selection.get_chemical_symbols() == ["O"]


def test_a_mask_selects_its_own_rows_or_is_refused(show):
    frame = pd.DataFrame({"x": [3.0, 2, 1, 0], "y": 0.0, "gap": pd.array([1, None, 0, 1], "Int64")})
    room = show(frame[1:])
    for mask, wanted in [(frame.gap > 0, [0]), (frame.sort_values("x").x > 1, [2])]:
        room.select(mask)
        assert room.selection.x.tolist() == wanted
    for wrong, cause in [(np.ones(4, bool), "4 values, for 3 rows"), (frame, "Give a query")]:
        with pytest.raises(ballroom.BallroomError, match=cause):
            room.select(wrong)
    assert show(pl.DataFrame({"x": [1, 2], "y": [3, 4]})).select(pl.Series([None, True])) == 1


def test_polars(show):
    frame = pl.DataFrame(
        {"umap 1": [1.0, 2, 3], "umap 2": [4.0, 5, 6], "n": [LONG, None, 1], "tag": ["a", None, "b"]}
    ).with_columns(
        pl.col("tag").cast(pl.Categorical).alias("class"), pl.struct("tag", "umap 2").alias("both")
    )
    room = show(frame.lazy())
    assert columns_of(room, fields=["n", "tag", "class", "both umap 2"]) == {
        "both umap 2": [4, 5, 6],
        "n": [str(LONG), "", "1"],
        "tag": ["a", "", "b"],
        "class": ["a", "", "b"],
    }
    room.select("`umap 1` > 1")
    assert room.selection.equals(frame[1:])


def test_arrays(show):
    points = np.arange(60.0).reshape(20, 3)
    series = np.stack([points, points + 0.5])
    records = np.rec.fromarrays(points.T, names="x,y,z")
    for array, wanted in [
        (points, points[-2:]),
        (points[:, :2], points[-2:, :2]),
        (points.T, points.T[:, -2:]),
        (series, series[:, -2:]),
        (records, records[-2:]),
    ]:
        room = show(array)
        room.select("x > 52")
        np.testing.assert_array_equal(room.selection, wanted)
    room = show(
        points, radii=np.arange(20, dtype=">f4"), ids=np.arange(20) + LONG, columns={"v": points[:, :2]}
    )
    room.select([LONG + 4])
    np.testing.assert_array_equal(room.selection, points[4:5])
    assert columns_of(room, where="selected", fields=["radius", "v 1"]) == {"radius": [4], "v 1": [13]}


def test_ase_atoms_keep_their_cell_and_results(show):
    frames = []
    for step in range(3):
        atoms = ase.build.bulk("NaCl", "rocksalt", a=5.6 + step, cubic=True)
        atoms.calc = SinglePointCalculator(atoms, energy=-1.5 * step, forces=np.full((8, 3), step))
        frames.append(atoms)
    room = show(frames[0])
    room.select("element Cl")
    assert room.selection == frames[0][1::2]

    room = show(frames)
    assert room.layer().series({"of": "value", "name": "energy"})["values"].tolist() == [0, -1.5, -3]
    assert columns_of(room, frame=2, fields=["forces 1"]) == {"forces 1": [2] * 8}
    playback = {"frame": 2, "rate": 0, "at": 0, "loop": True}
    room.edit([{"type": "settings", "fields": {"playback": playback}}])
    room.select("element Na")
    assert room.selection == frames[2][::2]

    pair = ase.Atoms("Ar2", [[0.5, 0, 0], [9.5, 0, 0]], cell=[10, 10, 10], pbc=True)
    assert show(pair).layer().count("within 1.5 of row 0") == 2
    pair.pbc = [False, True, True]
    assert show(pair).layer().count("within 1.5 of row 0") == 1


@pytest.fixture
def waters():
    universe = MDAnalysis.Universe.empty(9, 3, atom_resindex=np.repeat(range(3), 3), trajectory=True)
    for name, values in [
        ("names", ["OW", "HW1", "HW2"] * 3),
        ("resnames", ["SOL"] * 3),
        ("resids", [5, 6, 7]),
    ]:
        universe.add_TopologyAttr(name, values)
    universe.add_TopologyAttr("ids", range(101, 110))
    universe.add_bonds([(first, first + step) for first in (0, 3, 6) for step in (1, 2)])
    places = np.arange(4 * 27, dtype="f4").reshape(4, 9, 3) / 7
    return universe.load_new(places, format=MemoryReader, dimensions=np.array([20, 20, 20, 90, 90, 90]), dt=2)


def test_mdanalysis(show, waters):
    waters.trajectory[2]
    room = show(waters)
    assert waters.trajectory.ts.frame == 2
    got = columns_of(room, frame=3)
    np.testing.assert_array_equal(np.float32(got["x"]), waters.trajectory[3].positions[:, 0])
    assert (got["serial"], got["element"]) == (list(range(101, 110)), ["O", "H", "H"] * 3)
    distance = room.layer().series({"of": "measurement", "at": ["id 101", "id 102"]})
    assert (distance["times"].tolist(), distance["timeUnit"]) == ([0, 2, 4, 6], "ps")
    room.select("water and resid 6")
    assert room.selection == waters.select_atoms("resid 6")

    room = show(waters.atoms[[8, 6, 3]])
    room.select("name OW")
    assert room.selection == waters.atoms[[6, 3]]


def test_a_group_brings_only_its_own_bonds(waters):
    from ballroom._atoms import mdanalysis_fields

    assert mdanalysis_fields(waters.atoms[[8, 6, 3]])["bonds"].tolist() == [[1, 0]]


def test_anndata(show):
    notes = pd.DataFrame({"leiden": pd.Categorical([*"0102"]), "x": [9, 8, 7, 6]}, index=[*"abcd"])
    places = np.arange(20, dtype="f4").reshape(4, 5)
    cells = anndata.AnnData(np.eye(4), notes, obsm={"X_pca": places, "X_umap": -places[:, :2]})
    room = show(cells)
    assert columns_of(room, fields=["umap 2"]) == {"umap 2": [-1, -6, -11, -16]}
    room.select('leiden == "0"')
    assert room.selection.obs_names.tolist() == ["a", "c"]
    assert show(cells, basis="pca").layer().count("`pca 3` > 10") == 2
    with pytest.raises(ballroom.BallroomError, match="no embedding tsne.*X_pca"):
        show(cells, basis="tsne")


def test_a_file_gives_columns(show, tmp_path):
    path = tmp_path / "wâter #1.xyz"
    path.write_text("3\n\nO 0 0 0\nH 1 0 0\nH 0 1 0\n")
    room = show(path)
    assert len(room.selection["x"]) == 0
    room.select("element H")
    assert room.selection["x"].tolist() == [1, 0]
    room = show(np.eye(3))
    assert [layer["name"] for layer in room.document["layers"].values()] == ["data"]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (3, {}, "int cannot be shown"),
        ("absent.pdb", {}, "no file absent.pdb"),
        (pd.DataFrame({"a": ["b"]}), {}, "two or three columns of numbers"),
        (pd.DataFrame({"a": [1], "b": [2]}), {"columns": ["a", "c"]}, "no column .c."),
        (np.eye(3), {"radii": [1]}, '"radii" has 1 values; expected 3'),
        (np.eye(3), {"colors": [1]}, "no such field.*colours"),
        (np.ones((3, 2)), {"radii": [1, 2]}, r"shape \(3, 2\)"),
    ],
)
def test_bad_data_names_its_cause_and_leaves_the_room(show, data, options, cause):
    room = show(np.eye(3))
    with pytest.raises(ballroom.BallroomError, match=cause):
        show(data, **options)
    room.select("x > 0")
    assert room.selection.tolist() == [[1, 0, 0]]
