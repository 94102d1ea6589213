import { inTurn } from '../../async/time-slices.ts';
import { createLattice } from '../../chemistry/lattice.ts';
import { readPlaces } from '../../chemistry/periodic/frame-reading.ts';
import { moleculesOf } from '../../chemistry/periodic/molecules.ts';
import { frameKey } from '../../chemistry/residues.ts';
import { digest } from '../../chunks/digest.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import { findColumn } from '../../data/fields.ts';
import type { Cell } from '../../data/frame.ts';
import { Recent } from '../../data/recent.ts';
import { summarisePositions } from '../../data/summary.ts';
import type { Operator } from '../../projection/camera.ts';
import { applyOperator, turnByOperator } from '../../projection/transform.ts';
import type { DataSource } from '../../query/data-source.ts';
import type { QueryScope } from '../../query/evaluate.ts';
import type { Periodicity } from '../../style/periodicity.ts';
import { makeWhole, ON_FACE, wrap } from './images.ts';
import type { Arrangement } from './placement.ts';
import type { Steadier } from './steadier.ts';
import { Continuity, unwrapByFlags } from './unwrap.ts';

/** Every ball is in memory at once, twice over. */
const MOST_BALLS = 5_000_000;
/** So that a ball which lies on the near face, but for rounding, stays there. */
const ROUNDING = 1e-6;
const STILL: Operator = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

function turnCell({ origin, vectors: [a, b, c], periodic }: Cell, turn: Operator): Cell {
  return {
    origin: applyOperator(turn, origin),
    vectors: [turnByOperator(turn, a), turnByOperator(turn, b), turnByOperator(turn, c)],
    periodic,
  };
}

function arrangementOf(frame: ChunkedFrame, places: Float64Array, key: string, turn?: Operator): Arrangement {
  const [x, y, z] = [0, 4, 8].map((row) => {
    const [alongX, alongY, alongZ, shift] = (turn ?? STILL).slice(row, row + 4);
    const values = new Float32Array(frame.count);
    for (let ball = 0, at = 0; ball < values.length; ball++, at += 3)
      values[ball] = alongX * places[at] + alongY * places[at + 1] + alongZ * places[at + 2] + shift;
    return values;
  });
  return {
    turn,
    cell: frame.cell && turn ? turnCell(frame.cell, turn) : frame.cell,
    core: summarisePositions({ x, y, z }).core,
    placeOf: (index) => [x[index], y[index], z[index]],
    positions(chunk) {
      const { first, count } = frame.chunks[chunk];
      const [ownX, ownY, ownZ] = [x, y, z].map((values) => values.subarray(first, first + count));
      return { key: `arranged:${key}/${chunk}`, load: async () => ({ x: ownX, y: ownY, z: ownZ }) };
    },
  };
}

function asInFile({ positions, cell, core }: ChunkedFrame, problem?: string): Arrangement {
  return { positions, cell, core, problem };
}

/** Moves one layer's balls in one way, frame after frame. */
class Arranger {
  readonly key: string;
  readonly #wanted: Periodicity;
  readonly #continuity: Continuity;
  /** A change of colour plans the frame on show again. */
  readonly #recent = new Recent<number, Promise<Arrangement>>(2);
  #steadier: Promise<Steadier> | undefined;

  constructor(key: string, wanted: Periodicity, continuity: Continuity) {
    this.key = key;
    this.#wanted = wanted;
    this.#continuity = continuity;
  }

  arrange(scope: QueryScope, frameIndex: number): Promise<Arrangement> {
    const arranged = this.#recent.get(frameIndex) ?? this.#arrange(scope, frameIndex);
    this.#recent.set(frameIndex, arranged);
    arranged.catch(() => {
      this.#recent.delete(frameIndex);
      this.#steadier = undefined;
    });
    return arranged;
  }

  async #arrange(scope: QueryScope, frameIndex: number): Promise<Arrangement> {
    const { frame } = scope;
    const { images, whole, centre, align, faces } = this.#wanted;
    if (frame.count > MOST_BALLS)
      return asInFile(frame, `A frame of over ${MOST_BALLS / 1e6} million is drawn as the file has it.`);
    const lattice = createLattice(frame.cell);
    const [places, molecules] = await Promise.all([
      readPlaces(scope),
      whole ? moleculesOf(scope) : undefined,
    ]);
    if (lattice && images === 'flags') await unwrapByFlags(scope, places, lattice);
    if (images === 'continuity') await this.#continuity.unwrap(frame, frameIndex, places);
    const joined =
      lattice && molecules && (await inTurn(() => makeWhole(places, molecules, frame.cell, lattice)));
    if (centre || align)
      this.#steadier ??= import('./steadier.ts').then(({ createSteadier }) =>
        createSteadier(scope.source, this.#wanted),
      );
    const { centred, turn, problem } = (await (await this.#steadier)?.(scope, places)) ?? {};
    if (lattice && (images === 'wrap' || (centred && images === 'file')))
      await inTurn(() => wrap(places, molecules, lattice, faces ? ON_FACE : ROUNDING));
    if (images === 'file' && !joined && !centred && !turn) return asInFile(frame, problem);
    const inputs = [
      this.key,
      frameIndex,
      frame.cell,
      turn,
      frameKey(frame, (chunk) => [frame.positions(chunk)]),
    ];
    return {
      ...(await inTurn(() => arrangementOf(frame, places, digest(JSON.stringify(inputs)), turn))),
      problem,
    };
  }
}

const arrangers = new WeakMap<DataSource, { arranger: Arranger; continuity: Continuity }>();

export function arrangeFrame(
  scope: QueryScope,
  frameIndex: number,
  wanted: Periodicity,
): Promise<Arrangement> {
  const { source } = scope;
  const key = JSON.stringify([
    { ...wanted, repeat: 0, assembly: 0 },
    findColumn(source.first, source.dataset.description.roles.element),
  ]);
  const { arranger: earlier, continuity = new Continuity(source) } = arrangers.get(source) ?? {};
  const arranger = earlier?.key === key ? earlier : new Arranger(key, wanted, continuity);
  arrangers.set(source, { arranger, continuity });
  return arranger.arrange(scope, frameIndex);
}
