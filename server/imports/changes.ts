import { type Change, createLayer } from '#shared/room/document';
import type { DemoLook } from './demo-job.ts';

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
