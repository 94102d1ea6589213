import { readManifest } from '#shared/chunks/manifest';
import { BallroomError } from '#shared/protocol/errors';
import type { ImportRequest, ImportResult } from '#shared/protocol/imports';
import type { LinkName } from '#shared/protocol/rooms';
import { type Change, createLayer, type RoomDocument } from '#shared/room/document';
import { setLayerData } from '#shared/room/layer-names';
import { filesOf } from '#shared/sync/pair-files';
import { isArchive } from '../archive/format.ts';
import { archiveChanges } from '../archive/merge.ts';
import type OpenJob from '../archive/open-job.ts';
import { columnChanges, demoChanges } from '../imports/changes.ts';
import type DemoJob from '../imports/demo-job.ts';
import type FileJob from '../imports/file-job.ts';
import type { FileInput } from '../imports/file-job.ts';
import type { Import } from '../imports/importer.ts';
import { laneOf } from '../imports/lane.ts';
import type { Written } from '../imports/write-frames.ts';
import type { RunOptions } from '../jobs/jobs.ts';
import { readHistory } from '../live/keep-history.ts';
import { LiveLayer } from '../live/live-layer.ts';
import type { Streams } from '../live/streams.ts';
import type { ServerContext } from '../rooms/context.ts';

export interface Intake {
  context: ServerContext;
  streams: Streams;
}

/** Who asks for an import. */
export interface Asker {
  room: string;
  link: LinkName;
  secret: string;
}

/** What was read, and the one operation that puts it in the room. */
interface Imported extends Omit<ImportResult, 'layer'> {
  changes(document: RoomDocument, asker: Asker): Change[];
}

type Running = Omit<RunOptions, 'lane'>;
type RequestFrom<From> = Extract<ImportRequest, { from: From }>;

function asLayer(id: string, name: string, manifest: string): Imported['changes'] {
  return (document) => [setLayerData(document, id, createLayer(name, manifest, Date.now()))];
}

function runFileJob(
  context: ServerContext,
  input: Omit<FileInput, 'scratchDirectory'>,
  running: Running,
): Promise<Written> {
  return context.jobs.run<typeof FileJob>(
    'imports/file-job',
    { ...input, scratchDirectory: context.dataDirectory },
    { ...running, lane: laneOf(filesOf(input)) },
  );
}

async function readFile(
  context: ServerContext,
  request: RequestFrom<'file'>,
  running: Running,
): Promise<Imported> {
  const { layer, file, parts, topology, columns, header, sheet, name = file.name } = request;
  if (isArchive(file.name)) {
    const options = { ...running, lane: laneOf([file]) };
    const { document, ...counts } = await context.jobs.run<typeof OpenJob>('archive/open-job', file, options);
    return {
      name,
      ...counts,
      notices: [],
      changes: (room, { link }) =>
        archiveChanges(room, document, { salt: request.id, isOwner: link === 'owner' }),
    };
  }
  const written = await runFileJob(context, { file, parts, topology, columns, header, sheet }, running);
  return { name, ...written, changes: asLayer(layer, name, written.manifest) };
}

async function readAgain(
  context: ServerContext,
  room: string,
  { layer, columns, header, sheet }: RequestFrom<'source'>,
  running: Running,
): Promise<Imported> {
  const { manifest, name } = (await context.rooms.document(room)).layers[layer] ?? {};
  const { source: file, description } = manifest
    ? await readManifest(manifest, context.blobs.of(room).readBlob)
    : {};
  if (!file)
    throw new BallroomError('not-found', 'Only a table that came from a file has columns to choose from.');
  // Another sheet has its own header, and another header its own columns.
  const choices = {
    columns,
    header: header ?? (sheet ? undefined : description?.header?.line),
    sheet: sheet ?? description?.sheet?.name,
  };
  const written = await runFileJob(context, { file, ...choices }, running);
  return {
    name,
    ...written,
    changes: (document) => columnChanges(document, layer, written.manifest),
  };
}

async function readDemo(
  context: ServerContext,
  request: RequestFrom<'demo'>,
  running: Running,
): Promise<Imported> {
  const demo = await context.jobs.run<typeof DemoJob>('imports/demo-job', request.demo, {
    ...running,
    lane: 'small',
  });
  return { name: demo.title, ...demo, changes: () => demoChanges(request.layer, demo, Date.now()) };
}

function read(
  context: ServerContext,
  room: string,
  request: ImportRequest,
  running: Running,
): Promise<Imported> {
  switch (request.from) {
    case 'file':
      return readFile(context, request, running);
    case 'source':
      return readAgain(context, room, request, running);
    case 'demo':
      return readDemo(context, request, running);
    case 'history':
      return readHistory(context, request, running);
  }
}

function titleOf(request: ImportRequest): string {
  if (request.from === 'file') return request.name ?? request.file.name;
  return { source: 'the table', demo: 'the demo', history: 'the recent frames' }[request.from];
}

/** Files, a table's other columns, demos, exported rooms and kept history all enter a room in the same way. */
export function planImport(intake: Intake, asker: Asker, request: ImportRequest): Import {
  const { room } = asker;
  const { context, streams } = intake;
  const { id, layer } = request;
  const files = request.from === 'file' ? filesOf(request) : [];

  async function work(host: Parameters<Import['work']>[0], signal: AbortSignal): Promise<ImportResult> {
    const { name, kind, balls, frames, notices, changes } = await read(context, room, request, {
      room,
      host,
      signal,
    });
    let made: Change[] = [];
    await streams.end(new LiveLayer(context, room, layer), () => {
      signal.throwIfAborted();
      return context.rooms.commit(room, (document) => {
        made = changes(document, asker);
        return made;
      });
    });
    // An exported room's layers have ids of their own, and the first stands for it.
    const [first = layer] = made.flatMap((change) =>
      change.type === 'put' && change.collection === 'layers' ? change.id : [],
    );
    return { layer: first, name, kind, balls, frames, notices };
  }

  return {
    room,
    id,
    layer,
    name: titleOf(request),
    pieces: files.flatMap((file) => ('pieces' in file ? file.pieces : [])),
    work(host, stopped) {
      const replaced = new AbortController();
      const stop = context.rooms.onReplaced(room, asker.secret, (reason) => replaced.abort(reason));
      return work(host, AbortSignal.any([stopped, replaced.signal])).finally(stop);
    },
  };
}
