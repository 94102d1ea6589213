import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '#shared/data/random';

const CACHE = join(import.meta.dirname, '../.cache/features');
const LINES_PER_WRITE = 10_000;

export const DUMP_FRAMES = 4;
export const BATCHES = 6;
const CLASSES = 70;

/** What the work on a file must find, by name. */
type Counts = Record<string, number>;
type Writer = (balls: number, tally: (name: string) => void) => Iterable<string>;

export interface Input {
  path: string;
  balls: number;
  counts: Counts;
}

function randomNormal(random: () => number): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function barcodeOf(row: number): string {
  const digits = (Math.imul(row + 1, 0x9e3779b1) >>> 0).toString(4).padStart(16, '0');
  return `${digits.replace(/./g, (digit) => 'ACGT'[digit])}-1`;
}

/** Clusters of very unequal sizes, with a barcode for each row. */
const table: Writer = function* (balls, tally) {
  const random = seededRandom(11);
  const centres = Array.from({ length: CLASSES }, () => [0, 1, 2].map(() => 24 * random() - 12));
  yield 'id,umap1,umap2,umap3,class,batch,score,depth,quality';
  for (let row = 0; row < balls; row++) {
    const cluster = Math.floor(CLASSES * random() ** 2);
    const spread = random() < 0.002 ? 5 : 0.4 + (cluster % 5) / 5;
    const place = centres[cluster].map((centre) => (centre + spread * randomNormal(random)).toFixed(4));
    const [batch, depth] = [row % BATCHES, Math.floor(500 + 9000 * random())];
    const [score, quality] = [random().toFixed(5), random().toFixed(3)];
    tally(`kind ${cluster}`);
    if (depth <= 5000) tally('shallow');
    if (Number(quality) <= 0.25) tally('poor');
    yield `${barcodeOf(row)},${place},kind ${cluster},run ${batch},${score},${depth},${quality}`;
  }
};

/** A bundle of chains in water with sodium ions. Molecules lie far enough apart for their bonds to be known. */
const molecule: Writer = function* (balls, tally) {
  const random = seededRandom(12);
  const side = Math.ceil(Math.cbrt(balls / 2.9));
  const isInner = (index: number): boolean => Math.abs(index - side / 2) < side / 6;
  let written = 0;
  for (let site = 0; written < balls; site++) {
    const cell = [site % side, Math.floor(site / side) % side, Math.floor(site / side ** 2)];
    const centre = cell.map((index) => 3.2 * index + 0.16 * (random() - 0.5));
    const [turn, lean] = [2 * Math.PI * random(), Math.PI * random()];
    const arm = (angle: number): number[] =>
      [Math.cos(angle), Math.sin(angle) * Math.cos(lean), Math.sin(angle) * Math.sin(lean)].map(
        (share) => 0.96 * share,
      );
    let residue = 'HOH';
    let atoms = { O: [0, 0, 0], H1: arm(turn), H2: arm(turn + 1.82) };
    if (isInner(cell[1]) && isInner(cell[2])) {
      [residue, atoms] = ['GLY', { N: [-1.07, 0, 0], CA: [0, 0, 0], C: [1.07, 0, 0] }];
    } else if (cell.every((index) => index % 5 === 0)) {
      [residue, atoms] = [' NA', { NA: [0, 0, 0] }];
    }
    for (const [order, [name, offset]] of Object.entries(atoms).entries()) {
      if (written++ >= balls) return;
      if (order > 0 || (residue === 'GLY' && cell[0] > 0)) tally('bonds');
      const numbers = [written % 100_000, site % 10_000].map(String);
      const place = centre.map((middle, axis) => (middle + offset[axis]).toFixed(3).padStart(8));
      const names = `${numbers[0].padStart(5)}  ${name.padEnd(3)} ${residue} A${numbers[1].padStart(4)}`;
      yield `ATOM  ${names}    ${place.join('')}  1.00  0.00${(name === 'NA' ? name : name[0]).padStart(12)}`;
    }
  }
};

/** A gas whose ids have gaps, and whose rows come in a new order in every frame. */
const dump: Writer = function* (balls, tally) {
  const random = seededRandom(13);
  const side = Math.cbrt(balls) * 1.2;
  const starts = Float64Array.from({ length: 3 * balls }, () => side * random());
  const velocities = starts.map(() => randomNormal(random));
  const order = Uint32Array.from({ length: balls }, (_, ball) => ball);
  for (let frame = 0; frame < DUMP_FRAMES; frame++) {
    yield `ITEM: TIMESTEP\n${frame * 500}\nITEM: NUMBER OF ATOMS\n${balls}\nITEM: BOX BOUNDS pp pp pp`;
    yield `${`0 ${side}\n`.repeat(3)}ITEM: ATOMS id type x y z vx vy vz`;
    for (let row = 0; row < balls; row++) {
      const other = row + Math.floor(random() * (balls - row));
      const ball = order[other];
      order[other] = order[row];
      order[row] = ball;
      const velocity = [...velocities.subarray(3 * ball, 3 * ball + 3)];
      const place = velocity.map(
        (speed, axis) => (starts[3 * ball + axis] + frame * speed * 0.1 + side) % side,
      );
      if (frame === 0 && ball % 3 === 1) tally('type 2');
      const numbers = [...place, ...velocity].map((value) => Math.round(value * 1000) / 1000);
      yield `${3 * ball + 7} ${(ball % 3) + 1} ${numbers.join(' ')}`;
    }
  }
};

const WRITERS = { 'table.csv': table, 'molecule.pdb': molecule, 'gas.dump': dump };

export type InputName = keyof typeof WRITERS;

/** Writes the file unless it is there already. */
export function inputFile(name: InputName, balls: number): Input {
  const path = join(CACHE, String(balls), name);
  const countsPath = `${path}.json`;
  if (!existsSync(countsPath)) {
    mkdirSync(join(path, '..'), { recursive: true });
    const [file, counts, lines] = [openSync(path, 'w'), {}, []];
    const tally = (counted: string): void => {
      counts[counted] = (counts[counted] ?? 0) + 1;
    };
    for (const line of WRITERS[name](balls, tally))
      if (lines.push(`${line}\n`) === LINES_PER_WRITE) writeSync(file, lines.splice(0).join(''));
    writeSync(file, lines.join(''));
    closeSync(file);
    writeFileSync(countsPath, JSON.stringify(counts));
  }
  return { path, balls, counts: JSON.parse(readFileSync(countsPath, 'utf8')) };
}
