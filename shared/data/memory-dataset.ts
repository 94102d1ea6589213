import { joinBoxes } from '../projection/box.ts';
import { countUp } from './columns.ts';
import type { ChunkedFrame, Dataset, FrameSummary, Piece } from './dataset.ts';
import type { Description } from './description.ts';
import type { Column, Frame } from './frame.ts';
import { hilbertOrder } from './hilbert.ts';
import { areUnique } from './id-finder.ts';
import { columnOrBlank, joinBondOrders, joinBonds, startsOf } from './join-frames.ts';
import { cutRun } from './levels.ts';
import { medianStep, mergeSummaries, summariseColumn, summarisePositions } from './summary.ts';

/** What is worked out once for each frame, however many datasets it is part of. */
interface Facts extends Pick<FrameSummary, 'bounds' | 'core' | 'columns'> {
  key: string;
  spacing?: number;
  uniqueIds?: boolean;
}

const known = new WeakMap<Frame, Facts>();
let framesSeen = 0;

function factsOf(frame: Frame): Facts {
  const facts = known.get(frame) ?? {
    key: `memory-${framesSeen++}`,
    ...summarisePositions(frame),
    columns: [...frame.columns].map(([name, column]) => summariseColumn(name, column)),
  };
  known.set(frame, facts);
  return facts;
}

function uniqueIds(frame: Frame, { roles }: Description): Column | undefined {
  const ids = roles.id === undefined ? undefined : frame.columns.get(roles.id);
  const facts = factsOf(frame);
  facts.uniqueIds ??= ids !== undefined && areUnique(ids);
  return facts.uniqueIds ? ids : undefined;
}

function chunkParts(given: readonly Frame[], description: Description): ChunkedFrame {
  const filled = given.filter(({ x }) => x.length > 0);
  const facts = (filled.length > 0 ? filled : given).map(factsOf);
  const starts = startsOf(given);
  const { ball: count, row: rowCount } = starts[given.length];
  const chunks = given.flatMap((part, at) =>
    cutRun(starts[at].ball, part.x.length, 0).map((chunk) => ({ ...chunk, part, start: starts[at] })),
  );
  const summaries = facts.flatMap(({ columns }) => columns);
  const columns = [...new Set(summaries.map(({ name }) => name))].map((name) =>
    mergeSummaries(summaries.filter((summary) => summary.name === name)),
  );

  function piece<Data>(
    chunk: number,
    what: string,
    load: (part: Frame, from: number, to: number) => Data,
  ): Piece<Data> {
    const { part, first, count, start } = chunks[chunk];
    const from = first - start.ball;
    return {
      key: `${factsOf(part).key}/${start.row}/${from}/${what}`,
      load: async () => load(part, from, from + count),
    };
  }

  function columnPiece(chunk: number, what: string, whole: (part: Frame) => Column): Piece<Column> {
    return piece(chunk, what, (part, from, to) => {
      const column = whole(part);
      return { ...column, values: column.values.subarray(from, to) } as Column;
    });
  }

  function rowsPiece(chunk: number, what: string): Piece<Column> {
    const firstRow = chunks[chunk].start.row;
    return piece(chunk, what, ({ rows }, from, to) => ({
      kind: 'number',
      values: rows?.subarray(from, to).map((row) => row + firstRow) ?? countUp(to - from, firstRow + from),
    }));
  }

  function idsPiece(chunk: number): Piece<Column> {
    const rows = rowsPiece(chunk, 'ids');
    function load(): Promise<Column> {
      const ids = uniqueIds(chunks[chunk].part, description);
      return ids ? columnPiece(chunk, 'ids', () => ids).load() : rows.load();
    }
    return { key: rows.key, load };
  }

  return {
    count,
    skipped: rowCount - count,
    bounds: joinBoxes(facts.map(({ bounds }) => bounds)),
    core: joinBoxes(facts.map(({ core }) => core)),
    // It takes a sort, and most frames of a stream are never asked.
    get spacing(): number {
      const [first = given[0]] = filled;
      facts[0].spacing ??= medianStep(first, hilbertOrder(first));
      return facts[0].spacing;
    },
    cell: given.at(-1)?.cell,
    time: given.at(-1)?.time,
    values: given.at(-1)?.values,
    columns,
    chunks,
    positions: (chunk) =>
      piece(chunk, 'positions', ({ x, y, z }, from, to) => ({
        x: x.subarray(from, to),
        y: y.subarray(from, to),
        z: z.subarray(from, to),
      })),
    column(name, chunk) {
      const kind = columns.find((column) => column.name === name)?.kind;
      if (!kind) throw new RangeError(`This frame has no column "${name}".`);
      return columnPiece(chunk, `column/${name}`, (part) => columnOrBlank(part, name, kind));
    },
    ids: idsPiece,
    rows: (chunk) => rowsPiece(chunk, 'rows'),
    bonds: given.some(({ bonds }) => bonds)
      ? { key: `${facts.map(({ key }) => key).join()}/bonds`, load: async () => joinBonds(given) }
      : undefined,
    bondOrders: given.some(({ bondOrders }) => bondOrders)
      ? { key: `${facts.map(({ key }) => key).join()}/orders`, load: async () => joinBondOrders(given) }
      : undefined,
  };
}

/** One frame made of parts. When parts are added at the end, the earlier chunks keep their keys. */
export function datasetOfParts(parts: readonly Frame[], description: Description): Dataset {
  let chunked: ChunkedFrame | undefined;
  async function frame(): Promise<ChunkedFrame> {
    chunked ??= chunkParts(parts, description);
    return chunked;
  }
  return { description, frameCount: 1, frame };
}
