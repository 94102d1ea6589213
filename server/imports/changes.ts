import { type Change, createLayer, type RoomDocument } from '#shared/room/document';
import { COLLECTIONS } from '#shared/room/records';
import type { DemoLook } from './demo-job.ts';

function isEmpty({ layers }: RoomDocument): boolean {
  return Object.keys(layers).length === 0;
}

export function demoChanges(id: string, demo: DemoLook & { manifest: string }, now: number): Change[] {
  const spin = demo.spin ? { rate: demo.spin, at: now } : null;
  const playback = demo.playbackRate ? { frame: 0, rate: demo.playbackRate, at: now, loop: true } : undefined;
  return [
    {
      type: 'put',
      collection: 'layers',
      id,
      value: { ...createLayer(demo.title, demo.manifest, now), spin },
    },
    { type: 'put', collection: 'styles', id, value: demo.style },
    { type: 'settings', fields: { ...demo.settings, playback } },
  ];
}

/** A cut was made in the old coordinates, and would hide balls at random in the new ones. */
export function columnChanges(id: string, manifest: string): Change[] {
  return [
    { type: 'patch', collection: 'layers', id, fields: { manifest, pivot: null, stretch: null } },
    { type: 'patch', collection: 'styles', id, fields: { cut: null } },
  ];
}

/** An exported room fills an empty one whole. Into any other it brings the records that this one lacks. */
export function archiveChanges(room: RoomDocument, exported: RoomDocument): Change[] {
  const records = COLLECTIONS.flatMap((collection) =>
    Object.entries(exported[collection])
      .filter(([id]) => !Object.hasOwn(room[collection], id))
      .map(([id, value]) => ({ type: 'put', collection, id, value }) as Change),
  );
  const { presenter: _, ...fields } = exported.settings;
  return isEmpty(room) ? [{ type: 'settings', fields }, ...records] : records;
}
