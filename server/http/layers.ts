import { json, type Request, type Response, Router, raw } from 'express';
import * as v from 'valibot';
import { isContainer } from '#shared/data/container';
import { unpackFrame } from '#shared/data/packed-frame';
import { BallroomError, errorFrom, parseInput } from '#shared/protocol/errors';
import { columnsSchema, fileNameSchema } from '#shared/protocol/imports';
import { MAX_LIVE_FRAME_BYTES } from '#shared/protocol/live';
import { writePieces } from '#shared/protocol/pieces';
import { randomId } from '#shared/room/ids';
import { layerNamed } from '#shared/room/layer-names';
import { idSchema } from '#shared/room/records';
import { styleSchema } from '#shared/style/style';
import { MAX_FILE_BYTES } from '../formats/limits.ts';
import { DraftBlobs } from '../imports/draft-blobs.ts';
import type { Importer } from '../imports/importer.ts';
import { type Intake, planImport } from '../intake/plans.ts';
import { LiveLayer } from '../live/live-layer.ts';
import type PackJob from '../live/pack-job.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';

const querySchema = v.object({
  /** Tells the format, where the layer's name and the bytes do not. */
  filename: v.optional(fileNameSchema),
  columns: v.optional(
    v.pipe(
      v.string(),
      v.transform((text): unknown => text.split(',')),
      columnsSchema,
    ),
  ),
  id: v.optional(idSchema),
});

function unpackSent(bytes: Uint8Array): ReturnType<typeof unpackFrame> {
  try {
    return unpackFrame(bytes);
  } catch (error) {
    throw new BallroomError('unreadable', (error as Error).message);
  }
}

/** For scripts, which know a layer by its name and send a whole file in one request. */
export function layerRoutes(intake: Intake, importer: Importer): Router {
  const { context, streams } = intake;
  const router = Router();
  const path = '/rooms/:room/layers/:name';
  const edit = authorise(context, 'edit');

  async function targetOf(request: Request, response: Response): Promise<{ layer: LiveLayer; name: string }> {
    const { room } = accessOf(response);
    const name = parseInput(fileNameSchema, request.params.name, "layer's name");
    return {
      layer: new LiveLayer(context, room, layerNamed(await context.rooms.document(room), name)),
      name,
    };
  }

  router.put(path, edit, async (request, response) => {
    const { layer, name } = await targetOf(request, response);
    const { filename = name, columns } = parseInput(querySchema, request.query, 'query');
    if (Number(request.get('content-length')) > MAX_FILE_BYTES) {
      throw new BallroomError('too-large', `A file can be up to ${MAX_FILE_BYTES / 1e9} GB.`);
    }
    const blobs = new DraftBlobs(context, layer.room);
    const file = await writePieces(filename, request, blobs.writeBlob).catch(async (error) => {
      await blobs.removeAdded();
      throw error;
    });
    const plan = planImport(intake, layer.room, {
      from: 'file',
      id: randomId(),
      layer: layer.id,
      name,
      file,
      columns,
    });
    for (;;) {
      const status = await importer.ask(plan, 1000);
      if (status.state === 'failed') throw errorFrom(status);
      if (status.state === 'done') return response.json(status.result);
    }
  });

  for (const mode of ['push', 'append'] as const) {
    router.post(
      `${path}/${mode}`,
      edit,
      raw({ type: () => true, limit: MAX_LIVE_FRAME_BYTES }),
      async (request, response) => {
        const { layer, name } = await targetOf(request, response);
        const { filename = name, columns, id } = parseInput(querySchema, request.query, 'query');
        const body: Uint8Array = request.body ?? new Uint8Array();
        const bytes = isContainer(body)
          ? body
          : await context.jobs.run<typeof PackJob>(
              'live/pack-job',
              { name: filename, bytes: body, columns },
              { room: layer.room, lane: 'live', signal: whileWaiting(response) },
            );
        const { frame } = unpackSent(bytes);
        await streams.receive(layer, { mode, name, bytes, frame, request: id });
        response.json({ layer: layer.id, balls: frame.x.length, skipped: frame.skipped ?? 0 });
      },
    );
  }

  router.post(`${path}/flush`, edit, async (request, response) => {
    await streams.flush((await targetOf(request, response)).layer);
    response.status(204).end();
  });

  router.post(`${path}/style`, edit, json({ type: () => true }), async (request, response) => {
    const { room, id } = (await targetOf(request, response)).layer;
    const fields = parseInput(styleSchema, request.body, 'style');
    await context.rooms.commit(room, [{ type: 'patch', collection: 'styles', id, fields }]);
    response.status(204).end();
  });

  router.delete(path, edit, async (request, response) => {
    const { layer, name } = await targetOf(request, response);
    await streams.end(layer, () =>
      context.rooms.commit(layer.room, ({ layers }) => {
        if (!layers[layer.id]) throw new BallroomError('not-found', `The room has no layer "${name}".`);
        return [{ type: 'remove', collection: 'layers', id: layer.id }];
      }),
    );
    response.status(204).end();
  });

  return router;
}
