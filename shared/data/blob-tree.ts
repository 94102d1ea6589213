import { corrupt } from './container.ts';
import type { ReadBlob } from './dataset.ts';
import { chunksOf } from './levels.ts';
import { decodeManifest, decodePage, type Page } from './manifest.ts';

/** A manifest names pages and data, and a page names data. */
export type BlobRole = 'manifest' | 'page' | 'data';

function dataOf({ columns, frames }: Page): string[] {
  for (const { count, positions, columns: listed, rows, ids } of frames) {
    const lists = [positions, ...[...listed, rows, ids].map((place) => columns[place]?.chunks)];
    const expected = chunksOf(count).length;
    if (lists.some((chunks) => chunks?.length !== expected)) {
      throw corrupt(`its manifest does not list the ${expected} chunks of each column of ${count} balls`);
    }
  }
  return [
    ...columns.flatMap(({ chunks }) => chunks),
    ...frames.flatMap(({ positions, bonds, bondOrders }) => positions.concat(bonds ?? [], bondOrders ?? [])),
  ];
}

/** The blobs that one names directly. Throws a `ChunkError` if it is not what its role says. */
export function blobsNamedIn(bytes: Uint8Array, role: BlobRole): [hash: string, role: BlobRole][] {
  const as = (named: BlobRole, hashes: string[]): [string, BlobRole][] => hashes.map((hash) => [hash, named]);
  if (role === 'data') return [];
  if (role === 'page') return as('data', dataOf(decodePage(bytes)));
  const { source, pages, lastPage } = decodeManifest(bytes);
  if (pages.length + lastPage.frames.length === 0) throw corrupt('its manifest has no frame');
  return [
    ...as('data', [...(source?.pieces ?? []), ...dataOf(lastPage)]),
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
