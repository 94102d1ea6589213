import { textColumn } from '#shared/data/columns';
import type { Column, Frame } from '#shared/data/frame';
import { seededRandom } from '#shared/data/random';
import { fromHex, mixColours, toHex } from '#shared/style/colour';
import type { Demo } from './demo.ts';

const STARS = 20_000;
const FRAMES = 96;
const AGE_COLOURS = ['#2fb4f5', '#6f86ff', '#e873d2', '#ffab45', '#ffd54f'];
const BULGE_SHARE = 0.16;
/** In kiloparsecs. */
const DISC_RADIUS = 15;
/** Radians by which orbits lean further for each doubling of their size, which is what winds the arms. */
const WINDING = 2.1;

/** An ellipse that holds still while its star goes round. Where neighbouring ellipses crowd, an arm shows. */
interface Orbit {
  major: number;
  minor: number;
  lean: number;
  height: number;
  phase: number;
  /** A whole number for each loop, so that the last frame is the first again. */
  turns: number;
  age: number;
}

function createOrbit(random: () => number): Orbit {
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const inBulge = random() < BULGE_SHARE;
  const major = inBulge
    ? 1.1 * Math.hypot(normal(), normal())
    : 1.5 + DISC_RADIUS * (1 - Math.sqrt(random()));
  return {
    major,
    minor: major * (inBulge ? 0.85 : 0.68),
    lean: WINDING * Math.log2(1 + major / 2.5) + 0.09 * normal(),
    height: normal() * (inBulge ? 0.9 * Math.exp(-major / 3) : 0.2),
    phase: 2 * Math.PI * random(),
    turns: Math.floor(1 + 2.2 * Math.exp(-major / 3.5) + 0.6 * random()),
    age: Math.min(13, Math.max(0.1, 12.5 * Math.exp(-major / 8) + 0.9 * normal())),
  };
}

/** Young stars are blue and old ones gold, in tones that show on light and dark alike. */
function colourAt(age: number): string {
  const step = Math.round(age * 2) / 7;
  const [from, to] = [0, 1].map((next) => fromHex(AGE_COLOURS[Math.floor(step) + next]));
  return toHex(mixColours(from, to, Math.round((step % 1) * 256)));
}

/** Whole parsecs, which store in half the bytes. */
function toParsecs(kiloparsecs: number): number {
  return Math.round(kiloparsecs * 1000) / 1000;
}

function* createFrames(): Generator<Frame> {
  const random = seededRandom(31);
  const orbits = Array.from({ length: STARS }, () => createOrbit(random));
  const columns = new Map<string, Column>([
    ['colour', textColumn(STARS, (star) => colourAt(orbits[star].age))],
    ['age (Gyr)', { kind: 'number', values: Float32Array.from(orbits, ({ age }) => Number(age.toFixed(1))) }],
    [
      'radius',
      { kind: 'number', values: Float32Array.from(orbits, () => toParsecs(0.028 + 0.075 * random() ** 9)) },
    ],
  ]);
  for (let frame = 0; frame <= FRAMES; frame++) {
    const [x, y, z] = [0, 1, 2].map(() => new Float64Array(STARS));
    for (const [star, { major, minor, lean, height, phase, turns }] of orbits.entries()) {
      const angle = phase - (2 * Math.PI * turns * frame) / FRAMES;
      const [along, across] = [major * Math.cos(angle), minor * Math.sin(angle)];
      x[star] = toParsecs(along * Math.cos(lean) - across * Math.sin(lean));
      y[star] = toParsecs(along * Math.sin(lean) + across * Math.cos(lean));
      z[star] = toParsecs(height * Math.cos(angle + 7 * phase));
    }
    yield { x, y, z, columns };
  }
}

export const galaxy: Demo = {
  title: 'Spiral galaxy',
  summary: 'Twenty thousand stars in motion, on one clock for everyone.',
  description: {
    kind: 'particles',
    axes: ['x', 'y', 'z'],
    unit: 'kpc',
    roles: { radius: 'radius', hexColour: 'colour' },
    notices: [],
  },
  frames: createFrames,
  style: { smooth: true, trails: 24 },
  settings: { shading: 'plain' },
  playbackRate: 5,
};
