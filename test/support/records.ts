import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { type Change, createLayer } from '#shared/room/document';
import type { RoomClient } from '#shared/sync/client';

export const put = (collection: string, id: string, value: object) =>
  ({ type: 'put', collection, id, value }) as Change;
export const patch = (collection: string, id: string, fields: object) =>
  ({ type: 'patch', collection, id, fields }) as Change;
export const remove = (collection: string, id: string) => ({ type: 'remove', collection, id }) as Change;
export const settings = (fields: object): Change => ({ type: 'settings', fields });

export function signed({ self }: { self: { id: string } }, fields: object) {
  return { author: { viewer: self.id, name: 'Guest', colour: '#64748b' }, createdAt: 1, ...fields };
}

export function noteBy(client: { self: { id: string } }, text = 'Look here') {
  return signed(client, {
    text,
    ball: null,
    place: [1, 2, 3],
    camera: DEFAULT_CAMERA,
    frame: 0,
    resolved: false,
  });
}

export function present(client: RoomClient, calledAt = client.now()) {
  return client.edit([settings({ presenter: { viewer: client.self.id, calledAt } })]);
}

/** Stores three balls, which `seed` sets apart from any others, and gives their manifest. */
export async function storeBalls({ writeBlob }: Pick<RoomClient, 'writeBlob'>, seed = 0): Promise<string> {
  const writer = createDatasetWriter(writeBlob);
  const x = Float32Array.of(seed, seed + 1, seed + 2);
  await writer.add(
    { x, y: x, z: x, columns: new Map() },
    { kind: 'scan', axes: ['x', 'y', 'z'], roles: {}, notices: [] },
  );
  return writer.manifest();
}

export async function addLayer(client: RoomClient, id: string, seed = 0): Promise<string> {
  const manifest = await storeBalls(client, seed);
  await client.edit([put('layers', id, createLayer(id, manifest, 1))]);
  return manifest;
}
