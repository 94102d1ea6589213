"""Reads a structure, and then for each line of input times that MDAnalysis selection."""

import json
import sys
import time

import MDAnalysis

universe = MDAnalysis.Universe(sys.argv[1], to_guess=())
for line in sys.stdin:
    start = time.perf_counter()
    atoms = universe.select_atoms(line.strip())
    milliseconds = 1000 * (time.perf_counter() - start)
    print(json.dumps({"milliseconds": milliseconds, "count": len(atoms)}), flush=True)
