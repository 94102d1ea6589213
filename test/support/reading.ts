import { expect } from 'vitest';
import { columnValue } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import { type ReadOptions, readFrames, type Source } from '../../server/formats/index.ts';

/** A file in memory that arrives in pieces of the given size. */
export function memorySource(name: string, content: string | Uint8Array, pieceBytes = Infinity): Source {
  const bytes = Buffer.from(content);
  return {
    name,
    async *open() {
      for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
    },
  };
}

export async function readSource(source: Source, options?: ReadOptions) {
  const reading = readFrames(source, options);
  const frames: Frame[] = [];
  let step = await reading.next();
  for (; !step.done; step = await reading.next()) frames.push(step.value.frame);
  const column = (name: string, frame = 0) => {
    const found = frames[frame].columns.get(name);
    return found && Array.from({ length: found.values.length }, (_, row) => columnValue(found, row));
  };
  const positions = frames.map(({ x, y, z }) => Array.from(x, (_, row) => [x[row], y[row], z[row]]));
  return { frames, frame: frames[0], positions, balls: positions[0], column, ...step.value };
}

export function read(name: string, content: string | Uint8Array, options?: ReadOptions) {
  return readSource(memorySource(name, content), options);
}

/** Matches rows of numbers to six decimals. */
export function closeTo(rows: number[][]) {
  return rows.map((row) => row.map((value) => expect.closeTo(value, 6)));
}
