import { allInOrder } from '../async/time-slices.ts';
import {
  type Columns,
  type ImportResult,
  PIECE_BYTES,
  type TableChoices,
  type UploadedFile,
} from '../protocol/imports.ts';
import { writePieces } from '../protocol/pieces.ts';
import { randomId } from '../room/ids.ts';
import { postJson } from './api.ts';
import { draftWriter } from './draft.ts';
import { type Requester, runImport } from './imports.ts';
import { filesOf, type Pair, pairFiles } from './pair-files.ts';

export { cancelImport } from './imports.ts';

/** A browser's `File`, or any named stream of bytes. */
export type UploadSource =
  (Blob & { readonly name: string }) | { name: string; size?: number; open(): AsyncIterable<Uint8Array> };

export interface UploadProgress {
  layer: string;
  name: string;
  stage: 'uploading' | 'reading';
  /** Of this stage, from 0 to 1. */
  share: number;
}

export interface UploadOptions extends Omit<TableChoices, 'columns'> {
  /** A table's coordinate columns. Two make a flat plot. */
  columns?: Columns | readonly [string, string];
  /** The layer that a file of this name adds or replaces. Without it every file makes a new one. */
  target?(name: string): { layer: string; name?: string };
  signal?: AbortSignal;
  onProgress?(progress: UploadProgress): void;
}

/** Stores a file's bytes in the room. A piece that fails is sent again, so a broken connection costs no more. */
export async function uploadSource(
  client: Requester,
  source: UploadSource,
  {
    draft,
    signal,
    onPiece,
  }: { draft: string; signal?: AbortSignal; onPiece?(hash: string, bytes: number): void },
): Promise<UploadedFile> {
  const writeBlob = draftWriter(client, draft, signal, source.size);
  async function send(piece: Uint8Array | Blob, bytes: number): Promise<string> {
    const hash = await writeBlob(piece);
    onPiece?.(hash, bytes);
    return hash;
  }
  if ('open' in source) return writePieces(source.name, source.open(), (piece) => send(piece, piece.length));
  // Its slices go from the disk to the network without passing through the page.
  // After a failure, those under way are waited for, so that the caller can clear them away.
  const sending: Promise<string>[] = [];
  const pieces = await allInOrder(Math.ceil(source.size / PIECE_BYTES), (at) => {
    const piece = source.slice(at * PIECE_BYTES, (at + 1) * PIECE_BYTES);
    sending[at] = send(piece, piece.size);
    return sending[at];
  }).finally(() => Promise.allSettled(sending));
  return { name: source.name, size: source.size, pieces };
}

async function uploadPair(
  client: Requester,
  pair: Pair<UploadSource>,
  { columns, header, sheet, target, signal, onProgress }: UploadOptions,
): Promise<ImportResult> {
  const { layer, name = pair.file.name } = target?.(pair.file.name) ?? { layer: randomId() };
  const total = filesOf(pair).reduce((sum, { size }) => sum + (size ?? Infinity), 0);
  const pieces: string[] = [];
  const draft = randomId();
  let sent = 0;

  function onPiece(hash: string, bytes: number): void {
    pieces.push(hash);
    sent += bytes;
    onProgress?.({ layer, name, stage: 'uploading', share: sent / total });
  }

  function upload(source: UploadSource): Promise<UploadedFile> {
    return uploadSource(client, source, { draft, signal, onPiece }).catch(async (error) => {
      await client.request('imports/discard', postJson({ pieces, draft })).catch(() => {});
      throw error;
    });
  }

  onProgress?.({ layer, name, stage: 'uploading', share: 0 });
  const topology = pair.topology && (await upload(pair.topology));
  const file = await upload(pair.file);
  const parts: UploadedFile[] = [];
  for (const part of pair.parts ?? []) parts.push(await upload(part));
  onProgress?.({ layer, name, stage: 'reading', share: 0 });
  return runImport(
    client,
    {
      from: 'file',
      layer,
      name,
      file,
      parts: pair.parts && parts,
      topology,
      columns: columns && [columns[0], columns[1], columns[2] ?? ''],
      header,
      sheet,
    },
    {
      draft,
      signal,
      onStatus: ({ progress }) => onProgress?.({ layer, name, stage: 'reading', share: progress }),
    },
  );
}

/** Sends files to a room in pieces, each tried again if it fails, and resolves once they are layers. */
export async function uploadFiles(
  client: Requester,
  files: readonly UploadSource[],
  options: UploadOptions = {},
): Promise<ImportResult[]> {
  const results: ImportResult[] = [];
  for (const pair of pairFiles(files)) results.push(await uploadPair(client, pair, options));
  return results;
}

/** Reads a table again, from the copy that the server kept, with other coordinates, another header or another sheet. */
export function readAgain(
  client: Requester,
  layer: string,
  { columns, ...choices }: TableChoices,
): Promise<ImportResult> {
  return runImport(client, { from: 'source', layer, ...choices, columns: columns && [...columns] });
}

/** Fills a room with one of the generated demos. */
export function addDemo(client: Requester, demo: string): Promise<ImportResult> {
  return runImport(client, { from: 'demo', layer: randomId(), demo });
}
