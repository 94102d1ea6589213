import { AROMATIC, type Frame } from '#shared/data/frame';
import { NumberList } from '../columns/number-list.ts';

/** A bond is one whole number of 52 bits, so that sorting puts repeats side by side. */
const ATOM_SPAN = 2 ** 26;

/** Gathers a file's bonds: each once, and none to an atom that is unknown or to itself. */
export class BondList {
  readonly #keys = new NumberList();
  readonly #orders = new Map<number, number>();

  /** Takes rows of the frame. An order that is not from 2 to `AROMATIC` is single. */
  add(first: number | undefined, second: number | undefined, order = 1): void {
    if (first === undefined || second === undefined || first === second) return;
    const key = Math.min(first, second) * ATOM_SPAN + Math.max(first, second);
    this.#keys.push(key);
    if (order === 2 || order === 3 || order === AROMATIC) this.#orders.set(key, order);
  }

  finish(): Pick<Frame, 'bonds' | 'bondOrders'> {
    const keys = this.#keys
      .floats()
      .sort()
      .filter((key, index, sorted) => index === 0 || key !== sorted[index - 1]);
    const bonds = new Uint32Array(keys.length * 2);
    for (let index = 0; index < keys.length; index++) {
      bonds[2 * index] = Math.floor(keys[index] / ATOM_SPAN);
      bonds[2 * index + 1] = keys[index] % ATOM_SPAN;
    }
    if (this.#orders.size === 0) return { bonds };
    return { bonds, bondOrders: Uint8Array.from(keys, (key) => this.#orders.get(key) ?? 1) };
  }
}

/** Finds rows by the whole-number ids that a file's bonds name. */
export function rowFinder(ids: ArrayLike<number>): (id: number) => number | undefined {
  let greatest = 0;
  for (let row = 0; row < ids.length; row++) greatest = Math.max(greatest, ids[row]);
  if (!(greatest <= 4 * ids.length)) {
    const rows = new Map(Array.from(ids, (id, row) => [id, row]));
    return (id) => rows.get(id);
  }
  const rows = new Int32Array(Math.floor(greatest) + 1).fill(-1);
  for (let row = 0; row < ids.length; row++) rows[ids[row]] = row;
  return (id) => (rows[id] >= 0 ? rows[id] : undefined);
}
