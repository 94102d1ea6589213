import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { builtPath } from '../../dist.ts';
import type { LazChunks } from '../../formats/readers/las/laz-chunks.ts';
import { buffersOf } from './buffers.ts';
import type { CellsTask, EncodedSegment, SegmentTask, SortedIntoCells } from './tasks.ts';

/** Each holds a segment. With the reader's thread and zlib's four they use eight cores, and each adds to the memory. */
const MOST_THREADS = 3;

export interface ImportThreads {
  count: number;
  /** The frame's arrays are empty afterwards. */
  encodeSegment(task: SegmentTask): Promise<EncodedSegment>;
  /** As above. */
  sortIntoCells(task: CellsTask): Promise<SortedIntoCells>;
  decodeLaz(chunks: LazChunks): Promise<Uint8Array | undefined>;
  close(): Promise<void>;
}

/** The threads that sort and decode for one import. They start when first needed, and end with the import's own. */
export function createImportThreads(): ImportThreads {
  const count = Math.min(MOST_THREADS, availableParallelism());
  let pool: Piscina | undefined;
  function run<Result>(name: string, task: object, transferList: ArrayBuffer[] = []): Promise<Result> {
    const filename = builtPath('server/imports/still/tasks.js');
    pool ??= new Piscina({
      filename,
      minThreads: count,
      maxThreads: count,
      execArgv: [],
      recordTiming: false,
    });
    return pool.run(task, { name, transferList });
  }
  return {
    count,
    encodeSegment: (task) => run('segment', task, buffersOf(task.frame)),
    sortIntoCells: (task) => run('cells', task, buffersOf(task.frame)),
    decodeLaz: (chunks) => run('laz', chunks),
    // A result that is already on its way to a closed pool is reported as an error.
    close: async () => pool?.on('error', () => {}).destroy(),
  };
}
