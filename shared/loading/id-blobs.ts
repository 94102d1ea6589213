import { decodeColumns } from '../chunks/codec.ts';
import { corrupt } from '../chunks/container.ts';
import type { Column } from '../data/frame.ts';
import { Recent } from '../data/recent.ts';
import { type BallSet, ballsWithIds } from '../query/ball-set.ts';
import { describeError } from './describe-error.ts';

/** Sets that are kept after they have left the document, for undo. */
const MOST_REMEMBERED = 3;

/** The balls of a room's selections and parts, by the hashes of their ids. */
export class IdBlobs {
  readonly #readBlob: (hash: string) => Promise<Uint8Array>;
  readonly #recent = new Recent<string, BallSet>(MOST_REMEMBERED);
  #current = new Map<string, BallSet>();

  constructor(readBlob: (hash: string) => Promise<Uint8Array>) {
    this.#readBlob = readBlob;
  }

  get(hash: string): BallSet {
    return this.#current.get(hash) ?? this.#recent.get(hash) ?? ballsWithIds(() => this.#read(hash), hash);
  }

  remember(hash: string, balls: BallSet): void {
    this.#recent.set(hash, balls);
  }

  /** Holds on to the sets that the document names. */
  keep(hashes: readonly string[]): void {
    const earlier = this.#current;
    this.#current = new Map(hashes.map((hash) => [hash, this.get(hash)]));
    for (const [hash, balls] of earlier) if (!this.#current.has(hash)) this.remember(hash, balls);
  }

  async #read(hash: string): Promise<Column> {
    const [column] = decodeColumns(await this.#readBlob(hash));
    if (!column) throw corrupt('a selection holds no ids');
    return column;
  }
}

export interface LoadedIds {
  /** By hash. A set that could not be read is absent, so that the rest of the layer still shows. */
  sets: ReadonlyMap<string, BallSet>;
  error?: string;
}

export async function loadIds(
  wanted: readonly (readonly [hash: string, balls: BallSet])[],
): Promise<LoadedIds> {
  // A set that this viewer made has a name of its own, and shows without its ids.
  const results = await Promise.allSettled(wanted.map(([hash, balls]) => balls.name === hash && balls.ids()));
  const failure = results.find((result) => result.status === 'rejected');
  return {
    sets: new Map(wanted.filter((_, place) => results[place].status === 'fulfilled')),
    error: failure && `A selection is not shown. ${describeError(failure.reason)}`,
  };
}
