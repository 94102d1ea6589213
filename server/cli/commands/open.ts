import { once } from 'node:events';
import type { TableChoices } from '#shared/protocol/imports';
import { formatServerLink } from '#shared/protocol/link';
import type { RoomListing } from '#shared/protocol/rooms';
import { linksOf } from '#shared/sync/api';
import { laneOf } from '../../imports/lane.ts';
import type { RunningServer } from '../../index.ts';
import { warmUp } from '../../jobs/lanes.ts';
import { sourceOf } from '../input/sources.ts';
import { choicesOf } from '../input/table-options.ts';
import { announce } from '../local/announce.ts';
import { openInBrowser } from '../local/browser.ts';
import { fillRoom } from '../local/fill-room.ts';
import {
  dataDirectoryOf,
  type ListenOptions,
  recordOwner,
  serverOptionsOf,
  startOrFind,
} from '../local/local-server.ts';
import { aborted, interruption, say } from '../output/terminal.ts';

export interface OpenOptions extends TableChoices, ListenOptions {
  open: boolean;
  new?: boolean;
  json?: boolean;
  attached?: boolean;
}

/** The usual port keeps links working from one run to the next, but someone else on this machine may have it. */
async function start(options: OpenOptions): Promise<RunningServer> {
  const { startServer } = await import('../../index.ts');
  return startServer(serverOptionsOf(options)).catch((error) => {
    if (options.port !== undefined || error.cause?.code !== 'EADDRINUSE') throw error;
    return startServer({ ...serverOptionsOf(options), port: 0 });
  });
}

export async function open(paths: string[], options: OpenOptions): Promise<void> {
  const signal = interruption();
  const files = paths.map((path) => sourceOf(path, signal));
  if (files.length > 0) warmUp('imports/file-job', laneOf(files));
  const found = await startOrFind(options, () => start(options));
  const owner = 'owner' in found ? found.owner : await recordOwner(found.started, options);

  async function onReady(room?: RoomListing): Promise<void> {
    await announce(owner, room, options);
    if (options.open)
      await openInBrowser(room ? linksOf(owner.link.base, room).owner : formatServerLink(owner.link));
  }

  try {
    await (files.length > 0
      ? fillRoom(owner, files, {
          dataDirectory: dataDirectoryOf(options),
          ...choicesOf(options),
          isNew: options.new,
          signal,
          onReady,
        })
      : onReady());
    if ('owner' in found)
      return say(`The Ballroom that was already running (process ${owner.pid}) serves this.`);
    if (!options.json) say('Ctrl-C stops the server. Rooms are kept.');
    await Promise.race([aborted(signal), ...(options.attached ? [once(process.stdin.resume(), 'end')] : [])]);
  } finally {
    if ('started' in found) await found.started.close();
  }
  // The address that waits for a browser would hold the process.
  process.exit();
}
