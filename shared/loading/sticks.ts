import { arrayLike, joinValues } from '../data/columns.ts';
import type { MeshBatch, StickBatch } from '../raster/drawable.ts';
import type { MeshLinks, StickLinks, Surface } from '../shapes/shape.ts';

/** For each chunk, the places of a drawing's members. Undefined is every ball. */
export type Places = readonly Uint32Array[] | undefined;

/** Sticks and meshes before their radius is settled, which it is when they are drawn. */
export type UnsizedSticks = Omit<StickBatch, 'radius'> & Pick<StickLinks, 'thickness'>;
export type UnsizedMesh = Omit<MeshBatch, keyof Surface> & { surface(radius: number): Surface };

/** The sticks and meshes of one drawing. */
export interface StickSet {
  /** Equal keys mean the same sticks in the same places. */
  key: string;
  places: Places;
  links: StickLinks[];
  batches: UnsizedSticks[];
  meshLinks: MeshLinks[];
  meshes: UnsizedMesh[];
}

/** Gives the same arrays until the radius changes, so that renderers keep their uploads. */
export function surfaceThrough(link: MeshLinks, positions: Float32Array): UnsizedMesh['surface'] {
  let last: { radius: number; surface: Surface } | undefined;
  return (radius) => {
    if (last?.radius !== radius) last = { radius, surface: link.surface(positions, radius) };
    return last.surface;
  };
}

/** The members' values, end to end, from arrays with `width` values for each ball of a chunk. */
export function gather<Values extends Float32Array | Uint32Array>(
  arrays: readonly Values[],
  places: Places,
  width: number,
): Values {
  if (!places) return joinValues(arrays) as Values;
  const gathered = arrayLike(arrays[0], width * places.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const [chunk, own] of places.entries()) {
    const values = arrays[chunk];
    for (let at = 0; at < own.length; at++)
      for (let part = 0; part < width; part++) gathered[filled++] = values[width * own[at] + part];
  }
  return gathered;
}
