import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseSize } from '#shared/picture/options';
import { composeView, createProjector, DEFAULT_CAMERA, projectPoint } from '#shared/projection/index';
import { createDocument, createLayer } from '#shared/room/document';
import { createPhotographer } from '../../server/pictures/photographer.ts';
import { createMemoryBlobs } from '../support/blobs.ts';
import { describeAs, frameOf, randomPoints } from '../support/scenes.ts';

const camera = { ...DEFAULT_CAMERA, position: [0, 0, 0], pan: 0, pitch: 0, tilt: 0, focalLength: 20 };
const red = { colour: { by: 'fixed', colour: '#ff0000' }, size: { by: 'fixed', radius: 1 }, scale: 1 };

async function roomWith(frames, style, records = {}) {
  const memory = createMemoryBlobs();
  const { manifest, dataset } = await memory.store(frames, describeAs('particles'));
  const photographer = createPhotographer(memory.readBlob);
  onTestFinished(photographer.dispose);
  const empty = createDocument('Pictures');
  const document = {
    ...empty,
    settings: { ...empty.settings, up: '-y' },
    layers: { main: createLayer('Main', manifest, 0) },
    styles: { main: style },
    ...records,
  };
  const take = async (options) =>
    Buffer.from(
      (await photographer.take({ document }, { width: 320, height: 200, camera, ...options })).bytes,
    );
  return {
    blobs: memory.blobs,
    take,
    dataset,
    png: async (options) => PNG.sync.read(await take({ format: 'png', ...options })),
    svg: async (options) => String(await take({ format: 'svg', ...options })),
  };
}

function pixel({ data, width }, x, y) {
  const at = 4 * (Math.floor(y) * width + Math.floor(x));
  return [...data.subarray(at, at + 4)];
}

const isRed = ([r, g, b, alpha]) => r > 2 * Math.max(g, b) && alpha === 255;
const circles = (svg) =>
  [...svg.matchAll(/<circle cx="(\S+)" cy="(\S+)" r=[^>]*fill="#/g)].map(
    ([, x]) => x * Number(/id="balls" transform="scale\((.+?)\)/.exec(svg)[1]),
  );

describe('a PNG', () => {
  test('shows a ball where the projection puts it, on a clear background if asked', async () => {
    const picture = await (await roomWith([frameOf([[4, 2, 1]])], red)).png({ transparent: true });
    const { x, y } = projectPoint(composeView(camera, picture, '-y'), [4, 2, 1]);
    expect(picture).toMatchObject({ width: 320, height: 200 });
    expect(isRed(pixel(picture, x, y))).toBe(true);
    expect(pixel(picture, 2, 2)[3]).toBe(0);
  });

  test('has no seam where a large one is drawn in bands', async () => {
    const { png } = await roomWith([frameOf([[0, 0, 0]])], { ...red, scale: 6 });
    const picture = await png({ width: 4000, height: 700 });
    const reds = Array.from({ length: 400 }, (_, row) => pixel(picture, 2000, 150 + row)[0]);
    expect(Math.max(...reds.slice(1).map((value, row) => Math.abs(value - reds[row])))).toBeLessThan(8);
  });

  test('has its legend lettered, unless annotations are off', async () => {
    const { png } = await roomWith([frameOf([[0, 0, 0]], { kind: ['oak'] })], {
      colour: { by: 'class', column: 'kind' },
    });
    const inked = (picture) =>
      Array.from({ length: 3000 }, (_, at) => pixel(picture, 260 + (at % 60), at / 60)).filter(
        ([r]) => r < 80,
      ).length;
    expect(inked(await png({}))).toBeGreaterThan(30);
    expect(inked(await png({ annotations: false }))).toBe(0);
  });
});

test.each(['3840x2160', '16384x300', '200x16384', '1x1'])('a PNG of %s can have a legend', async (size) => {
  const { take } = await roomWith([frameOf([[0, 0, 0]], { kind: ['oak'] })], {
    ...red,
    colour: { by: 'class', column: 'kind' },
  });
  const bytes = await take({ format: 'png', ...parseSize(size) });
  expect(`${bytes.readUInt32BE(16)}x${bytes.readUInt32BE(20)}`).toBe(size);
});

describe('an SVG', () => {
  test('lists the balls far to near, as the projector sorts them', async () => {
    const points = Array.from({ length: 9 }, (_, at) => [at * 2 - 8, 0, ((at * 5) % 9) - 4]);
    const svg = await (await roomWith([frameOf(points)], { ...red, scale: 0.2 })).svg({});
    const { order } = createProjector().project(Float64Array.from(points.flat()), camera, { near: -19 });
    const view = composeView(camera, { width: 320, height: 200 }, '-y');
    expect(circles(svg)).toEqual(
      Array.from(order, (ball) => expect.closeTo(projectPoint(view, points[ball]).x, 1)),
    );
  });

  test('leaves out balls that are wholly hidden', async () => {
    const svg = await (await roomWith([frameOf(randomPoints(20_000, 5))], red)).svg({});
    expect(circles(svg).length).toBeGreaterThan(20);
    expect(circles(svg).length).toBeLessThan(2000);
  });

  test('keeps class names and captions as text', async () => {
    const views = {
      first: { name: 'First', caption: '<b>bold</b> &\u0000 more', camera, frame: 0, styles: {} },
    };
    const frame = frameOf([[0, 0, 0]], { 'a"b': ['<script>\ud800'] });
    const { svg, png } = await roomWith([frame], { colour: { by: 'class', column: 'a"b' } }, { views });
    const text = await svg({ view: 'First' });
    expect(text).toContain('>&#60;script&#62; <');
    expect(text).toContain('&#60;b&#62;bold&#60;/b&#62; &#38;  more');
    expect(text).not.toMatch(/<script|<b>/);
    // The PNG's lettering goes through an XML parser, which would refuse ill-formed text.
    expect((await png({ view: 'First' })).width).toBe(320);
  });

  test('names 100 classes, or counts those that do not fit', async () => {
    const frame = frameOf(randomPoints(100), { kind: Array.from({ length: 100 }, (_, at) => `class ${at}`) });
    const { svg } = await roomWith([frame], { colour: { by: 'class', column: 'kind' } });
    expect((await svg({ width: 1280, height: 720 })).match(/>class \d+</g)).toHaveLength(100);
    const small = await svg({});
    expect(small.match(/>class \d+</g).length + Number(/and (\d+) more/.exec(small)[1])).toBe(100);
  });

  test("takes a saved view's frame, and measures in it", async () => {
    const frames = [3, 5].map((x) =>
      frameOf([
        [0, 0, 0],
        [x, 0, 0],
      ]),
    );
    const views = { later: { name: 'Later', caption: '', camera, frame: 1, styles: {} } };
    const measurements = { one: { balls: [0, 1].map((id) => ({ layer: 'main', id })) } };
    const { svg } = await roomWith(frames, red, { views, measurements });
    expect(await svg({})).toContain('>3.000<');
    expect(await svg({ view: 'Later' })).toContain('>5.000<');
  });
});

test('a picture that cannot be made is refused with the cause', async () => {
  const { png } = await roomWith([frameOf([[0, 0, 0]])], red);
  await expect(png({ view: 'Nowhere' })).rejects.toThrow('no view "Nowhere"');
  await expect(png({ frame: 1 })).rejects.toThrow('no frame 1');
  await expect(png({ width: 9000, height: 9000 })).rejects.toThrow('cannot be 9000x9000');
  expect(() => parseSize('big')).toThrow('like 1280x720');
});

test('a corrupt chunk is reported and not drawn', async () => {
  const { png, blobs, dataset } = await roomWith([frameOf([[0, 0, 0]])], red);
  const bytes = blobs.get((await dataset.frame(0)).positions(0).key);
  bytes[bytes.length - 8] ^= 1;
  await expect(png({})).rejects.toThrow(/"Main" cannot be drawn.*corrupt/);
});
