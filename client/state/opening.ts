import type { ViewCamera } from '#shared/projection/camera';
import type { Opening } from './browser/address.ts';
import type { PageState } from './page-state.ts';

/** Goes to the frame that a link asks for, for this viewer alone, and gives its camera. */
export function openLink(
  { view = '', camera: asked, frame }: Opening,
  { client, change, following }: PageState,
): ViewCamera | undefined {
  const {
    views,
    settings: { playback },
  } = client.document;
  // The rest of a saved view follows with the tools, once the first picture is up.
  const camera = asked ?? views[view]?.camera;
  if (camera) following.lookAway();
  if (frame !== undefined && (frame !== playback.frame || playback.rate !== 0)) {
    const fields = { playback: { ...playback, frame, rate: 0 } };
    change([{ type: 'settings', fields }], { audience: 'me', undoable: false });
  }
  return camera;
}
