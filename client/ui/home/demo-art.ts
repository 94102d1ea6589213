import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { composeView, projectPoint } from '#shared/projection/view';

type Ball = [x: number, y: number, z: number, radius: number, colour: string];

export interface Disc {
  x: number;
  y: number;
  radius: number;
  colour: string;
}

export const ART_SIZE = { width: 240, height: 150 };

const COLOURS = ['#4c8dea', '#f59331', '#3fb573', '#e8545a', '#a678de', '#3cc4cf', '#f0cb3c', '#ee82bb'];

/** So many balls within about 1 of the origin, as discs from far to near. */
function sketch(count: number, pitch: number, ball: (index: number, random: () => number) => Ball): Disc[] {
  const random = seededRandom(count);
  const view = composeView({ ...DEFAULT_CAMERA, pan: 0.5, pitch, focalLength: 3.4 }, ART_SIZE, '-y');
  return Array.from({ length: count }, (_, index) => {
    const [x, y, z, radius, colour] = ball(index, random);
    const spot = projectPoint(view, [x, y, z]);
    return { ...spot, radius: radius * spot.scale, colour };
  })
    .filter(({ visible }) => visible)
    .sort((a, b) => b.depth - a.depth);
}

export const DEMO_ART = {
  field: sketch(110, 0.1, (index, random) => [
    random() * 5 - 2.5,
    random() * 3 - 1.5,
    random() * 5 - 1.5,
    0.1,
    COLOURS[index % 8],
  ]),
  cube: sketch(8, 0.35, (index) => [
    (index & 1) - 0.5,
    ((index >> 1) & 1) - 0.5,
    (index >> 2) - 0.5,
    0.21,
    COLOURS[index],
  ]),
  molecule: sketch(34 * 6, 0.2, (index) => {
    const [rung, place] = [Math.floor(index / 6), index % 6];
    const across = (place - 2.5) * 0.2;
    const isStrand = place === 0 || place === 5;
    const colour = isStrand ? '#f59331' : place < 3 ? '#4c8dea' : '#a9b1bd';
    return [
      rung / 10 - 1.6,
      across * Math.cos(rung / 3),
      across * Math.sin(rung / 3),
      isStrand ? 0.11 : 0.08,
      colour,
    ];
  }),
  galaxy: sketch(420, 0.6, (index, random) => {
    const reach = 1.6 * random() ** 1.3;
    const angle = (index % 2) * Math.PI + reach * 3.4 + random() * 0.8;
    const colour = reach < 0.35 ? '#f0cb3c' : reach < 0.75 ? '#f59331' : '#4c8dea';
    return [reach * Math.cos(angle), (random() - 0.5) * 0.1, reach * Math.sin(angle), 0.028, colour];
  }),
};
