import type { TableChoices } from '#shared/protocol/imports';
import { isEditor } from '#shared/room/document';
import { layerNamed } from '#shared/room/layer-names';
import type { RoomClient } from '#shared/sync/client';
import { pairFiles } from '#shared/sync/pair-files';
import { uploadFiles } from '#shared/sync/upload';
import { joinRoom } from '../../sdk.ts';
import { type Given, sourceOf } from '../input/sources.ts';
import { choicesOf } from '../input/table-options.ts';
import { createProgress, sayImported } from '../output/progress.ts';
import { interruption, printJson } from '../output/terminal.ts';

export interface PushOptions extends TableChoices {
  watch?: boolean;
  name?: string;
  json?: boolean;
}

async function upload(
  client: RoomClient,
  files: Given[],
  options: PushOptions,
  signal: AbortSignal,
): Promise<void> {
  const { name, json } = options;
  const progress = createProgress();
  const results = await uploadFiles(client, files, {
    ...choicesOf(options),
    signal,
    target: (file) => ({ layer: layerNamed(client.document, name ?? file), name }),
    onProgress: (step) => progress.show(`${step.stage} ${step.name}`, step.share),
  }).finally(progress.clear);
  for (const result of results) (json ? printJson : sayImported)(result);
}

export async function push(paths: string[], link: string, options: PushOptions): Promise<void> {
  if (paths.length === 0) throw new Error('Name a file before the link, or - for standard input.');
  const signal = interruption();
  const files = paths.map((path) => sourceOf(path, signal));
  const [{ file, parts, topology }, ...others] = pairFiles(files);
  if ((others.length > 0 && (options.watch || options.name)) || (parts && options.watch)) {
    throw new Error(
      `${options.watch ? '--watch' : '--name'} takes one file, or a trajectory and its topology.`,
    );
  }
  const { client } = await joinRoom(link);
  try {
    if (!isEditor(client.self.role))
      throw new Error(`A ${client.self.role} link cannot add data. Use the room's edit link.`);
    if (!options.watch) return await upload(client, files, options, signal);
    const { watch } = await import('../watch/watch.ts');
    const layerName = options.name ?? file.name;
    await watch(
      client,
      { source: file, path: file.path, topology, ...choicesOf(options), layerName },
      signal,
    );
  } finally {
    await client.close();
  }
}
