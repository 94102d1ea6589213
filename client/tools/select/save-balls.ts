import type { BallSet } from '#shared/query/ball-set';
import type { Selection } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { saveCsv } from '../common/save-csv.ts';
import { reporting } from '../common/tasks.ts';

/** One file for each layer, since layers have their own columns. `subject` goes into its name. */
export function saveBalls(
  workspace: Workspace,
  subject: string,
  sets: readonly (readonly [layer: string, balls: BallSet | Promise<BallSet>])[],
): Promise<void> {
  const saved = sets.map(async ([layer, balls]) => {
    const pieces: Blob[] = [];
    for await (const bytes of workspace.scene.exportCsv(layer, await balls)) pieces.push(new Blob([bytes]));
    const { layers } = workspace.document.value;
    saveCsv(workspace, Object.keys(layers).length > 1 ? `${layers[layer].name} ${subject}` : subject, pieces);
  });
  return reporting(workspace, 'The file was not saved', Promise.all(saved));
}

export function saveSelections(workspace: Workspace, selections: readonly Selection[]): Promise<void> {
  const sets = selections.map((selection) => [selection.layer, workspace.scene.selected(selection)] as const);
  return saveBalls(workspace, 'selection', sets);
}
