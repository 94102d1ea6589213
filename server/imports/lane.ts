import { extensionOf } from '#shared/sync/pair-files';
import type { LaneName } from '../jobs/lanes.ts';

const SMALL_FILE_BYTES = 8e6;
/** A script's arrays are neither parsed nor unpacked, so this many times as much of them is as little work. */
const ARRAYS_ALLOWANCE = 8;

/** The lane in which these files are read. */
export function laneOf(files: readonly { name: string; size?: number }[]): LaneName {
  const work = files.map(({ name, size = 0 }) =>
    extensionOf(name) === 'arrays' ? size / ARRAYS_ALLOWANCE : size,
  );
  return work.reduce((sum, bytes) => sum + bytes, 0) <= SMALL_FILE_BYTES ? 'small' : 'large';
}
