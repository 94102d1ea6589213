import { isGeographic } from '#shared/data/lengths';
import { FormatError } from '../../format-error.ts';
import { openInput } from '../../input/open-input.ts';
import type { Source } from '../../reader.ts';
import { boundsOf, readLasHeader } from './header.ts';
import { readLasUnits } from './units.ts';

async function longitudesOf(tile: Source): Promise<number[]> {
  // A pipe can be read only once.
  if (tile.size === undefined) return [];
  const input = await openInput(tile);
  try {
    const { bytes, count } = await readLasHeader(input);
    const { west, east } = boundsOf(bytes);
    return count > 0 && isGeographic(await readLasUnits(input, bytes)) ? [west, east] : [];
  } catch (error) {
    // Reading the tile in its turn gives the better message.
    if (error instanceof FormatError) return [];
    throw error;
  } finally {
    await input.close();
  }
}

/** The western and eastern edges of tiles in degrees, from their headers. */
export async function longitudesOfTiles(tiles: readonly Source[]): Promise<Float64Array> {
  const edges: number[] = [];
  for (const tile of tiles) {
    edges.push(...(await longitudesOf(tile)));
    // The tiles of a scan share their unit, and most scans are not in degrees.
    if (edges.length === 0) break;
  }
  return Float64Array.from(edges);
}
