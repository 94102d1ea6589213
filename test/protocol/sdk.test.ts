import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import type { RunningServer } from '../../server/index.ts';
import { createRoom, joinRoom } from '../../server/sdk.ts';
import { joinRoom as joinAsViewer, startTestServer, temporaryDirectory, until } from '../support/server.ts';
import { ballroom, documentAt, pointsOf, storedLayer } from '../support/ways.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

async function newRoom(options?) {
  const room = await createRoom(server.homeLink, 'Scripted', options);
  onTestFinished(() => room.close().catch(() => {}));
  return { room, links: await room.links() };
}

it('stores what a script pushed, styled and placed just before it closed, with nothing awaited', async () => {
  const { room, links } = await newRoom();
  const layer = room.layer('my stars');
  const positions = new Float32Array(3);
  for (const step of [1, 2, 3]) layer.push({ positions: positions.fill(step) });
  positions.fill(99);
  layer.style({ opacity: 0.5 });
  layer.place({ translation: [1, 0, 0], spin: [0, 1, 0] });
  await room.close();

  const { layers, styles } = await documentAt(links.view);
  expect(layers[layer.id]).toMatchObject({
    name: 'my stars',
    translation: [1, 0, 0],
    spin: { rate: [0, 1, 0] },
  });
  expect(styles[layer.id]).toEqual({ opacity: 0.5 });
  expect(await pointsOf(await storedLayer(links.view, 'my stars'))).toEqual([[3, 3, 3]]);
});

it('stores a trajectory from arrays that are filled again for each frame, and removes it', async () => {
  const { room, links } = await newRoom();
  const [positions, heat] = [new Float64Array(3), new Float32Array(1)];
  function* frames() {
    for (const step of [1, 2])
      yield { positions: positions.fill(5_000_000.001 * step), columns: { heat: heat.fill(step) } };
  }
  await room.layer('run').set(frames());
  const stored = await storedLayer(links.view, 'run');
  expect(await pointsOf(stored, 1)).toEqual([Array(3).fill(10_000_000.002)]);
  expect((await (await stored.frame(1)).column('heat', 0).load()).values[0]).toBe(2);

  await room.layer('run').remove();
  expect((await documentAt(links.view)).layers).toEqual({});
});

it('adds notes and views, sets cameras and presents', async () => {
  const { room, links } = await newRoom({ name: 'Guide' });
  const viewer = await joinAsViewer(links.view);
  room.layer('pair').push({ positions: [0, 0, 0, 10, 0, 0], ids: ['a', 'b'] });
  const note = await room.addNote({ text: 'This one', ball: { layer: 'pair', id: 'b' } });
  await room.saveView({ name: 'Side', camera: { pan: 1 } });
  const view = await room.saveView({ name: 'Side', caption: 'Again', camera: { pan: 2 } });
  await room.setStartCamera({ pitch: 0.5 });
  room.setCamera({ focalLength: 42 });
  await room.present();

  await until(viewer, () => viewer.leader && viewer.cameraOf(viewer.leader)?.camera.focalLength === 42);
  const { notes, views, settings } = viewer.document;
  expect(notes[note]).toMatchObject({ author: { name: 'Guide' }, place: [10, 0, 0], ball: { id: 'b' } });
  expect(views).toEqual({
    [view]: expect.objectContaining({ caption: 'Again', camera: expect.objectContaining({ pan: 2 }) }),
  });
  expect(settings.camera).toMatchObject({
    pitch: 0.5,
    position: [expect.closeTo(5), expect.closeTo(0, 0), expect.closeTo(0, 0)],
  });
  await expect(room.addNote({ text: '', ball: { layer: 'pair', id: 'c' } })).rejects.toThrow('no ball c');
});

it("records the frame that playback has reached, and a view's isolated balls", async () => {
  const { room } = await newRoom();
  const run = room.layer('run');
  await run.set(Array.from({ length: 21 }, (_, step) => ({ positions: [step, 0, 0, 0, 9, 0] })));
  await run.select([0], { effect: 'isolate' });
  const playback = { frame: 0, rate: 10, at: room.client.now() - 5000, loop: false };
  await room.edit([{ type: 'settings', fields: { playback } }]);
  const ball = { layer: 'run', id: 0 };
  const [now, early] = [
    await room.addNote({ text: '', ball }),
    await room.addNote({ text: '', ball, frame: 3 }),
  ];
  const view = await room.saveView({ name: 'End' });

  const { notes, views, selections } = room.document;
  expect(notes[now]).toMatchObject({ frame: 20, place: [20, 0, 0] });
  expect(notes[early]).toMatchObject({ frame: 3, place: [3, 0, 0] });
  expect(Object.keys(selections)).toHaveLength(1);
  expect(views[view]).toMatchObject({ frame: 20, selections });
});

it('refuses wrong arguments and misspelt layers with the cause, and stores nothing of them', async () => {
  const { room, links } = await newRoom();
  const [layer, misspelt] = [room.layer('stars'), room.layer('stras')];
  await layer.style({ opacity: 0.5 });
  await layer.set({ positions: [1, 2, 3] });
  await room.flush();
  const before = await documentAt(links.view);
  const post = (path, body?) => room.client.request(`layers/${path}`, { method: 'POST', body });
  for (const [call, code, cause] of [
    [() => layer.set({ positions: [1, 2, 3], kind: 'atoms' }), 'invalid', 'kind'],
    [
      () => layer.set([{ positions: [1, 2, 3] }, { positions: [1, 2, 3], cell: [9, 9, 9] }]),
      'invalid',
      'cell',
    ],
    [() => layer.set(undefined), 'invalid', 'Expected an object'],
    [() => layer.style({ opacity: Number.NaN }), 'invalid', 'opacity'],
    [() => layer.place({ translate: [1, 0, 0] }), 'invalid', 'translation'],
    [() => room.addNote({ text: '', frame: -1 }), 'invalid', 'frame'],
    [() => room.saveView({ name: 'a', camera: { zoom: 2 } }), 'invalid', 'camera.zoom'],
    [() => room.upload(['a.pdb']), 'invalid', 'Expected a File'],
    [() => room.picture({ size: '9x9' }), 'invalid', 'width'],
    [() => post('stars/push?colums=a,b,c', 'a,b,c\n1,2,3\n'), 'invalid', 'colums'],
    [() => room.addNote({ text: '', ball: { layer: 'stras', id: 0 } }), 'not-found', 'It has "stars"'],
    [() => misspelt.place({}), 'not-found', 'no layer "stras"'],
    [() => misspelt.flush(), 'not-found', 'no layer "stras"'],
    [() => misspelt.remove(), 'not-found', 'no layer "stras"'],
    [() => post('stras/style', '{"opacity": 1}'), 'not-found', 'no layer "stras"'],
    [() => post('stras/flush'), 'not-found', 'no layer "stras"'],
  ]) {
    await expect(call()).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
  }
  expect(await documentAt(links.view)).toEqual(before);

  await misspelt.style({ opacity: 1 });
  await expect(room.close()).rejects.toThrow('no layer "stras"');
});

it("hears others' selections and edits", async () => {
  const { room, links } = await newRoom();
  await room.upload([new File(['x,y,z\n1,2,3\n4,5,6\n7,8,9\n'], 'my table.csv')]);
  const [selections, names] = [[], []];
  room.onSelection(({ author, layer, ids }) => selections.push([author.name, layer, ids]));
  room.onEdit(({ settings }, before) => names.push([before.settings.name, settings.name]));

  const person = await joinAsViewer(links.owner, { name: 'Blue Heron' });
  const author = { viewer: person.self.id, name: person.self.name, colour: person.self.colour };
  const ids = await person.writeBlob(encodeColumns([{ kind: 'number', values: Uint32Array.of(0, 2) }]));
  const value = { author, layer: room.layer('my table.csv').id, ids, count: 2, effect: 'highlight' };
  await person.edit([{ type: 'put', collection: 'selections', id: 'mine', value }]);
  await person.edit([
    { type: 'remove', collection: 'selections', id: 'mine' },
    { type: 'settings', fields: { name: 'Renamed' } },
  ]);

  await expect
    .poll(() => selections)
    .toEqual([
      ['Blue Heron', 'my table.csv', [0, 2]],
      ['Blue Heron', 'my table.csv', []],
    ]);
  expect(names.at(-1)).toEqual(['Scripted', 'Renamed']);
  expect(person.viewerCount).toBe(1);
});

it('fetches a picture of the frame that was just pushed', async () => {
  const { room } = await newRoom();
  for (const colours of [
    [0, 0, 255],
    [255, 0, 0],
  ])
    room.layer('ball').push({ positions: [0, 0, 0], radii: [1], colours });
  const { data, width } = PNG.sync.read(
    Buffer.from(await room.picture({ width: 64, height: 64, transparent: true })),
  );
  const [red, , blue] = data.subarray(4 * (32 * width + 32));
  expect([red > blue + 50, data[3]]).toEqual([true, 0]);
});

it('tells a script with a view link or a wrong one why it is refused', async () => {
  const { links } = await newRoom();
  const room = await joinRoom(links.view);
  expect(Object.keys(await room.links())).toEqual(['view']);
  room.layer('a').push({ positions: [0, 0, 0] });
  await expect(room.close()).rejects.toMatchObject({ code: 'forbidden' });
  await expect(joinRoom(`${links.view}x`)).rejects.toMatchObject({ code: 'unauthorised' });
});

it('loses neither the last frame nor an appended part when the server is killed', async () => {
  const serve = (port: string) => ballroom(['serve', '--json', '--data', data, '--port', port]);
  const data = temporaryDirectory();
  const first = serve('0');
  const { url, links } = await first.ready();
  const room = await createRoom(links.home, 'Survey');
  const { view } = await room.links();
  const [scan, map] = [room.layer('scan'), room.layer('map')];
  for (const layer of [scan, map]) await layer.set({ positions: [0, 0, 0] });
  for (const step of [1, 2]) {
    scan.push({ positions: [step, 0, 0] });
    map.append({ positions: [step, 0, 0] });
    await Promise.all([scan.sent(), map.sent()]);
  }
  first.child.kill('SIGKILL');
  await first.ended;

  await serve(new URL(url).port).ready();
  await expect
    .poll(async () => (await pointsOf(await storedLayer(view, 'map'))).map(([x]) => x))
    .toEqual([0, 1, 2]);
  await room.close();
  expect(await pointsOf(await storedLayer(view, 'scan'))).toEqual([[2, 0, 0]]);
});
