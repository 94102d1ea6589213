import { textColumn } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { mapAxes } from '#shared/projection/vector';
import { toHex } from '#shared/style/colour';
import { RAMP_STEPS, ramp } from '#shared/style/palettes';
import { type Demo, pointsToFrame } from './demo.ts';

/** One ball in each cell of a grid, shaken within it, so that none overlap. */
const CELLS = [16, 9, 20];
const CELL_SIDE = 120;
const LARGEST_RADIUS = 17;

function createField(): Frame {
  const random = seededRandom(7);
  const count = CELLS[0] * CELLS[1] * CELLS[2];
  const strides = [1, CELLS[0], CELLS[0] * CELLS[1]];
  const points = Array.from({ length: count }, (_, cell) =>
    mapAxes((axis) => {
      const middle = (Math.floor(cell / strides[axis]) % CELLS[axis]) + 0.5 - CELLS[axis] / 2;
      return middle * CELL_SIDE + (random() - 0.5) * (CELL_SIDE - 2 * LARGEST_RADIUS);
    }),
  );
  const colours = points.map(([x, y, z]) => {
    const share = 0.5 + 0.36 * Math.sin(x / 520 + z / 410 + y / 700) + 0.26 * (random() - 0.5);
    return toHex(ramp('turbo')[Math.floor(share * RAMP_STEPS)]);
  });
  const radii = Float32Array.from(points, () => 6 + (LARGEST_RADIUS - 6) * random() ** 2);
  return pointsToFrame(points, {
    colour: textColumn(count, (ball) => colours[ball]),
    radius: { kind: 'number', values: radii },
  });
}

export const field: Demo = {
  title: 'Field of balls',
  summary: 'Fly through it with W, A, S and D.',
  description: {
    kind: 'particles',
    axes: ['x', 'y', 'z'],
    roles: { hexColour: 'colour', radius: 'radius' },
    notices: [],
  },
  frames: () => [createField()],
  style: { sorted: true },
  settings: {
    up: '-y',
    shading: 'plain',
    navigation: 'fly',
    camera: { ...DEFAULT_CAMERA, position: [0, 0, -700], fov: 0.85 },
  },
};
