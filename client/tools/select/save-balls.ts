import type { Counted } from '#shared/charts/counted';
import type { BallSet } from '#shared/query/ball-set';
import { CSV_BYTE_ORDER_MARK } from '#shared/query/csv';
import type { Selection } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { saveCsv } from '../common/save-file.ts';
import { reporting } from '../common/tasks.ts';
import { exportOnServer, membersOf, shownOn } from './large-layers.ts';

/** `question` and `findInPage` mean the same balls. */
async function exportLayer(
  workspace: Workspace,
  layer: string,
  question: Counted,
  findInPage: () => BallSet | Promise<BallSet>,
): Promise<BlobPart[]> {
  const served = await exportOnServer(workspace, layer, question);
  if (served) return [CSV_BYTE_ORDER_MARK, served];
  const pieces: Blob[] = [];
  for await (const bytes of workspace.scene.exportCsv(layer, await findInPage()))
    pieces.push(new Blob([bytes]));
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

export function saveShown(workspace: Workspace, layers: readonly SceneLayer[]): Promise<void> {
  const exportOne = (layer: SceneLayer): Promise<BlobPart[]> =>
    exportLayer(workspace, layer.id, shownOn(workspace, layer), () => workspace.scene.shown(layer.id));
  return saveFiles(
    workspace,
    'shown',
    layers.map((layer) => [layer.id, exportOne(layer)]),
  );
}

export function saveSelections(workspace: Workspace, selections: readonly Selection[]): Promise<void> {
  const exportOne = (selection: Selection): Promise<BlobPart[]> =>
    exportLayer(workspace, selection.layer, membersOf(selection), () => workspace.scene.selected(selection));
  return saveFiles(
    workspace,
    'selection',
    selections.map((selection) => [selection.layer, exportOne(selection)]),
  );
}
