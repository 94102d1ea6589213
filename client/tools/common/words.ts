import type { Description } from '#shared/data/description';
import { ballWord } from '#shared/style/ball-words';
import type { Workspace } from '../../state/workspace.ts';

/** The kinds of data in the layers with these ids, or else in all that show. */
function kindsIn({ scene, sceneVersion }: Workspace, layers?: readonly string[]): Description['kind'][] {
  void sceneVersion.value;
  return scene.layers
    .filter(({ id, style }) => (layers ? layers.includes(id) : !style.hidden))
    .map(({ dataset }) => dataset.description.kind);
}

/** `atom`, `points` and so on, for so many balls of those layers. */
export function wordFor(workspace: Workspace, count: number, layers?: readonly string[]): string {
  return ballWord(kindsIn(workspace, layers), count);
}

/** `1 atom`, or `45,200 points`. */
export function countBalls(workspace: Workspace, count: number, layers?: readonly string[]): string {
  return `${count.toLocaleString('en')} ${wordFor(workspace, count, layers)}`;
}
