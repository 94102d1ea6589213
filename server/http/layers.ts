import { json, type Request, type Response, Router, raw } from 'express';
import * as v from 'valibot';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import { columnsSchema, fileNameSchema } from '#shared/protocol/imports';
import { MAX_LIVE_FRAME_BYTES } from '#shared/protocol/live';
import { layerNamed } from '#shared/room/layer-names';
import { idSchema } from '#shared/room/records';
import { placementSchema } from '#shared/sdk/arguments';
import { placementChange } from '#shared/sdk/changes';
import { existingLayer, layerRemoval } from '#shared/sdk/named-layers';
import { styleSchema } from '#shared/style/style';
import { newQueries } from '#shared/style/style-queries';
import { MAX_FILE_BYTES } from '../formats/limits.ts';
import type { Importer } from '../imports/importer.ts';
import { isLayerIntact } from '../intake/check-layer.ts';
import { importStream } from '../intake/import-stream.ts';
import type { Intake } from '../intake/plans.ts';
import { readLiveFrame } from '../live/arrival.ts';
import { LiveLayer } from '../live/live-layer.ts';
import { Queries } from '../queries/queries.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';

const querySchema = v.strictObject({
  /** Tells the format, where the layer's name and the bytes do not. */
  filename: v.optional(fileNameSchema),
  columns: v.optional(
    v.pipe(
      v.string(),
      v.transform((text): unknown => text.split(',')),
      columnsSchema,
    ),
  ),
  header: v.optional(v.pipe(v.string(), v.digits(), v.maxLength(9), v.transform(Number))),
  sheet: v.optional(v.string()),
  id: v.optional(idSchema),
});

function nameOf({ params }: Request): string {
  return parseInput(fileNameSchema, params.name, "layer's name");
}

/** For scripts, which know a layer by its name and send a whole file in one request. */
export function layerRoutes(intake: Intake, importer: Importer): Router {
  const { context, streams } = intake;
  const router = Router();
  const path = '/rooms/:room/layers/:name';
  const edit = authorise(context, 'edit');

  async function targetOf(request: Request, response: Response): Promise<{ layer: LiveLayer; name: string }> {
    const { room } = accessOf(response);
    const name = nameOf(request);
    return {
      layer: new LiveLayer(context, room, layerNamed(await context.rooms.document(room), name)),
      name,
    };
  }

  router.put(path, edit, async (request, response) => {
    const { layer, name } = await targetOf(request, response);
    const { filename = name, columns, header, sheet } = parseInput(querySchema, request.query, 'query');
    const size = Number(request.get('content-length')) || undefined;
    if (size && size > MAX_FILE_BYTES) {
      throw new BallroomError('too-large', `A file can be up to ${MAX_FILE_BYTES / 1e9} GB.`);
    }
    const file = { layer: layer.id, name, filename, size, columns, header, sheet, bytes: request };
    response.json(await importStream(intake, importer, accessOf(response), file));
  });

  for (const mode of ['push', 'append'] as const) {
    router.post(
      `${path}/${mode}`,
      edit,
      raw({ type: () => true, limit: MAX_LIVE_FRAME_BYTES }),
      async (request, response) => {
        const { layer, name } = await targetOf(request, response);
        const { filename = name, id, ...choices } = parseInput(querySchema, request.query, 'query');
        const { bytes, frame } = await readLiveFrame(
          context,
          { name: filename, bytes: request.body ?? new Uint8Array(), ...choices },
          { room: layer.room, signal: whileWaiting(context, response) },
        );
        await streams.receive(layer, { mode, name, bytes, frame, request: id });
        response.json({ layer: layer.id, balls: frame.x.length, skipped: frame.skipped ?? 0 });
      },
    );
  }

  router.post(`${path}/flush`, edit, async (request, response) => {
    const { room } = accessOf(response);
    const id = existingLayer(await context.rooms.document(room), nameOf(request));
    await streams.flush(new LiveLayer(context, room, id));
    response.status(204).end();
  });

  router.get(`${path}/check`, edit, async (request, response) => {
    const { room } = accessOf(response);
    const document = await context.rooms.document(room);
    const { manifest } = document.layers[existingLayer(document, nameOf(request))];
    response.json({
      intact: await isLayerIntact(context.blobs, room, manifest, whileWaiting(context, response)),
    });
  });

  router.post(`${path}/style`, edit, json({ type: () => true }), async (request, response) => {
    const [name, fields] = [nameOf(request), parseInput(styleSchema, request.body, 'style')];
    const { room } = accessOf(response);
    const before = await context.rooms.document(room);
    const id = existingLayer(before, name);
    const queries = new Queries(context, room, whileWaiting(context, response));
    await queries.check(id, newQueries(fields, before.styles[id]));
    await context.rooms.commit(room, (document) => [
      { type: 'patch', collection: 'styles', id: existingLayer(document, name), fields },
    ]);
    response.status(204).end();
  });

  router.post(`${path}/place`, edit, json({ type: () => true }), async (request, response) => {
    const [name, placement] = [nameOf(request), parseInput(placementSchema, request.body, 'placement')];
    await context.rooms.commit(accessOf(response).room, (document) => [
      placementChange(document, name, placement, Date.now()),
    ]);
    response.status(204).end();
  });

  router.delete(path, edit, async (request, response) => {
    const name = nameOf(request);
    await context.rooms.commit(accessOf(response).room, (document) => layerRemoval(document, name));
    response.status(204).end();
  });

  return router;
}
