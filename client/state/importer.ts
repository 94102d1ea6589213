import { computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import type { ImportResult, TableChoices } from '#shared/protocol/imports';
import type { ImportNotice } from '#shared/protocol/notices';
import { randomId } from '#shared/room/ids';
import { extensionOf, filesOf, type Pair, pairFiles } from '#shared/sync/pair-files';
import { addDemo, cancelImport, readAgain, type UploadProgress, uploadFiles } from '#shared/sync/upload';
import { dismiss, type Message, messageOf, say, sayError } from './messages.ts';
import type { OpenRoom } from './open-room.ts';
import { editedLayer } from './panel-focus.ts';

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
  changeTable(layer: string, choices: TableChoices): Promise<void>;
}

function isCancelled(error: unknown): boolean {
  return (
    error instanceof Error && (error.name === 'AbortError' || Reflect.get(error, 'code') === 'cancelled')
  );
}

/** One message that grows by a line at a time, since many messages would push each other off the page. */
function createBulletin(
  tone: Message['tone'],
  action?: Message['action'],
): { add(line: string): void; text(): string } {
  let message: Message | undefined;
  return {
    add(line) {
      if (!line) return;
      if (message) dismiss(message);
      message = say(message ? `${message.text}\n${line}` : line, tone, action);
    },
    text: () => message?.text ?? '',
  };
}

export function createImporter(room: OpenRoom): Importer {
  const { client } = room;
  const uploads = signal<ReadonlyMap<string, ImportJob>>(new Map());
  /** Layers whose failure has been told, or will be by the request that this viewer made. */
  const told = new Set<string>();
  const notices = computed(() => room.notices.value.filter((notice) => notice.kind === 'import'));

  function jobFor({ layer, name, progress }: ImportNotice): ImportJob {
    const cancel = room.canEdit.value ? () => void cancelImport(client, layer).catch(sayError) : undefined;
    return { layer, name, stage: 'reading', share: progress, cancel };
  }

  /** Does imports in turn. Each has its own result, and one message holds the news so far, another the failures. */
  async function runAll(imports: readonly (() => Promise<ImportResult[]>)[]): Promise<Failure | null> {
    const isLone = imports.length === 1 && Object.keys(client.document.layers).length === 0;
    const news = createBulletin('info', isLone ? undefined : { label: 'Fit all', run: room.viewpoint.fit });
    const failures = createBulletin('error');
    let added = false;
    for (const work of imports) {
      const wasEmpty = Object.keys(client.document.layers).length === 0;
      try {
        for (const { layer, name, notices } of await work()) {
          added = true;
          news.add([isLone ? '' : `${name} was added.`, ...notices].join(' ').trim());
          // An exported room brings more than a layer, and undo would take back only that.
          if (!wasEmpty && extensionOf(name) !== 'ballroom') room.adoptLayer(layer);
          editedLayer.value = layer;
          told.delete(layer);
        }
      } catch (error) {
        if (!isCancelled(error)) failures.add(messageOf(error));
      }
    }
    return added ? null : { message: failures.text() || undefined };
  }

  /** Lists a layer's files as a job at once, so that it can be cancelled while it waits for its turn. */
  function queueUpload(pair: Pair<File>): () => Promise<ImportResult[]> {
    const control = new AbortController();
    const layer = randomId();
    const unlist = (): void => {
      uploads.value = new Map([...uploads.peek()].filter(([other]) => other !== layer));
    };
    const cancel = (): void => {
      control.abort();
      unlist();
    };
    const onProgress = (progress: UploadProgress): void => {
      if (!control.signal.aborted)
        uploads.value = new Map(uploads.peek()).set(layer, { ...progress, cancel });
    };
    told.add(layer);
    onProgress({ layer, name: pair.file.name, stage: 'uploading', share: 0 });
    const options = { signal: control.signal, onProgress, target: () => ({ layer }) };
    return async () => {
      control.signal.throwIfAborted();
      return uploadFiles(client, filesOf(pair), options).finally(unlist);
    };
  }

  /** Calls back once the scene shows the layer's new data. */
  function whenShown(layer: string, { columns, header, sheet }: TableChoices, then: () => void): void {
    const stop = effect(() => {
      const shown = room.shown.layers.value.find(({ id }) => id === layer)?.dataset.description;
      const differs = (wanted: unknown, present: unknown): boolean =>
        wanted !== undefined && `${wanted}` !== `${present}`;
      if (
        differs(columns, shown?.axes) ||
        differs(header, shown?.header?.line) ||
        differs(sheet, shown?.sheet?.name)
      )
        return;
      queueMicrotask(() => {
        stop();
        then();
      });
    });
  }

  async function changeTable(layer: string, choices: TableChoices): Promise<void> {
    const { layers, styles } = client.document;
    told.add(layer);
    await readAgain(client, layer, choices);
    room.adoptLayer(layer, { was: layers[layer]?.manifest });
    whenShown(layer, choices, () => {
      room.viewpoint.fit();
      if (styles[layer]?.cut) room.offerUndo('The cut was in the old columns, and was removed.');
    });
  }

  // Failures from before this viewer came are no news to them.
  for (const { layer, error } of notices.peek()) if (error) told.add(layer);
  effect(() => {
    for (const { layer, error } of notices.value) {
      if (!error || told.has(layer)) continue;
      told.add(layer);
      if (room.canEdit.peek()) say(error, 'error');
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
    addFiles: (files) => runAll(pairFiles(files).map(queueUpload)),
    addDemo: (demo) => runAll([async () => [await addDemo(client, demo)]]),
    changeTable: (layer, choices) => changeTable(layer, choices).catch(sayError),
  };
}
