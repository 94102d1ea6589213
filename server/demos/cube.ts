import { edgesOf } from '#shared/chemistry/cell';
import { textColumn } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import { boxCorners } from '#shared/projection/box';
import { toHex } from '#shared/style/colour';
import { CLASS_COLOURS } from '#shared/style/palettes';
import { type Demo, pointsToFrame } from './demo.ts';

function createCube(): Frame {
  const corners = boxCorners({ min: [-100, -100, -100], max: [100, 100, 100] });
  const colour = textColumn(corners.length, (corner) => toHex(CLASS_COLOURS[corner]));
  const bonds = Uint32Array.from(edgesOf(corners).flat(), (corner) => corners.indexOf(corner));
  return { ...pointsToFrame(corners, { colour }), bonds };
}

export const cube: Demo = {
  title: 'Spinning cube',
  summary: 'A ball at each corner, in the same phase for everyone.',
  description: { kind: 'particles', axes: ['x', 'y', 'z'], roles: { hexColour: 'colour' }, notices: [] },
  frames: () => [createCube()],
  style: { sorted: true, size: { by: 'fixed', radius: 12 }, scale: 2.5 },
  settings: { up: '-y', shading: 'plain' },
  spin: [0.3, 0.5, 0.1],
};
