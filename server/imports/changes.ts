import { ZERO } from '#shared/projection/vector';
import { type Change, createLayer, type RoomDocument } from '#shared/room/document';
import type { Style } from '#shared/style/style';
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

/** Takes away all that was measured in a layer's old coordinates: its cut, radii and shift, and the start camera. */
export function columnChanges({ layers, styles }: RoomDocument, id: string, manifest: string): Change[] {
  if (!layers[id]) return [];
  const withoutRadius = ({ size }: Pick<Style, 'size'>): Pick<Style, 'size'> =>
    size?.by === 'fixed' ? { size: null } : {};
  const style = styles[id] ?? {};
  const parts = style.parts?.map((part) => ({ ...part, ...withoutRadius(part) }));
  const changes: Change[] = [
    {
      type: 'patch',
      collection: 'layers',
      id,
      fields: { manifest, pivot: null, stretch: null, translation: ZERO },
    },
    {
      type: 'patch',
      collection: 'styles',
      id,
      fields: { cut: null, ...withoutRadius(style), ...(parts && { parts }) },
    },
  ];
  // The first layer sets the room's space.
  const isFirst = Object.values(layers).every(({ createdAt }) => createdAt >= layers[id].createdAt);
  return isFirst ? [...changes, { type: 'settings', fields: { camera: null } }] : changes;
}
