import type { Columns } from '#shared/protocol/imports';
import { layerNamed } from '#shared/room/layer-names';
import type { RoomClient } from '#shared/sync/client';
import { pairFiles } from '#shared/sync/pair-files';
import { uploadFiles } from '#shared/sync/upload';
import { joinRoom } from '../sdk.ts';
import { createProgress, sayImported } from './progress.ts';
import { type Given, sourceOf } from './sources.ts';
import { interruption, printJson } from './terminal.ts';

export interface PushOptions {
  watch?: boolean;
  name?: string;
  columns?: Columns;
  json?: boolean;
}

async function upload(
  client: RoomClient,
  files: Given[],
  { name, columns, json }: PushOptions,
): Promise<void> {
  const progress = createProgress();
  const signal = interruption();
  if (files.some(({ path }) => !path))
    signal.addEventListener('abort', () => process.stdin.destroy(signal.reason));
  const results = await uploadFiles(client, files, {
    columns,
    signal,
    target: (file) => ({ layer: layerNamed(client.document, name ?? file), name }),
    onProgress: (step) => progress.show(`${step.stage} ${step.name}`, step.share),
  }).finally(progress.clear);
  for (const result of results) (json ? printJson : sayImported)(result);
}

export async function push(paths: string[], link: string, options: PushOptions): Promise<void> {
  const files = paths.map(sourceOf);
  const [{ file, topology }, ...others] = pairFiles(files);
  if (others.length > 0 && (options.watch || options.name)) {
    throw new Error(
      `${options.watch ? '--watch' : '--name'} takes one file, or a trajectory and its topology.`,
    );
  }
  const { client } = await joinRoom(link);
  try {
    if (client.self.role === 'view')
      throw new Error("A view link cannot add data. Use the room's edit link.");
    if (!options.watch) return await upload(client, files, options);
    const { watch } = await import('./watch.ts');
    const layerName = options.name ?? file.name;
    await watch(
      client,
      { source: file, path: file.path, topology, columns: options.columns, layerName },
      interruption(),
    );
  } finally {
    await client.close();
  }
}
