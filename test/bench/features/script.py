"""The Python side of python.ts. It answers each line of its input with a time in milliseconds."""

import itertools
import statistics
import sys
import time

import numpy as np
import pandas as pd

import ballroom

FOLDER, ROWS, BALLS, RATE, FRAMES = sys.argv[1], *map(int, sys.argv[2:])
random = np.random.default_rng(1)
clusters = random.integers(70, size=ROWS, dtype="u1")
places = random.normal(size=(3, ROWS)) + 8 * random.normal(size=(3, 70))[:, clusters]
table = pd.DataFrame(dict(zip("xyz", places, strict=True)))
table["score"] = random.random(ROWS, "f4")
for name, values in [*table.items(), ("cluster", clusters)]:
    np.asarray(values).tofile(f"{FOLDER}/{name}")
table["cluster"] = pd.Categorical.from_codes(clusters, [f"cluster {code}" for code in range(70)])
names = map(str, itertools.count())


def show():
    start = time.perf_counter()
    room = ballroom.show(table, name=next(names))
    seconds = time.perf_counter() - start
    assert room.layer().count("all") == ROWS
    return seconds


def push():
    positions, times = places.T[:BALLS].astype("f4", order="C"), []
    with ballroom.create_room() as room:
        layer = room.layer("balls")
        for frame in range(FRAMES):
            positions[0] = frame
            start = time.perf_counter()
            layer.push(positions=positions)
            layer.sent()
            times.append(time.perf_counter() - start)
            time.sleep(max(0, 1 / RATE - times[-1]))
        assert layer.count(f"row 0 and x == {FRAMES - 1}") == 1
    return statistics.median(times)


ballroom.create_room()
print(0, flush=True)
for line in sys.stdin:
    print(1000 * {"show": show, "push": push}[line.strip()](), flush=True)
