import type { Workspace } from '../../state/workspace.ts';
import { download } from '../../widgets/download.ts';

/** Saves CSV text under the room's name and a subject. */
export function saveCsv(workspace: Workspace, subject: string, pieces: BlobPart[]): void {
  download(
    `${workspace.document.value.settings.name} ${subject}.csv`,
    new Blob(pieces, { type: 'text/csv' }),
  );
}
