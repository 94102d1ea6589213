import type { Workspace } from '../../state/workspace.ts';
import { download } from '../../widgets/download.ts';

/** Saves a file under the room's name and an `ending`, such as `.png`. */
export function saveFile({ shared }: Workspace, ending: string, contents: Blob): void {
  download((shared.peek().settings.name || 'room') + ending, contents);
}

export function saveCsv(workspace: Workspace, subject: string, pieces: BlobPart[]): void {
  saveFile(workspace, ` ${subject}.csv`, new Blob(pieces, { type: 'text/csv' }));
}
