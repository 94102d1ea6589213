import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerContext } from '../rooms/context.ts';
import type { Stream } from './stream.ts';

interface Place {
  room: string;
  id: string;
}

/**
 * The bus of a single server dies with it. So that a killed one loses no appended part, the streams with
 * parts that are not yet in their layers are also kept as files. A cluster's bus outlives its nodes.
 */
export class Journal {
  readonly #folder: string | undefined;

  constructor({ bus, dataDirectory }: ServerContext) {
    this.#folder = bus.shared ? undefined : join(dataDirectory, 'live-v1');
  }

  async list(): Promise<Place[]> {
    const names = this.#folder ? await readdir(this.#folder).catch(() => []) : [];
    return names.flatMap((name) => {
      const [, room, id] = /^(\w+)\.(.+)\.json$/.exec(name) ?? [];
      return room ? { room, id } : [];
    });
  }

  async read(place: Place): Promise<Stream | undefined> {
    if (!this.#folder) return undefined;
    return readFile(pathOf(this.#folder, place), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
  }

  async write(place: Place, before: Stream | undefined, stream: Stream | undefined): Promise<void> {
    if (!this.#folder || !(hasParts(before) || hasParts(stream))) return;
    const path = pathOf(this.#folder, place);
    if (!hasParts(stream)) return rm(path, { force: true });
    if (!hasParts(before)) await mkdir(this.#folder, { recursive: true });
    await writeFile(`${path}.partial`, JSON.stringify(stream));
    await rename(`${path}.partial`, path);
  }
}

function pathOf(folder: string, { room, id }: Place): string {
  return join(folder, `${room}.${id}.json`);
}

function hasParts(stream: Stream | undefined): boolean {
  return Boolean(stream?.base && stream.entries.length > 0);
}
