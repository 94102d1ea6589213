import type { ViewCamera } from '#shared/projection/camera';
import type { RoomDocument } from '#shared/room/document';
import type { Opening } from './address.ts';
import type { Editing } from './editing.ts';
import type { Following } from './following.ts';

/** Goes to the frame that a link asks for, for this viewer alone, and gives its camera. */
export function openLink(
  { view = '', camera: asked, frame }: Opening,
  { views, settings: { playback } }: RoomDocument,
  editing: Editing,
  following: Following,
): ViewCamera | undefined {
  // The rest of a saved view follows with the tools, once the first picture is up.
  const camera = asked ?? views[view]?.camera;
  if (camera) following.lookAway();
  if (frame !== undefined && (frame !== playback.frame || playback.rate !== 0)) {
    const fields = { playback: { ...playback, frame, rate: 0 } };
    editing.change([{ type: 'settings', fields }], { audience: 'me', undoable: false });
  }
  return camera;
}
