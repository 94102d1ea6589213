import { Router } from 'express';
import { Importer } from '../imports/importer.ts';
import { Streams } from '../live/streams.ts';
import type { ServerContext } from '../rooms/context.ts';
import { exportRoutes } from './export.ts';
import { importRoutes } from './imports.ts';
import { layerRoutes } from './layers.ts';
import { liveRoutes } from './live.ts';
import { pictureRoutes } from './pictures.ts';
import { queryRoutes } from './queries.ts';

/** Every way in which ball data enters or leaves a room. */
export function dataRoutes(context: ServerContext): Router {
  const importer = new Importer(context);
  const intake = { context, streams: new Streams(context) };
  intake.streams.recover().catch((err) => context.log.error({ err }, 'live layers not recovered'));
  context.onClose(async () => {
    await Promise.all([importer.drained(), intake.streams.close()]);
  });
  return Router().use(
    importRoutes(intake, importer),
    layerRoutes(intake, importer),
    liveRoutes(intake),
    exportRoutes(intake),
    pictureRoutes(context),
    queryRoutes(context),
  );
}
