import { structurePiece } from '#shared/chemistry/secondary-structure';
import { columnValue } from '#shared/data/columns';
import type { Dataset } from '#shared/data/dataset';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { createPieceCache } from '#shared/data/piece-cache';
import { findMatches, type QueryScope } from '#shared/query/evaluate';
import type { Predicate } from '#shared/query/predicate';
import { pairFiles } from '#shared/sync/pair-files';
import { readFrames } from '../../server/formats/index.ts';
import type { Source } from '../../server/formats/reader.ts';

export async function scopeOf(dataset: Dataset, index = 0): Promise<QueryScope> {
  const load = createPieceCache(2 ** 30, new AbortController().signal);
  return {
    source: { dataset, first: await dataset.frame(0), live: false, load },
    frame: await dataset.frame(index),
  };
}

export async function scopeOfFiles(sources: Source[], index = 0): Promise<QueryScope> {
  const [{ file, topology }] = pairFiles(sources);
  let passed = 0;
  for await (const { frame, description } of readFrames(file, { topology }))
    if (passed++ === index) return scopeOf(datasetOfFrame(frame, description));
  throw new RangeError(`${file.name} has no frame ${index}.`);
}

/** In rising order. */
export async function matchingIds(query: string | Predicate, scope: QueryScope): Promise<number[]> {
  const ids = await (await findMatches(query, scope)).ids();
  return Array.from({ length: ids.values.length }, (_, at) => Number(columnValue(ids, at))).sort(
    (a, b) => a - b,
  );
}

/** C, H or E for each residue. */
export async function structureLetters({ source, frame }: QueryScope): Promise<string> {
  const structures = await structurePiece(frame, source.dataset.description, source.load).load();
  return Array.from(structures, (structure) => 'CHE'[structure]).join('');
}
