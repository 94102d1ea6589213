import type { ReadBlob } from '../data/dataset.ts';
import { chunksOf } from '../data/levels.ts';
import { isBlobReference } from './chunk-references.ts';
import { corrupt } from './container.ts';
import { decodeManifest, decodePage, type Page } from './manifest.ts';

/** A manifest names pages and data, and a page names data and its segments' pages. */
export type BlobRole = 'manifest' | 'page' | 'data';

type Named = [hash: string, role: BlobRole];

function as(role: BlobRole, hashes: readonly string[]): Named[] {
  return hashes.map((hash) => [hash, role]);
}

function namedInPage({ columns, frames }: Page): Named[] {
  for (const { count, lent, segments, positions, columns: listed, rows, ids } of frames) {
    const lists = [positions, ...[...listed, rows, ids].map((place) => columns[place]?.chunks)];
    const expected = segments ? 0 : chunksOf(count, lent).length;
    if (lists.some((chunks) => chunks?.length !== expected)) {
      throw corrupt(`its manifest does not list the ${expected} chunks of each column of ${count} balls`);
    }
    if (segments && segments.reduce((sum, segment) => sum + segment.count, 0) !== count)
      throw corrupt(`its segments do not hold ${count} balls`);
  }
  const segments = frames.flatMap((frame) => frame.segments ?? []);
  const references = [
    ...columns.flatMap(({ chunks }) => chunks),
    ...frames.flatMap(({ positions }) => positions),
    ...[...frames, ...segments].flatMap(({ bonds = [], bondOrders = [] }) => [bonds, bondOrders].flat()),
  ];
  return [
    ...as('data', references.filter(isBlobReference)),
    ...as(
      'page',
      segments.map(({ hash }) => hash),
    ),
  ];
}

/** The blobs that one names directly. Throws a `ChunkError` if it is not what its role says. */
export function blobsNamedIn(bytes: Uint8Array, role: BlobRole): Named[] {
  if (role === 'data') return [];
  if (role === 'page') return namedInPage(decodePage(bytes));
  const { source, pages, lastPage } = decodeManifest(bytes);
  if (pages.length + lastPage.frames.length === 0) throw corrupt('its manifest has no frame');
  return [
    ...as('data', source?.pieces ?? []),
    ...namedInPage(lastPage),
    ...as(
      'page',
      pages.map(({ hash }) => hash),
    ),
  ];
}

/** Every blob that a layer needs, the manifest included, each after one that names it. */
export async function referencedBlobs(manifest: string, readBlob: ReadBlob): Promise<Set<string>> {
  const hashes = new Set<string>();
  const indexes = new Map<string, BlobRole>([[manifest, 'manifest']]);
  for (const [index, role] of indexes) {
    hashes.add(index);
    for (const [hash, named] of blobsNamedIn(await readBlob(index), role)) {
      if (named === 'data') hashes.add(hash);
      else indexes.set(hash, named);
    }
  }
  return hashes;
}
