import { closeSync, openSync, renameSync, writeSync } from 'node:fs';

const HEADER_BYTES = 227;
/** Point format 3: place, intensity, returns, class, angle, source, time and colour. */
const STRIDE = 34;
const BLOCK = 2 ** 16;
/** In metres. Coordinates are stored in centimetres. */
export const SPACING = 0.5;
export const ORIGIN = [500_000, 4_000_000, 0] as const;

function hash(value: number, seed: number): number {
  let mixed = Math.imul(value ^ Math.imul(seed, 0x9e3779b9), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

const noise = (value: number, seed: number): number => hash(value, seed) / 2 ** 32;

export function groundAt(x: number, y: number): number {
  return 200 + 40 * Math.sin(x / 310) * Math.cos(y / 270) + 6 * Math.sin(x / 47 + y / 61);
}

/** A shuffle that needs no memory: a Feistel network, repeated until it lands within the count. */
function createShuffle(count: number): (index: number) => number {
  const half = 2 ** Math.ceil(Math.log2(count) / 2);
  return (index) => {
    let place = index;
    do {
      let [left, right] = [Math.floor(place / half), place % half];
      for (let round = 0; round < 4; round++)
        [left, right] = [right, left ^ (hash(right, 90 + round) & (half - 1))];
      place = left * half + right;
    } while (place >= count);
    return place;
  };
}

/** The scanner sweeps to and fro across a square of hills, with woods and houses. */
function writePoint(view: DataView, at: number, point: number, side: number): void {
  const line = Math.floor(point / side);
  const step = line % 2 === 0 ? point % side : side - 1 - (point % side);
  const x = (step + 0.4 * noise(point, 1)) * SPACING;
  const y = (line + 0.4 * noise(point, 2)) * SPACING;
  const plot = noise(Math.floor(x / 40) * 4099 + Math.floor(y / 40), 3);
  const isHouse = plot < 0.15 && x % 40 < 22 && y % 40 < 14;
  const isTree = plot > 0.7 && noise(point, 4) < 0.7;
  const height = isHouse
    ? 9 - Math.abs((y % 40) - 7) / 2
    : isTree
      ? 12 + 5 * Math.sin(x / 2) * Math.sin(y / 2) + noise(point, 5)
      : 0;
  const shade = 12 * noise(point, 6) + 40 * plot;
  view.setInt32(at, 100 * x, true);
  view.setInt32(at + 4, 100 * y, true);
  view.setInt32(at + 8, 100 * (groundAt(x, y) + height + 0.05 * noise(point, 7)), true);
  view.setUint16(at + 12, (isTree ? 300 : 900) + 200 * noise(point, 8), true);
  view.setUint8(at + 14, isTree ? 0x11 : 0x09);
  view.setUint8(at + 15, isHouse ? 6 : isTree ? 5 : 2);
  view.setInt8(at + 16, (40 * step) / side - 20);
  view.setUint16(at + 18, 1, true);
  view.setFloat64(at + 20, 300_000 + point / 200_000, true);
  view.setUint16(at + 28, 256 * Math.floor((isHouse ? 170 : isTree ? 30 : 120) + shade), true);
  view.setUint16(at + 30, 256 * Math.floor((isHouse ? 70 : isTree ? 80 : 130) + shade), true);
  view.setUint16(at + 32, 256 * Math.floor((isHouse ? 50 : isTree ? 30 : 70) + shade), true);
}

function headerOf(count: number, side: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write('LASF');
  header.set([1, 2], 24);
  header.writeUInt16LE(HEADER_BYTES, 94);
  header.writeUInt32LE(HEADER_BYTES, 96);
  header[104] = 3;
  header.writeUInt16LE(STRIDE, 105);
  header.writeUInt32LE(count, 107);
  for (const [axis, origin] of ORIGIN.entries()) {
    header.writeDoubleLE(0.01, 131 + 8 * axis);
    header.writeDoubleLE(origin, 155 + 8 * axis);
    header.writeDoubleLE(axis < 2 ? origin + side * SPACING : 270, 179 + 16 * axis);
    header.writeDoubleLE(axis < 2 ? origin : 150, 187 + 16 * axis);
  }
  return header;
}

/** Writes a LAS file of an airborne survey. Both orders hold the same points. */
export function writeSurvey(path: string, count: number, shuffled: boolean): void {
  const side = Math.ceil(Math.sqrt(count));
  const pointAt = shuffled ? createShuffle(count) : (index: number): number => index;
  const file = openSync(`${path}.part`, 'w');
  writeSync(file, headerOf(count, side));
  const view = new DataView(new ArrayBuffer(BLOCK * STRIDE));
  for (let first = 0; first < count; first += BLOCK) {
    const length = Math.min(BLOCK, count - first);
    for (let row = 0; row < length; row++) writePoint(view, row * STRIDE, pointAt(first + row), side);
    writeSync(file, view, 0, length * STRIDE);
  }
  closeSync(file);
  renameSync(`${path}.part`, path);
}
