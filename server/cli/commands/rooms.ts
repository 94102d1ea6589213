import prettyBytes from 'pretty-bytes';
import type { ServerLink } from '#shared/protocol/link';
import type { RoomListing } from '#shared/protocol/rooms';
import { deleteRoom, linksOf, listRooms } from '#shared/sync/api';
import { readOwner } from '../../imports/owner.ts';
import { startServer } from '../../index.ts';
import { DEFAULT_PORT, dataDirectoryOf, startOrFind } from '../local/local-server.ts';
import { countOf, print, printJson, say } from '../output/terminal.ts';

export interface RoomsOptions {
  data?: string;
  delete?: string;
  json?: boolean;
}

async function remove({ base }: ServerLink, all: RoomListing[], wanted: string): Promise<void> {
  const byId = all.filter(({ id }) => id === wanted);
  const [room, ...others] = byId.length > 0 ? byId : all.filter(({ name }) => name === wanted);
  if (!room) throw new Error(`There is no room "${wanted}". \`ballroom rooms\` lists them.`);
  if (others.length > 0) {
    const ids = [room, ...others].map(({ id }) => id);
    throw new Error(`${ids.length} rooms are called "${wanted}". Give one of their ids: ${ids.join(', ')}.`);
  }
  await deleteRoom({ base, room: room.id, secret: room.secrets.owner });
  say(`Deleted "${room.name}", which frees ${prettyBytes(room.bytes ?? 0)}.`);
}

function list(base: string, all: RoomListing[], { data, json }: RoomsOptions): void {
  const rows = all.map((room) => {
    const { id, name, bytes = 0, updatedAt } = room;
    return { id, name, bytes, updatedAt: new Date(updatedAt).toISOString(), links: linksOf(base, room) };
  });
  if (json) {
    printJson(rows);
    return;
  }
  for (const { id, name, bytes, updatedAt, links } of rows) {
    print(`${name}  ${prettyBytes(bytes)}  changed ${updatedAt.slice(0, 10)}  id ${id}`);
    for (const [role, link] of Object.entries(links)) print(`  ${role.padEnd(7)} ${link}`);
  }
  const total = rows.reduce((sum, { bytes }) => sum + bytes, 0);
  say(`${countOf(rows.length, 'room')}, ${prettyBytes(total)} in ${data}`);
}

export async function rooms(options: RoomsOptions): Promise<void> {
  const data = dataDirectoryOf(options);
  const found = await startOrFind({ data }, () => startServer({ data }));
  const { link } = 'owner' in found ? found.owner : found.started;
  try {
    const all = await listRooms(link, { sizes: true });
    if (options.delete !== undefined) return await remove(link, all, options.delete);
    // With no server running, the links are those of the last run.
    const last = await readOwner(data);
    list(last?.publicBase ?? last?.link.base ?? `http://127.0.0.1:${DEFAULT_PORT}/`, all, {
      ...options,
      data,
    });
  } finally {
    if ('started' in found) await found.started.close();
  }
}
