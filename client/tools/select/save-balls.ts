import type { BallSet } from '#shared/query/ball-set';
import { CSV_BYTE_ORDER_MARK } from '#shared/query/csv';
import type { Selection } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { saveCsv } from '../common/save-csv.ts';
import { reporting } from '../common/tasks.ts';
import { exportOnServer, isOnServer } from './large-layers.ts';

async function exportInPage({ scene }: Workspace, layer: string, balls: BallSet): Promise<BlobPart[]> {
  const pieces: Blob[] = [];
  for await (const bytes of scene.exportCsv(layer, balls)) pieces.push(new Blob([bytes]));
  return pieces;
}

/** One file for each layer, since layers have their own columns. `subject` goes into its name. */
function saveFiles(
  workspace: Workspace,
  subject: string,
  files: readonly (readonly [layer: string, pieces: Promise<BlobPart[]>])[],
): Promise<void> {
  const saved = files.map(async ([layer, exporting]) => {
    const pieces = await exporting;
    const { layers } = workspace.document.value;
    saveCsv(workspace, Object.keys(layers).length > 1 ? `${layers[layer].name} ${subject}` : subject, pieces);
  });
  return reporting(workspace, 'The file was not saved', Promise.all(saved));
}

export function saveBalls(
  workspace: Workspace,
  subject: string,
  sets: readonly (readonly [layer: string, balls: Promise<BallSet>])[],
): Promise<void> {
  return saveFiles(
    workspace,
    subject,
    sets.map(([layer, found]) => [layer, found.then((balls) => exportInPage(workspace, layer, balls))]),
  );
}

export function saveSelections(workspace: Workspace, selections: readonly Selection[]): Promise<void> {
  async function exportOne(selection: Selection): Promise<BlobPart[]> {
    const { layer } = selection;
    const served = isOnServer(workspace, layer) && (await exportOnServer(workspace, selection));
    return served
      ? [CSV_BYTE_ORDER_MARK, served]
      : exportInPage(workspace, layer, workspace.scene.selected(selection));
  }
  return saveFiles(
    workspace,
    'selection',
    selections.map((selection) => [selection.layer, exportOne(selection)]),
  );
}
