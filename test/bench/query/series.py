"""Writes a structure's trajectory if there is none, and times a distance through it for each input line."""

import json
import os
import sys
import time

import MDAnalysis
import numpy
from MDAnalysis.lib.distances import calc_bonds

structure, trajectory, frame_count = sys.argv[1], sys.argv[2], int(sys.argv[3])
universe = MDAnalysis.Universe(structure, to_guess=())

if not os.path.exists(trajectory):
    random = numpy.random.default_rng(5)
    atoms = universe.atoms
    # Each water wanders as far as in a picosecond, and all the peptides drift as one.
    movers = numpy.where(atoms.resnames == "SOL", atoms.resindices, 0)
    with MDAnalysis.Writer(trajectory + ".part.xtc", len(atoms)) as writer:
        for frame in range(frame_count):
            universe.trajectory.ts.time = frame
            writer.write(atoms)
            steps = random.standard_normal((len(universe.residues), 3), dtype=numpy.float32) * 0.68
            atoms.positions = (atoms.positions + steps[movers]) % universe.dimensions[:3]
    os.rename(trajectory + ".part.xtc", trajectory)

universe.load_new(trajectory)
print("ready", flush=True)
for line in sys.stdin:
    start = time.perf_counter()
    first, second = (universe.select_atoms(query).indices for query in json.loads(line))
    values = [
        float(calc_bonds(step.positions[first], step.positions[second], step.dimensions)[0])
        for step in universe.trajectory
    ]
    print(json.dumps({"milliseconds": 1000 * (time.perf_counter() - start), "values": values}), flush=True)
