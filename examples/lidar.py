"""A lidar drives along a street. Each sweep replaces the layer "scan", and a sample of it is added to "map".

    python3 examples/lidar.py 'EDIT-LINK' [SWEEPS] [--start X Y Z]

To drive over a survey that is in the room, start at a place in its coordinates. It needs the Python package.
"""

import argparse
import itertools
import sys
import time
from contextlib import suppress

import numpy as np

import ballroom

SWEEPS_A_SECOND = 10
SENSOR_HEIGHT = 2.0
REACH = 40.0
# Map coordinates have more digits than float32 holds.
POINT = np.dtype([("x", "f8"), ("y", "f8"), ("z", "f8"), ("intensity", "f4")])

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("link", nargs="?", help="an edit link; by default BALLROOM_LINK")
parser.add_argument("sweeps", nargs="?", type=int)
parser.add_argument("--start", nargs=3, type=float, default=[0, 0, 0], metavar=("X", "Y", "Z"))
options = parser.parse_args()


def sweep(along):
    """Casts 32 rings of rays at the road and at the house fronts on both sides of it."""
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, 900) + np.random.rand(), np.linspace(-0.45, 0.3, 32))
    rays = np.stack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)]).reshape(3, -1)
    to_road = SENSOR_HEIGHT / np.maximum(-rays[2], 1e-6)
    to_kerb = 8 / np.maximum(np.abs(rays[1]), 1e-6)
    house = np.floor((along + rays[0] * to_kerb) / 9) + 40 * np.sign(rays[1])
    to_house = to_kerb * (1.15 + 0.15 * np.sin(house * 2.4))
    to_house[SENSOR_HEIGHT + rays[2] * to_house > 8 + 3 * np.sin(house * 1.7)] = np.inf
    distance = np.minimum(to_road, to_house)
    hit = distance < REACH

    points = np.empty(hit.sum(), POINT)
    sensor = np.add(options.start, [along, 0, SENSOR_HEIGHT])
    points["x"], points["y"], points["z"] = rays[:, hit] * distance[hit] + sensor[:, None]
    points["intensity"] = 1 - distance[hit] / REACH
    return points


def drive(room):
    scan, street_map = room.layer("scan"), room.layer("map")
    street_map.style(colour={"by": "fixed", "colour": "#9aa3b0"}, size={"by": "fixed", "radius": 0.06})
    for number in range(options.sweeps) if options.sweeps else itertools.count():
        due = time.monotonic() + 1 / SWEEPS_A_SECOND
        points = sweep(along=0.3 * number)
        scan.push(points)
        street_map.append(points[::17])
        time.sleep(max(0, due - time.monotonic()))


try:
    with ballroom.join(options.link) as room, suppress(KeyboardInterrupt):
        drive(room)
except ballroom.BallroomError as error:
    sys.exit(str(error))
print("The last scan and the map are stored.")
