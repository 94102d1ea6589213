import type { Sight } from '#shared/room/capture';
import type { Workspace } from '../../state/workspace.ts';
import { playerOf } from '../time/player.ts';

/** What this viewer sees now, private changes included. */
export function sightOf(workspace: Workspace): Sight {
  return {
    document: workspace.document.value,
    camera: workspace.camera.value,
    frame: playerOf(workspace).frameNow(),
    now: workspace.client.now(),
  };
}
