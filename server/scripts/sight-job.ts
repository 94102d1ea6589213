import { parseInput } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import type { Change, RoomDocument } from '#shared/room/document';
import type { Author } from '#shared/room/records';
import { cameraFieldsSchema, noteInputSchema, viewInputSchema } from '#shared/sdk/arguments';
import { noteChange, startCameraChange, viewChange } from '#shared/sdk/changes';
import { defineJob } from '../jobs/job.ts';
import { liveDatasets } from '../jobs/live-datasets.ts';

export interface SightInput {
  document: RoomDocument;
  notices: Notice[];
  now: number;
  author: Author;
  makes: 'notes' | 'views' | 'start-camera';
  /** As the SDK's call takes it. */
  request: unknown;
}

/** Works out a change that holds a camera, which takes a scene to fit to the data. */
export default defineJob(
  async ({ document, notices, now, author, makes, request }: SightInput, host): Promise<Change> => {
    const room = { document, now, live: await liveDatasets(notices, host), readBlob: host.readBlob };
    if (makes === 'notes') return noteChange(room, parseInput(noteInputSchema, request, 'note'), author);
    if (makes === 'views') return viewChange(room, parseInput(viewInputSchema, request, 'view'));
    return startCameraChange(room, parseInput(cameraFieldsSchema, request, 'camera'));
  },
);
