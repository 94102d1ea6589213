import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { defer } from '#shared/async/deferred';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { parseLink } from '#shared/protocol/link';
import { postJson, requestRoom } from '#shared/sync/api';
import { joinRoom } from '../../server/sdk.ts';
import { temporaryDirectory } from '../support/server.ts';
import { ballroom, dumpFrame, useTwoNodes } from '../support/ways.ts';

const { nodes, createRoom } = useTwoNodes();
const CELLS = 'x,y,z,type,score\n3,0,0,T,1.5\n,,,T,9\n1,0,0,=1+1,\n2,0,0,T,7\n';
const RUN = [0, 1, 2].map((step) => dumpFrame(step, 3)).join('');

async function filledRoom() {
  const room = await createRoom();
  await room.request('layers/cells?filename=cells.csv', { method: 'PUT', body: CELLS });
  await room.request('layers/run?filename=run.dump', { method: 'PUT', body: RUN });
  return room;
}

async function script(link) {
  const room = await joinRoom(link);
  onTestFinished(() => room.close());
  return room;
}

it("answers a view link's queries over HTTP, as a count, CSV or JSON", async () => {
  const view = parseLink((await filledRoom()).links.view);
  const get = async (path, fields) =>
    (await requestRoom(view, `${path}?${new URLSearchParams(fields)}`)).text();
  expect(await get('layers/run/count', { where: 'z > 1', frame: 2 })).toBe('{"count":3,"frame":2}');
  expect(await get('layers/cells/balls.csv', { where: 'x < 3' })).toBe(
    "row,x,y,z,type,score\n2,1,0,0,'=1+1,\n3,2,0,0,T,7\n",
  );
  expect(JSON.parse(await get('layers/cells/balls.json', { fields: 'score,type' }))).toEqual({
    count: 3,
    frame: 0,
    ids: [0, 2, 3],
    columns: { score: [1.5, null, 7], type: ['T', '=1+1', 'T'] },
  });
  expect(JSON.parse(await get('layers/cells/balls.json', { where: 'x > 9', fields: 'x' })).columns).toEqual({
    x: [],
  });

  for (const [path, fields, code, message] of [
    [
      'layers/cells/balls.csv',
      { where: 'x > 1 or scor > 1' },
      'invalid',
      /character 10 .* Did you mean score\?/,
    ],
    ['layers/cells/balls.csv', { fields: 'scores' }, 'invalid', /no column "scores"/],
    ['layers/cells/count', { query: 'x > 1' }, 'invalid', /query/],
    ['layers/run/count', { frame: 3 }, 'not-found', /Frames count from 0 to 2/],
    ['layers/other/count', {}, 'not-found', /no layer "other"/],
    ['selections/constructor/count', {}, 'not-found', /no selection/],
  ])
    await expect(get(path, fields)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  await expect(requestRoom(view, 'layers/cells/selection', postJson({ where: 'all' }))).rejects.toMatchObject(
    { code: 'forbidden' },
  );
});

it('lets one script set a selection, and another hear of it and read its rows', async () => {
  const { links, far } = await filledRoom();
  const [writer, reader] = [await script(links.edit), await script(far)];
  let heard = defer();
  reader.onSelection((event) => heard.resolve(event));
  async function select(layer, balls, count) {
    heard = defer();
    expect(await writer.layer(layer).select(balls)).toBe(count);
    return heard.promise;
  }

  const { id, ...event } = await select('cells', 'type T', 2);
  expect(event).toMatchObject({ layer: 'cells', ids: [0, 3] });
  expect((await reader.selectionRows(id, { fields: ['score'] })).columns).toEqual({ score: [1.5, 7] });
  expect(await select('cells', 'within 1 of selected and score > 5', 3)).toMatchObject({
    id,
    ids: expect.arrayContaining([0, 2, 3]),
  });
  await select('cells', [2, 2], 1);
  expect((await reader.layer('cells').rows('selected')).columns.type).toEqual(['=1+1']);
  expect(await select('cells', [], 0)).toMatchObject({ id, ids: [] });

  const following = await select('run', 'z > 0 and id 1 2', 0);
  expect((await reader.selectionRows(following.id, { frame: 1 })).ids).toEqual([1, 2]);
  expect(Object.keys(writer.document.selections)).toEqual([following.id]);
});

it('asks a live layer as it is now, with 64-bit ids kept exact', async () => {
  const layer = (await script((await createRoom()).links.edit)).layer('stars');
  const ids = BigInt64Array.of(2n ** 60n, 2n ** 60n + 1n);
  for (const z of [1, 2]) layer.push({ positions: [0, 0, 0, 0, 0, z], ids });
  expect((await layer.rows('z == 2')).ids).toEqual([String(ids[1])]);
  await layer.select([ids[0]]);
  expect(await layer.count('selected and z == 0')).toBe(1);
});

it('ends the work on an answer when its caller leaves', async () => {
  const room = await createRoom();
  const note = 'long enough to fill the buffers of a socket '.repeat(10);
  const body = `x,y,z,note\n${Array.from({ length: 70_000 }, (_, row) => `${row},0,0,${note}\n`).join('')}`;
  await room.request('layers/big?filename=big.csv', { method: 'PUT', body });
  const run = vi.spyOn(nodes[1].context.jobs, 'run');
  onTestFinished(() => run.mockRestore());
  const leaving = new AbortController();
  await requestRoom(room.far, 'layers/big/balls.csv', { signal: leaving.signal });
  leaving.abort();
  await expect(run.mock.results[0].value).rejects.toMatchObject({ code: 'cancelled' });
});

it('prints the matching balls of files and of a link, and marks a mistake', async () => {
  const cwd = temporaryDirectory();
  for (const [name, text] of Object.entries({ 'a.csv': CELLS, 'b.csv': CELLS, 'run.dump': RUN }))
    writeFileSync(join(cwd, name), text);
  const { links } = await filledRoom();
  const select = (...words) => ballroom(['select', ...words], { cwd }).ended;
  const [one, both, frame, linked, unlike, mistaken, late] = await Promise.all([
    select('a.csv', '--where', 'type == "T"'),
    select('a.csv', 'b.csv', 'run.dump', '--where', 'score > 5'),
    select('run.dump', '--where', 'z == 1', '--frame', '1', '--count'),
    select(links.view, '--where', 'z == 2 or x == 3', '--frame', '2', '--count'),
    select(links.view, '--where', 'z == 0'),
    select('run.dump', '--where', 'z > 0 and tpye 1'),
    select('run.dump', '--where', 'all', '--frame', '3'),
  ]);
  expect(one.stdout).toBe('row,x,y,z,type,score\n0,3,0,0,T,1.5\n3,2,0,0,T,7\n');
  expect(both.stdout).toBe('layer,row,x,y,z,type,score\na.csv,3,2,0,0,T,7\nb.csv,3,2,0,0,T,7\n');
  expect([frame.stdout, linked.stdout]).toEqual(['3\n', '4\n']);
  expect(unlike).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('--layer') });
  expect(mistaken).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^ballroom: At character 11 .* type\?\n$/),
  });
  expect(late.stderr).toBe('ballroom: There is no frame 3. Frames count from 0 to 2.\n');
});

it('refuses a style with a mistaken query, by HTTP or the SDK, and finds one that came early at the flush', async () => {
  const { links } = await filledRoom();
  const room = await script(links.edit);
  const part = (query) => ({ parts: [{ name: 'High', query, shape: 'balls' }] });
  const layer = room.layer('cells').id;
  const edits = [
    (change) => room.edit([change]),
    (change) => requestRoom(parseLink(links.edit), 'edits', postJson([change])),
  ];
  const ways = [
    ...edits.map((edit) => (fields) => edit({ type: 'patch', collection: 'styles', id: layer, fields })),
    (style) => room.layer('cells').style(style),
    (style) => requestRoom(parseLink(links.edit), 'layers/cells/style', postJson(style)),
  ];
  const mistaken = [
    part('scroe > 1'),
    { filters: [{ by: 'query', query: 'scroe > 1' }] },
    { align: { query: 'scroe > 1', frame: 0 } },
    { charts: [{ kind: 'series', quantity: { of: 'count', where: 'scroe > 1' } }] },
  ];
  const refusal = { code: 'invalid', message: expect.stringMatching(/"scroe > 1".*Did you mean score/) };
  for (const send of ways)
    for (const style of mistaken) await expect(send(style)).rejects.toMatchObject(refusal);
  const author = { viewer: 'script', name: 'Script', colour: '#ff3d9a' };
  const value = { author, layer, query: 'scroe > 1', count: 1, effect: 'hide' };
  for (const edit of edits)
    await expect(edit({ type: 'put', collection: 'selections', id: 'low', value })).rejects.toMatchObject(
      refusal,
    );
  const view = { name: 'Low', caption: '', order: 0, camera: DEFAULT_CAMERA, frame: 0, styles: {} };
  for (const edit of edits)
    for (const held of [{ styles: { [layer]: mistaken[0] } }, { selections: { low: value } }])
      await expect(
        edit({ type: 'put', collection: 'views', id: 'low', value: { ...view, ...held } }),
      ).rejects.toMatchObject(refusal);
  await room.edit([]);
  expect(room.document.styles[layer]?.parts).toBeUndefined();
  for (const [at, send] of ways.entries()) await send(part(`score > ${at}`));
  for (const send of ways) {
    await send({ elements: null, parts: null });
    await send({ elements: { T: 'Fe' }, ...part('element Fe') });
  }

  const early = room.layer('early');
  await early.style(part('scroe > 1'));
  early.push({ positions: [0, 0, 0], columns: { score: [2] } });
  await expect(early.flush()).rejects.toMatchObject(refusal);
  early.push({ positions: [0, 0, 0], columns: { score: [2], charge: [1] } });
  await early.style(part('charge > 0'));
  expect(room.document.styles[early.id].parts[0].query).toBe('charge > 0');
});
