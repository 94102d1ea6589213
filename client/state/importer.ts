import { computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import type { Columns, ImportResult } from '#shared/protocol/imports';
import type { ImportNotice } from '#shared/protocol/notices';
import { addDemo, cancelImport, changeColumns, type UploadProgress, uploadFiles } from '#shared/sync/upload';
import { messageOf, say, sayError } from './messages.ts';
import type { OpenRoom } from './open-room.ts';

export interface ImportJob extends UploadProgress {
  /** Absent for a viewer who may not. */
  cancel?(): void;
}

/** Why nothing was added: a message, or none when the viewer cancelled. */
export type Failure = { message?: string };

export interface Importer {
  /** This viewer's uploads, and everyone's files that the server is reading. */
  jobs: ReadonlySignal<readonly ImportJob[]>;
  addFiles(files: readonly File[]): Promise<Failure | null>;
  addDemo(demo: string): Promise<Failure | null>;
  changeColumns(layer: string, columns: Columns): Promise<void>;
}

function isCancelled(error: unknown): boolean {
  return (
    error instanceof Error && (error.name === 'AbortError' || Reflect.get(error, 'code') === 'cancelled')
  );
}

export function createImporter(room: OpenRoom): Importer {
  const { client } = room;
  const uploads = signal<ReadonlyMap<AbortController, ImportJob>>(new Map());
  /** Layers whose failure has been told, or will be by the request that this viewer made. */
  const told = new Set<string>();
  const notices = computed(() => room.notices.value.filter((notice) => notice.kind === 'import'));

  function jobFor({ layer, name, progress }: ImportNotice): ImportJob {
    const cancel = room.canEdit.value ? () => void cancelImport(client, layer).catch(sayError) : undefined;
    return { layer, name, stage: 'reading', share: progress, cancel };
  }

  function announce({ layer, name, notices }: ImportResult, wasEmpty: boolean): void {
    const text = [wasEmpty ? '' : `${name} was added.`, ...notices].join(' ').trim();
    if (text) say(text, 'info', wasEmpty ? undefined : { label: 'Fit all', run: room.viewpoint.fit });
    if (!wasEmpty) room.adoptLayer(layer);
    told.delete(layer);
  }

  async function attempt(work: () => Promise<ImportResult[]>): Promise<Failure | null> {
    const wasEmpty = Object.keys(client.document.layers).length === 0;
    try {
      for (const result of await work()) announce(result, wasEmpty);
      return null;
    } catch (error) {
      if (isCancelled(error)) return {};
      sayError(error);
      return { message: messageOf(error) };
    }
  }

  /** Once the scene shows the layer's new data. */
  function fitAfterReading(layer: string, columns: Columns): void {
    const stop = effect(() => {
      const axes = room.shown.layers.value.find(({ id }) => id === layer)?.dataset.description.axes;
      if (`${axes}` !== `${columns}`) return;
      queueMicrotask(() => {
        stop();
        room.viewpoint.fit();
      });
    });
  }

  // Failures from before this viewer came are no news to them.
  for (const { layer, error } of notices.peek()) if (error) told.add(layer);
  effect(() => {
    for (const { layer, error } of notices.value) {
      if (!error || told.has(layer)) continue;
      told.add(layer);
      if (client.self.role !== 'view') say(error, 'error');
    }
  });
  addEventListener('beforeunload', (event) => {
    if ([...uploads.peek().values()].some(({ stage }) => stage === 'uploading')) event.preventDefault();
  });

  return {
    jobs: computed(() => {
      const own = [...uploads.value.values()];
      const others = notices.value.filter(
        ({ layer, error }) => !error && !own.some((job) => job.layer === layer),
      );
      return [...own, ...others.map(jobFor)];
    }),
    async addFiles(files) {
      const control = new AbortController();
      const onProgress = (progress: UploadProgress): void => {
        told.add(progress.layer);
        uploads.value = new Map(uploads.peek()).set(control, { ...progress, cancel: () => control.abort() });
      };
      const failure = await attempt(() => uploadFiles(client, files, { signal: control.signal, onProgress }));
      uploads.value = new Map([...uploads.peek()].filter(([other]) => other !== control));
      return failure;
    },
    addDemo: (demo) => attempt(async () => [await addDemo(client, demo)]),
    async changeColumns(layer, columns) {
      told.add(layer);
      await changeColumns(client, layer, columns).then(() => fitAfterReading(layer, columns), sayError);
    },
  };
}
