import { isBlobReference } from '../chunk-references.ts';
import { CHUNK_VERSION } from '../container.ts';
import type { Manifest, Page } from '../manifest.ts';
import { seal } from './seal.ts';

export function encodeIndex(index: Manifest | Page): Uint8Array {
  const { frames, columns } = 'lastPage' in index ? index.lastPage : index;
  const references = [
    ...frames.flatMap(({ positions, bonds = [], bondOrders = [] }) => positions.concat(bonds, bondOrders)),
    ...columns.flatMap(({ chunks }) => chunks),
  ];
  const isPlain = references.every(isBlobReference) && !frames.some(({ segments, lent }) => segments ?? lent);
  return seal(
    'lastPage' in index ? { ...index, version: CHUNK_VERSION } : index,
    [],
    isPlain ? undefined : CHUNK_VERSION,
  );
}
