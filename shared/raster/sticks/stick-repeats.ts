import type { Capsule } from './capsule.ts';

/** More sticks than this between the same two places show nothing new. */
const MOST_ALIKE = 8;
/** Ends are at the same place when they share a cell, of which there are this many to a radius. */
const CELLS_PER_RADIUS = 2;
const SLOT_BITS = 14;
/** 2³² over the golden ratio, which spreads neighbouring numbers far apart. */
export const SCATTER = -0x61c8864f;

/** Counts sticks that lie on one another, as the trails of equal points do. A forgotten count costs only time. */
export class StickRepeats {
  /** Pairs of a hash and a count. */
  private readonly slots = new Int32Array(2 << SLOT_BITS);

  /** Returns whether the stick is one too many. */
  add({ x, y, z, alongX, alongY, alongZ, radius }: Capsule): boolean {
    const perUnit = CELLS_PER_RADIUS / radius;
    const start = stir(stir(stir(0, x * perUnit), y * perUnit), z * perUnit);
    const hash = stir(
      stir(stir(start, (x + alongX) * perUnit), (y + alongY) * perUnit),
      (z + alongZ) * perUnit,
    );
    const slot = (Math.imul(hash, SCATTER) >>> (32 - SLOT_BITS)) << 1;
    const count = this.slots[slot] === hash ? this.slots[slot + 1] + 1 : 1;
    this.slots[slot] = hash;
    this.slots[slot + 1] = count;
    return count > MOST_ALIKE;
  }
}

function stir(hash: number, cell: number): number {
  const mixed = Math.imul(hash ^ Math.floor(cell), SCATTER);
  return mixed ^ (mixed >>> 15);
}
