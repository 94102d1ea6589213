import type { Cell, NumberArray } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import { FieldReader, type Scalar, sizeOf } from '../binary/records.ts';
import { numbersOf, XYZ } from '../frames/assemble.ts';
import { cellOfLengths, cellOfVectors, cornerAround, withCorner } from '../frames/cell.ts';
import type { Input } from '../input/input.ts';
import { checkSize, MAX_HEADER_BYTES } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';

/** Later versions of CHARMM write the cell as a symmetric matrix. NAMD, LAMMPS and OpenMM claim to be 24. */
const LAST_VERSION_WITH_ANGLES = 25;

/** Fortran's records: the data with its length before and after, in either byte order. */
class Records {
  readonly #input: Input;
  readonly #bigEndian: boolean;
  readonly #markerBytes: number;

  constructor(input: Input) {
    this.#input = input;
    this.#bigEndian = input.bytes[0] === 0;
    this.#markerBytes = input.bytes.indexOf('CORD');
  }

  async read(part: string, length?: number): Promise<Buffer> {
    const input = this.#input;
    const claimed = this.#marker(await input.take(this.#markerBytes, part));
    if (length === undefined ? claimed > MAX_HEADER_BYTES : claimed !== length) {
      throw input.fail(`the record of ${part} has ${claimed} bytes, expected ${length ?? 'fewer'}`);
    }
    const record = await input.take(claimed + this.#markerBytes, part);
    if (this.#marker(record.subarray(claimed)) !== claimed)
      throw input.fail(`the record of ${part} does not end as it began`);
    return record.subarray(0, claimed);
  }

  async numbers(part: string, type: Scalar, count: number): Promise<NumberArray> {
    return this.decode(await this.read(part, count * sizeOf(type)), type);
  }

  decode(bytes: Buffer, type: Scalar): NumberArray {
    const count = bytes.length / sizeOf(type);
    const reader = new FieldReader({ name: '', type, offset: 0, bigEndian: this.#bigEndian }, count);
    reader.copy(bytes, sizeOf(type), 0, count);
    return numbersOf(reader.finish());
  }

  #marker(bytes: Buffer): number {
    return this.#bigEndian ? bytes.readUInt32BE(this.#markerBytes - 4) : bytes.readUInt32LE();
  }
}

/** The trajectories of CHARMM, NAMD and X-PLOR. A frame's time is its step. */
export async function* readDcd(input: Input): AsyncGenerator<ParsedFrame> {
  const records = new Records(input);
  const control = (await records.numbers('the header', 'i4', 21)).subarray(1);
  // The header's count of frames is stale in a file that was stopped, trimmed or added to.
  const [, firstStep, interval] = control;
  const version = control[19];
  // X-PLOR has no version, and the time step fills the place of these flags.
  const [hasCell, hasFourth, hasCharges] = [10, 11, 12].map((flag) => version !== 0 && control[flag] !== 0);
  await records.read('the title');
  const [count] = await records.numbers('the number of atoms', 'i4', 1);
  checkSize(input, count);
  const free = control[8] > 0 ? await records.numbers('the free atoms', 'i4', count - control[8]) : undefined;
  if (free?.some((atom) => atom < 1 || atom > count))
    throw input.fail('the list of free atoms names an atom that is not there');

  let first: Float32Array[] | undefined;
  let corner: Vector | undefined;
  for (let index = 0; await input.fill(1); index++) {
    const cell = hasCell ? cellOf([...(await records.numbers('the cell', 'f8', 6))], version) : undefined;
    const axes: Float32Array[] = [];
    for (const [axis, name] of XYZ.entries()) {
      const values = (await records.numbers(
        `the ${name} coordinates`,
        'f4',
        first && free ? free.length : count,
      )) as Float32Array;
      axes.push(first && free ? withMoved(first[axis], free, values) : values);
    }
    if (hasFourth) await records.read('the fourth dimension', 4 * (first && free ? free.length : count));
    if (hasCharges) await records.read('the charges', 4 * count);
    first ??= axes;
    const [x, y, z] = axes;
    corner ??= cell && cornerAround({ x, y, z }, cell);
    const time = firstStep + index * (interval || 1);
    yield {
      frame: { x, y, z, columns: new Map(), cell: cell && corner && withCorner(cell, corner), time },
      description: { kind: 'particles', axes: XYZ, unit: 'Å', timeUnit: 'step', roles: {} },
    };
  }
}

/** Fixed atoms are stored only in the first frame. */
function withMoved(first: Float32Array, free: NumberArray, moved: Float32Array): Float32Array {
  const values = first.slice();
  for (let index = 0; index < free.length; index++) values[free[index] - 1] = moved[index];
  return values;
}

function cellOf([a, gamma, b, beta, alpha, c]: number[], version: number): Cell | undefined {
  const angles = [alpha, beta, gamma];
  if (version > LAST_VERSION_WITH_ANGLES && angles.some((angle) => angle !== 90)) {
    return cellOfVectors([a, gamma, beta, gamma, b, alpha, beta, alpha, c]);
  }
  const cosines = angles.every((angle) => Math.abs(angle) <= 1);
  return cellOfLengths([
    a,
    b,
    c,
    ...angles.map((angle) => (cosines ? 90 - (Math.asin(angle) * 180) / Math.PI : angle)),
  ]);
}
