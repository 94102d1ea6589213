import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { uploadFiles } from '#shared/sync/upload';
import { Exporter } from '../../server/archive/exporter.ts';
import { sampleFrame } from '../../server/archive/sample-frame.ts';
import { noteBy, patch, put, signed } from '../support/records.ts';
import { joinRoom, temporaryDirectory, until } from '../support/server.ts';
import { ballroom, documentAt, pointsOf, storedLayer, useTwoNodes } from '../support/ways.ts';

const { createRoom, nodes } = useTwoNodes();
const MARKUP = '</title></script>"><img src=x onerror=alert(1)>';
const random = seededRandom(1);
/** Random digits do not pack, so few balls make a large file. */
const place = () => [0, 1, 2].map(() => (100 * random()).toFixed(10)).join(' ');
const frameOf = (count: number) =>
  `${count}\n\n${Array.from({ length: count }, () => `Ar ${place()}\n`).join('')}`;

const loadFrame = (frame) => sampleFrame(frame, { share: 1, pinned: new Set(), lasting: false });

async function roomOf(name: string, text: string) {
  const room = await createRoom();
  const owner = await joinRoom(room.links.owner);
  const [{ layer }] = await uploadFiles(owner, [new File([text], name)]);
  await until(owner, () => owner.document.layers[layer]);
  const html = async (query = '') => (await owner.request(`export.html?${query}`)).text();
  return { ...room, owner, layer, html };
}

async function reopen(html: string) {
  const { links } = await createRoom();
  await uploadFiles(await joinRoom(links.owner), [new File([html], 'room.html')]);
  return links.view;
}

it("holds no secret, no unrevealed answer and no markup of a user's, and becomes a room again", async () => {
  const { owner, layer, links, html } = await roomOf('table.csv', 'x,y,z,w\n1,2,3,7\n4,5,6,8\n');
  await owner.edit([
    { type: 'settings', fields: { name: MARKUP } },
    put('notes', 'note', noteBy(owner, MARKUP)),
    put('questions', 'asked', signed(owner, { text: 'Which?', revealed: false })),
    put('answers', owner.self.id, { question: 'asked', ball: { layer, id: 'hidden-choice' } }),
  ]);
  const file = await html();
  const entries = [...file.matchAll(/gzip" id=".*?">(.*?)</g)].map(([, text]) =>
    gunzipSync(Buffer.from(text, 'base64')),
  );

  expect(file.length).toBeLessThan(800_000);
  expect(file).not.toContain('<img');
  expect(entries.join()).toContain('Which?');
  for (const secret of [...Object.values(owner.secrets), 'hidden-choice'])
    expect([file, ...entries].some((text) => text.includes(secret))).toBe(false);

  const copy = await reopen(file.replaceAll('\n', '\r\n'));
  expect({ ...(await documentAt(copy)), layers: {} }).toEqual({
    ...(await documentAt(links.view)),
    layers: {},
  });
  expect(await pointsOf(await storedLayer(copy, 'table.csv'))).toEqual([
    [1, 2, 3],
    [4, 5, 6],
  ]);
  for (const damaged of [file.slice(0, -200), '<!doctype html><p>Hello'])
    await expect(reopen(damaged)).rejects.toThrow(/not a whole exported room/);
});

it('thins a large still to an even sample, whose balls keep their ids, with those that notes and charts are on', async () => {
  const { owner, layer, links, html } = await roomOf('gas.xyz', frameOf(90_000));
  const pinned = [5, 40_001, 89_999];
  await owner.edit(pinned.map((id) => put('notes', `on-${id}`, { ...noteBy(owner), ball: { layer, id } })));
  const at = [7, 8, 9, 10].map((id) => ({ id }));
  await owner.edit([
    patch('styles', layer, { charts: [{ kind: 'series', quantity: { of: 'measurement', at } }] }),
  ]);
  pinned.push(...at.map(({ id }) => id));
  const file = await html('maxMb=1');
  const whole = await loadFrame(await (await storedLayer(links.view, 'gas.xyz')).frame(0));
  const sample = await loadFrame(await (await storedLayer(await reopen(file), 'gas.xyz')).frame(0));

  expect(file.length).toBeLessThan(1e6);
  expect(file).toContain(
    `gas.xyz has only an even sample of ${sample.x.length.toLocaleString('en')} of 90,000 balls.`,
  );
  const pageBytes = file.indexOf('id="room.json"');
  expect((file.length - pageBytes) / (1e6 - pageBytes)).toBeGreaterThan(0.7);
  expect(pinned.filter((row) => sample.rows.includes(row))).toEqual(pinned);
  expect(sample.x).toEqual(Float64Array.from(sample.rows, (row) => whole.x[row]));
  expect(sample.x.filter((x) => x < 50).length / sample.x.length).toBeCloseTo(0.5, 1);
});

it("refuses an export while the room's others hold too much temporary disk, but never one alone", async () => {
  const { id } = await roomOf('run.xyz', Array.from({ length: 60 }, () => frameOf(1000)).join(''));
  const { context } = nodes[0];
  const exporter = new Exporter({ ...context, limits: { ...context.limits, exportBytes: 1000 } });
  const options = { signal: new AbortController().signal, html: { maxMb: 1 } };
  const send = async ({ thinned }) => expect(thinned).toContain('one frame in');

  await exporter.export(id, options, () =>
    expect(exporter.export(id, options, send)).rejects.toMatchObject({ code: 'too-fast' }),
  );
  await exporter.export(id, options, send);
});

it('thins a trajectory to every nth frame, or to the same balls in all frames', async () => {
  const { owner, links, html } = await roomOf(
    'run.xyz',
    Array.from({ length: 60 }, () => frameOf(1000)).join(''),
  );
  await owner.edit([put('notes', 'late', { ...noteBy(owner), frame: 59 })]);
  const file = await html('maxMb=1');
  const stride = Number(/run\.xyz has only one frame in (\d+) of 60\./.exec(file)[1]);
  const copy = await reopen(file);
  const fewer = await storedLayer(copy, 'run.xyz');

  expect(fewer.frameCount).toBe(Math.ceil(60 / stride));
  expect(await pointsOf(fewer, 3)).toEqual(
    await pointsOf(await storedLayer(links.view, 'run.xyz'), 3 * stride),
  );
  expect((await documentAt(copy)).notes.late.frame).toBe(fewer.frameCount - 1);

  expect(await (await (await joinRoom(copy)).request('export.html')).text()).toContain(
    `one frame in ${stride} of 60.`,
  );

  const sparser = await storedLayer(await reopen(await html('maxMb=1&thin=balls')), 'run.xyz');
  const [first, last] = [await loadFrame(await sparser.frame(0)), await loadFrame(await sparser.frame(59))];
  expect(first.rows.length).toBeLessThan(1000);
  expect(last.rows).toEqual(first.rows);
  await expect(html('maxMb=lots')).rejects.toMatchObject({ code: 'invalid' });
});

it('is written by the command line from files or a link, under no other extension', async () => {
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, 'pair.xyz'), '2\n\nH 0 0 0\nH 0 0 1\n');
  const { links } = await roomOf('one.xyz', '1\n\nO 1 2 3\n');
  const run = (...words) => ballroom(['export', ...words], { cwd }).ended;
  const ends = [
    run('pair.xyz', '-o', 'a.html'),
    run(links.view, '-o', 'b.html'),
    run(links.view, '-o', 'c.pdf'),
  ];

  expect(await Promise.all(ends)).toMatchObject([
    { code: 0 },
    { code: 0 },
    { code: 1, stderr: expect.stringContaining('must end in .html or .ballroom') },
  ]);
  const pointsIn = async (file, layer) =>
    pointsOf(await storedLayer(await reopen(readFileSync(join(cwd, file), 'utf8')), layer));
  expect(await pointsIn('a.html', 'pair.xyz')).toEqual([
    [0, 0, 0],
    [0, 0, 1],
  ]);
  expect(await pointsIn('b.html', 'one.xyz')).toEqual([[1, 2, 3]]);
});

it('samples a layer evenly across the parts that were appended to it', async () => {
  const { owner, links, html } = await roomOf('gas.xyz', frameOf(90_000));
  const late = Array.from({ length: 4000 }, (_, at) => `Ar ${200 + at / 100} ${at % 97} ${at % 89}\n`);
  await owner.request('layers/gas.xyz/append', { method: 'POST', body: `4000\n\n${late.join('')}` });
  await owner.request('layers/gas.xyz/flush', { method: 'POST' });
  expect((await (await storedLayer(links.view, 'gas.xyz')).frame(0)).count).toBe(94_000);
  const { x } = await loadFrame(
    await (await storedLayer(await reopen(await html('maxMb=1')), 'gas.xyz')).frame(0),
  );

  expect(x.filter((value) => value >= 200).length / x.length).toBeCloseTo(4 / 94, 2);
});
