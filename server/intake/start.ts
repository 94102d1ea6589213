import { Importer } from '../imports/importer.ts';
import { Streams } from '../live/streams.ts';
import type { ServerContext } from '../rooms/context.ts';
import type { Intake } from './plans.ts';

export interface StartedIntake extends Intake {
  importer: Importer;
}

/** Takes up the live layers that were waiting to be stored, and sees imports and streams out when the server closes. */
export function startIntake(context: ServerContext): StartedIntake {
  const importer = new Importer(context);
  const streams = new Streams(context);
  streams.recover().catch((err) => context.log.error({ err }, 'live layers not recovered'));
  context.onClose(async () => {
    await Promise.all([importer.drained(), streams.close()]);
  });
  return { context, streams, importer };
}
