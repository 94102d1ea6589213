import type { RoomDocument } from '../room/document.ts';
import type { SavedView } from '../room/records.ts';
import type { Scene, SceneInput } from '../scene/scene.ts';

/** A room held still: at one frame, and with a saved view's look if one is given. */
export interface Pose extends Pick<SceneInput, 'document' | 'live' | 'theme' | 'now'> {
  frame: number;
  view?: SavedView;
}

/** Resolves once all of the pose has loaded, to why a layer cannot be drawn, if one cannot. */
export async function poseScene(scene: Scene, { frame, view, ...input }: Pose): Promise<string | undefined> {
  const { styles, selections, settings, measurements, layers } = input.document;
  const document: RoomDocument = {
    ...input.document,
    styles: { ...styles, ...view?.styles },
    selections: view?.selections ?? selections,
    settings: { ...settings, playback: { frame, rate: 0, at: input.now, loop: false } },
  };
  scene.update({ ...input, document });
  await scene.settled();
  // The scene looks a ball up only once it has been asked for.
  for (const ball of Object.values(measurements).flatMap(({ balls }) => balls)) scene.locate(ball, true);
  await scene.settled();
  const [failed] = scene.errors;
  return failed && `"${layers[failed[0]].name}" cannot be drawn. ${failed[1]}`;
}
