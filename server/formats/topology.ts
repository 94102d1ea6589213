import { SECONDARY_STRUCTURE } from '#shared/chemistry/names';
import { renumberBonds } from '#shared/data/arrangement';
import { countUp, pickRows } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import { FormatError } from './format-error.ts';
import { openInput } from './input/open-input.ts';
import { grouped } from './limits.ts';
import type { ParsedFrame, Source } from './reader.ts';
import { recognise } from './recognise.ts';

/** What the first frame of a structure says of its atoms, but for what held only at that moment. */
async function readTopology(source: Source): Promise<ParsedFrame> {
  const input = await openInput(source);
  try {
    const format = await recognise(input);
    for await (const { frame, description } of format.read(input, {
      hindsight: { isLate: false, isText: new Map() },
    })) {
      const { velocityX, velocityY, velocityZ, ...roles } = description.roles;
      for (const name of [velocityX, velocityY, velocityZ, SECONDARY_STRUCTURE])
        frame.columns.delete(name ?? '');
      // LAMMPS lists atoms in any order, and writes binary trajectories in the order of their ids.
      return {
        frame: format.name.startsWith('LAMMPS') ? inOrderOfIds(frame) : frame,
        // A simulation starts from what its builder chose, whatever the entry's header still says.
        description: { ...description, roles, assemblies: undefined },
      };
    }
    throw new FormatError(source.name, undefined, 'the file holds no atoms');
  } finally {
    await input.close();
  }
}

function inOrderOfIds(frame: Frame): Frame {
  const ids = frame.columns.get('id');
  if (ids?.kind !== 'number') return frame;
  const rows = countUp(frame.x.length).sort((a, b) => ids.values[a] - ids.values[b]);
  return {
    ...frame,
    bonds: frame.bonds && renumberBonds(frame.bonds, rows),
    columns: new Map([...frame.columns].map(([name, column]) => [name, pickRows(column, rows)])),
  };
}

/** Gives each frame of a trajectory the names and bonds of a topology. All frames share those columns. */
export async function* withTopology(
  parsedFrames: AsyncIterable<ParsedFrame>,
  name: string,
  source: Source,
): AsyncGenerator<ParsedFrame> {
  const topology = await readTopology(source);
  const { x, columns, bonds, bondOrders } = topology.frame;
  for await (const { frame, description } of parsedFrames) {
    if (frame.x.length !== x.length) {
      const cause = `it has ${grouped(frame.x.length)} atoms, but its topology ${source.name} has ${grouped(x.length)}`;
      throw new FormatError(name, undefined, cause);
    }
    yield {
      frame: { ...frame, columns: new Map([...columns, ...frame.columns]), bonds, bondOrders },
      description: {
        ...topology.description,
        axes: description.axes,
        timeUnit: description.timeUnit,
        axisChoices: undefined,
        roles: { ...topology.description.roles, ...description.roles },
      },
    };
  }
}
