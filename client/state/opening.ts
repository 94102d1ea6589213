import type { ViewCamera } from '#shared/projection/camera';
import type { Change, RoomDocument } from '#shared/room/document';
import type { RoomClient } from '#shared/sync/client';
import type { Opening } from './address.ts';
import type { Editing } from './editing.ts';
import type { Following } from './following.ts';
import { say } from './messages.ts';

function changesFor({ views, layers, settings }: RoomDocument, { view = '', frame }: Opening): Change[] {
  const saved = Object.hasOwn(views, view) ? views[view] : undefined;
  const styles = Object.keys(saved ? layers : {}).flatMap((id): Change[] =>
    saved?.styles[id] ? [{ type: 'put', collection: 'styles', id, value: saved.styles[id] }] : [],
  );
  const still = frame ?? saved?.frame;
  if (still === undefined || (still === settings.playback.frame && settings.playback.rate === 0))
    return styles;
  return [
    ...styles,
    { type: 'settings', fields: { playback: { ...settings.playback, frame: still, rate: 0 } } },
  ];
}

/** Shows what a link asks for, to this viewer alone, and gives its camera. */
export function openLink(
  opening: Opening,
  client: RoomClient,
  editing: Editing,
  following: Following,
): ViewCamera | undefined {
  const camera = opening.camera ?? client.document.views[opening.view ?? '']?.camera;
  if (opening.view && !camera) say('The view that this link opens on has been deleted.');
  if (camera) following.lookAway();
  editing.change(changesFor(client.document, opening), { audience: 'me', undoable: false });
  return camera;
}
