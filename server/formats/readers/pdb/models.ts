import type { Frame } from '#shared/data/frame';
import { presentAssemblies } from '../../atoms/assemblies.ts';
import { BondList } from '../../atoms/bond-list.ts';
import { parsedMolecule } from '../../frames/atoms.ts';
import { addStructure } from '../../frames/structure-records.ts';
import type { ParsedFrame } from '../../reader.ts';
import type { AtomRecords } from './atom-records.ts';
import { type Crystal, Header, readCrystal } from './header.ts';
import type { Numbering } from './numbering.ts';

/** A run of CONECT records. */
interface Connections {
  lines: string[];
  pairs?: number[];
}

interface Model extends Pick<ParsedFrame['description'], 'timeUnit' | 'assemblies'> {
  frame: Frame;
  serials: Numbering;
  crystal?: Crystal;
  /** Those in the model or right after it. */
  connections?: Connections;
}

/** Whole models, which wait for the bonds and the cell that may follow them. */
export class Models {
  readonly header = new Header();
  /** In all models so far, and in the last of them. */
  atomCount = 0;
  lastCount = 0;
  /** Whether bonds came after models that had already gone without them. */
  missedBonds = false;
  #crystal: Crystal | undefined;
  #waiting: Model[] = [];
  #inAtoms = false;
  #unclaimed: Connections | undefined;
  /** Bonds given once hold for every model of that size, but not for another molecule. */
  readonly #bySize = new Map<number, Connections | undefined>();

  get anyWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  startAtoms(): void {
    this.#inAtoms = true;
  }

  /** Takes any record but an atom or the end of a model. */
  read(line: string): void {
    const record = line.slice(0, 6).trim();
    if (record === 'CONECT') this.#openConnections().lines.push(line);
    else if (record === 'CRYST1') this.#setCrystal(readCrystal(line));
    else this.header.read(record, line);
  }

  /** Takes the records at the file's end before their time, for what the file has not given by now. */
  async readAhead(lastRecords: () => Promise<string[]>): Promise<void> {
    const hasBonds = this.#waiting.some(({ connections }) => connections);
    if (hasBonds && this.#crystal) return;
    const records = await lastRecords();
    const lines = records.filter((line) => line.startsWith('CONECT'));
    if (!hasBonds && lines.length > 0) this.#bySize.set(this.lastCount, { lines });
    const cell = records.find((line) => line.startsWith('CRYST1'));
    if (cell && !this.#crystal) this.#setCrystal(readCrystal(cell));
  }

  add(atoms: AtomRecords): void {
    const { structures, assemblies, title } = this.header;
    const { timeUnit, ...moment } = title;
    const frame = { ...atoms.finish(), ...moment };
    addStructure(frame, structures);
    this.#waiting.push({
      frame,
      timeUnit,
      assemblies: this.atomCount === 0 ? presentAssemblies(assemblies, frame) : undefined,
      serials: atoms.serials,
      crystal: this.#crystal,
      connections: this.#unclaimed,
    });
    this.#unclaimed = undefined;
    this.#inAtoms = false;
    this.atomCount += atoms.count;
    this.lastCount = atoms.count;
  }

  *release(): Generator<ParsedFrame> {
    const [models, bySize] = [this.#waiting.splice(0), this.#bySize];
    for (const { frame, connections } of models) {
      if (!connections || bySize.get(frame.x.length)) continue;
      this.missedBonds ||= bySize.has(frame.x.length);
      bySize.set(frame.x.length, connections);
    }
    for (const { frame, crystal, serials, connections: own, ...known } of models) {
      const connections = own ?? bySize.get(frame.x.length);
      bySize.set(frame.x.length, connections);
      if (connections) connections.pairs ??= serialPairs(connections.lines, serials);
      const cell = crystal && this.header.cellFor(frame, crystal);
      yield parsedMolecule({ ...frame, ...bondsOf(frame, connections?.pairs ?? []), cell }, known);
    }
  }

  #openConnections(): Connections {
    const last = this.#inAtoms ? undefined : this.#waiting.at(-1);
    const connections = (last ? last.connections : this.#unclaimed) ?? { lines: [] };
    if (last) last.connections = connections;
    else this.#unclaimed = connections;
    return connections;
  }

  /** The first cell also holds for the models before it. */
  #setCrystal(crystal: Crystal): void {
    if (!this.#crystal) for (const model of this.#waiting) model.crystal = crystal;
    this.#crystal = crystal;
  }
}

function serialPairs(connections: readonly string[], serials: Numbering): number[] {
  return connections.flatMap((line) => {
    const [atom, ...partners] = [6, 11, 16, 21, 26].map((from) =>
      serials.valueOf(line.slice(from, from + 5)),
    );
    return partners.flatMap((partner) => (Number.isNaN(atom + partner) ? [] : [atom, partner]));
  });
}

/** Also drops the serials if some are unknown, since they are then no ids. */
function bondsOf({ columns }: Frame, pairs: readonly number[]): Pick<Frame, 'bonds'> {
  const serials = columns.get('serial');
  if (serials?.kind !== 'number') return {};
  if (serials.values instanceof Float64Array && serials.values.some(Number.isNaN)) columns.delete('serial');
  if (pairs.length === 0) return {};
  const wanted = new Set(pairs);
  const rows = new Map<number, number | undefined>();
  serials.values.forEach((serial, row) => {
    // A serial that has wrapped around names no one atom.
    if (wanted.has(serial)) rows.set(serial, rows.has(serial) ? undefined : row);
  });
  const bonds = new BondList();
  for (let at = 0; at < pairs.length; at += 2) bonds.add(rows.get(pairs[at]), rows.get(pairs[at + 1]));
  return bonds.finish();
}
