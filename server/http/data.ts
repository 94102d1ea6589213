import { Router } from 'express';
import { startIntake } from '../intake/start.ts';
import type { ServerContext } from '../rooms/context.ts';
import { exportRoutes } from './export.ts';
import { importRoutes } from './imports.ts';
import { layerRoutes } from './layers.ts';
import { liveRoutes } from './live.ts';
import { pictureRoutes } from './pictures.ts';
import { queryRoutes } from './queries.ts';

/** Every way in which ball data enters or leaves a room. */
export function dataRoutes(context: ServerContext): Router {
  const { importer, ...intake } = startIntake(context);
  return Router().use(
    importRoutes(intake, importer),
    layerRoutes(intake, importer),
    liveRoutes(intake),
    exportRoutes(intake),
    pictureRoutes(context),
    queryRoutes(context),
  );
}
