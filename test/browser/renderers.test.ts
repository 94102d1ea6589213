import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { serveRendererPage } from '../support/renderer-page.ts';

let site: Awaited<ReturnType<typeof serveRendererPage>>;
let page: Page;

beforeAll(async () => {
  site = await serveRendererPage();
  page = await site.open();
});
afterEach(async () => {
  await page.evaluate(() => harness.closeStages());
  expect(site.problems).toEqual([]);
});
afterAll(() => site.close());

test('software WebGL gives way to the CPU renderer, unless WebGL is asked for', async () => {
  const kinds = await page.evaluate(async () => {
    const stages = [await harness.openStage(), await harness.openStage('webgl')];
    return stages.map(({ renderer }) => renderer.kind);
  });
  expect(kinds).toEqual(['cpu', 'webgl']);
});

test('a GPU is used where there is one, and the CPU where WebGL is missing', async () => {
  const other = await site.open();
  const kinds = await other.evaluate(async () => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      const value = getParameter.call(this, name);
      return /swiftshader/i.test(value) ? 'Apple M2' : value;
    };
    const withGpu = await harness.openStage();
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, options) {
      return type === 'webgl2' ? null : getContext.call(this, type, options);
    };
    return [withGpu, await harness.openStage('webgl')].map(({ renderer }) => renderer.kind);
  });
  await other.close();
  expect(kinds).toEqual(['webgl', 'cpu']);
});

test('the renderers agree on random scenes and cameras, within the tolerance of docs/rendering.md', async () => {
  const results = await page.evaluate(async () => {
    const stages = [await harness.openStage('cpu'), await harness.openStage('webgl')];
    const results = [];
    for (let seed = 0; seed < 32; seed++) {
      const shot = seed < 20 ? harness.randomShot(seed, 1500) : harness.randomMeshShot(seed, 100);
      if (seed % 3 === 0) shot.scene.layers[0].opacity = 0.5;
      const [cpu, webgl] = await Promise.all(stages.map((stage) => stage.show(shot)));
      const [moving, resting] = ['first', 'final'].map((which) =>
        harness.difference(cpu[which], webgl[which]),
      );
      results.push({ seed, moving, resting });
    }
    return results;
  });
  expect(results.filter(({ moving }) => moving.mean > 2.5 || moving.far > 0.005)).toEqual([]);
  expect(results.filter(({ resting }) => resting.mean > 6 || resting.far > 0.06)).toEqual([]);
});

test('the renderers pick the same ball and place on a mesh, and draw a crowd alike', async () => {
  const { hits, misses, crowd } = await page.evaluate(async () => {
    const stages = [await harness.openStage('cpu'), await harness.openStage('webgl')];
    let [hits, misses] = [0, 0];
    for (const opacity of [1, 0.5]) {
      const { scene, camera, viewport } = harness.randomMeshShot(2, 1);
      scene.layers = [harness.layerOf([], { meshes: scene.layers[0].meshes, opacity })];
      await Promise.all(
        stages.map((stage) => stage.begin({ scene, camera: { ...camera, focalLength: 300 }, viewport })),
      );
      for (let at = 0; at < 40; at++) {
        const [x, y] = [(viewport.width * ((at % 8) + 1)) / 9, (viewport.height * ((at >> 3) + 1)) / 6];
        const [cpu, webgl] = await Promise.all(stages.map(({ renderer }) => renderer.pick(x, y)));
        const apart =
          cpu && webgl && Math.hypot(...cpu.place.map((value, axis) => value - webgl.place[axis]));
        if (cpu?.index !== webgl?.index || apart > 0.01) misses++;
        if (cpu) hits++;
      }
    }
    const balls = Array.from({ length: 60_000 }, () => ({ at: [0, 0, 0], radius: 80 }));
    const scene = harness.sceneOf([harness.layerOf(harness.arrangedBatches(balls))]);
    const shot = { scene, camera: harness.DEFAULT_CAMERA, viewport: { width: 400, height: 300 } };
    const [cpu, webgl] = await Promise.all(stages.map((stage) => stage.show(shot)));
    return { hits, misses, crowd: harness.difference(cpu.final, webgl.final).mean };
  });
  expect(hits).toBeGreaterThan(10);
  expect(misses).toBe(0);
  expect(crowd).toBeLessThan(2.5);
});

test('a moving picture that four workers share is the same as that of one', async () => {
  const other = await site.open();
  const differences = await other.evaluate(async () => {
    const differences = [];
    for (let seed = 0; seed < 3; seed++) {
      const shot = harness.randomShot(seed, 1500);
      shot.scene.look.shading = 'occlusion';
      const pictures = [];
      for (const value of [1, 8]) {
        Object.defineProperty(navigator, 'hardwareConcurrency', { value, configurable: true });
        pictures.push(await (await harness.openStage('cpu')).begin(shot));
      }
      differences.push(harness.difference(pictures[0], pictures[1]).mean);
    }
    return differences;
  });
  expect(other.workers().length).toBeGreaterThanOrEqual(3 * (1 + 4));
  await other.close();
  expect(differences).toEqual([0, 0, 0]);
});

test('WebGL leaves out hidden balls of a dense cloud and no others', async () => {
  const differences = await page.evaluate(async () => {
    const stages = [await harness.openStage('cpu'), await harness.openStage('webgl')];
    const scene = harness.sceneOf([harness.layerOf(harness.arrangedBatches(harness.cloud(30_000, 5)))]);
    const differences = [];
    for (const focalLength of [400, 60]) {
      const camera = { ...harness.DEFAULT_CAMERA, pan: 0.4, focalLength };
      const shot = { scene, camera, viewport: { width: 200, height: 150 } };
      const [cpu, webgl] = await Promise.all(stages.map((stage) => stage.begin(shot)));
      differences.push(harness.difference(cpu, webgl).far);
    }
    return differences;
  });
  expect(Math.max(...differences)).toBeLessThan(0.002);
});

describe.each(['cpu', 'webgl'])('the %s renderer', (kind) => {
  test.each([false, true])(
    'draws balls where the projection puts them (orthographic: %s)',
    async (orthographic) => {
      const balls = await page.evaluate(
        async ([kind, orthographic]) => {
          const { batchOf, composeView, layerOf, packColour, projectPoint, sceneOf } = harness;
          // At map coordinates, where float32 steps by half a unit.
          const origin = [500_000, 4_200_000, 100];
          const offsets = [
            [-30, 10, 5],
            [25, -12, -20],
            [3, 24, 30],
          ];
          const colours = [packColour(255, 0, 0), packColour(0, 255, 0), packColour(0, 0, 255)];
          const batch = batchOf(offsets.map((at, index) => ({ at, radius: 6, colour: colours[index] })));
          const scene = { ...sceneOf([layerOf([batch], { origin })], { background: [0, 0, 0] }), up: 'z' };
          const angles = { pan: 0.3, pitch: -0.2, tilt: 0.5 };
          const camera = {
            ...harness.DEFAULT_CAMERA,
            ...angles,
            position: origin,
            focalLength: 200,
            orthographic,
          };
          const viewport = { width: 320, height: 240, shift: [20, -10] };
          const { final } = await (await harness.openStage(kind)).show({ scene, camera, viewport });
          const view = composeView(camera, viewport, 'z');
          return offsets.map((offset, channel) => {
            const { x, y, scale } = projectPoint(
              view,
              offset.map((value, axis) => value + origin[axis]),
            );
            const drawn = harness.patchOf(
              final,
              (colour) => colour[channel] > 50 && colour[channel] === Math.max(...colour),
            );
            return {
              miss: Math.hypot(drawn.x - x, drawn.y - y),
              radiusError: Math.abs(drawn.radius - 6 * scale),
            };
          });
        },
        [kind, orthographic],
      );
      expect(balls.filter(({ miss, radiusError }) => !(miss < 0.5 && radiusError < 0.5))).toEqual([]);
    },
  );

  test('blends translucent balls from far to near across layers, behind what is opaque', async () => {
    const [front, back, hidden] = await page.evaluate(async (kind) => {
      const { batchOf, colourAt, layerOf, packColour, sceneOf } = harness;
      const layer = (id, depths, colour, opacity) =>
        layerOf([batchOf(depths.map((z) => ({ at: [0, 0, z], radius: 10, colour })))], { id, opacity });
      const layers = [
        layer('red', [-60, 30], packColour(255, 0, 0), 0.5),
        layer('blue', [-30, 60], packColour(0, 0, 255), 0.5),
      ];
      const stage = await harness.openStage(kind);
      const middle = async (layers, pan) => {
        const scene = sceneOf(layers, { background: [0, 0, 0] });
        const camera = { ...harness.DEFAULT_CAMERA, focalLength: 200, pan };
        return colourAt(await stage.begin({ scene, camera, viewport: { width: 101, height: 101 } }), 50, 50);
      };
      const wall = layer('wall', [-90], packColour(0, 255, 0), 1);
      return [await middle(layers, 0), await middle(layers, Math.PI), await middle([...layers, wall], 0)];
    }, kind);
    // Taking turns, the nearer colour gets 1/2 + 1/8 and the other 1/4 + 1/16.
    expect((front[0] - front[1]) / (front[2] - front[1])).toBeCloseTo(2, 1);
    expect((back[2] - back[1]) / (back[0] - back[1])).toBeCloseTo(2, 1);
    expect(hidden[1]).toBeGreaterThan(200);
    expect(hidden[0] + hidden[2]).toBeLessThan(20);
  });

  test('draws nothing while nothing changes', async () => {
    const { finals, resting } = await page.evaluate(async (kind) => {
      const stage = await harness.openStage(kind);
      const { scene, camera, viewport } = harness.randomShot(1, 100);
      await stage.show({ scene, camera, viewport });
      const resting = [];
      for (let frame = 0; frame < 20; frame++) {
        stage.renderer.show({ ...scene }, { ...camera }, { ...viewport });
        resting.push(stage.renderer.resting);
        await new Promise(requestAnimationFrame);
      }
      return { finals: stage.pictures.map((picture) => picture.final), resting };
    }, kind);
    expect(finals).toEqual([false, true]);
    expect(resting).not.toContain(false);
  });

  test('copies each array once for each worker, and frees it when it leaves the scene', async () => {
    const other = await site.open();
    const counts = await other.evaluate(async (kind) => {
      Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
      const held = harness.countCopies();
      const stage = await harness.openStage(kind);
      const [kept, dropped] = [1, 2].map((radius) => harness.batchOf(harness.cloud(50, radius)));
      const counts = [];
      for (const [pan, batches] of [
        [0, [kept, dropped]],
        [1, [kept, dropped]],
        [1, [kept]],
      ]) {
        const scene = harness.sceneOf([harness.layerOf(batches)]);
        await stage.begin({
          scene,
          camera: { ...harness.DEFAULT_CAMERA, pan },
          viewport: { width: 80, height: 60 },
        });
        counts.push({ ...held });
      }
      return counts;
    }, kind);
    await other.close();
    // The second worker joins in once the data stays the same.
    const holders = kind === 'cpu' ? 2 : 1;
    expect(counts).toEqual([
      { made: 6, freed: 0 },
      { made: 6 * holders, freed: 0 },
      { made: 6 * holders, freed: 3 * holders },
    ]);
  });

  test.each([1, 1.5, 2])('is sharp, and picks exactly, at pixel ratio %s', async (ratio) => {
    const other = await site.open({ deviceScaleFactor: ratio });
    const { size, picks, expected } = await other.evaluate(async (kind) => {
      const { batchOf, composeView, layerOf, projectPoint, sceneOf } = harness;
      const balls = Array.from({ length: 12 }, (_, index) => ({
        at: [(index % 4) * 30 - 45, Math.floor(index / 4) * 30 - 30, 0],
        radius: index % 2 ? 0.1 : 9,
      }));
      const scene = sceneOf([
        layerOf([batchOf(balls.slice(0, 3)), batchOf(balls.slice(3, 8), 3)], { id: 'solid' }),
        layerOf([batchOf(balls.slice(8), 8)], { id: 'glass', opacity: 0.4 }),
      ]);
      const camera = { ...harness.DEFAULT_CAMERA, focalLength: 150, orthographic: true, tilt: 0.1 };
      const viewport = { width: 300, height: 200 };
      const stage = await harness.openStage(kind);
      const { final } = await stage.show({ scene, camera, viewport });
      const view = composeView(camera, viewport, scene.up);
      const [picks, expected] = [[], []];
      for (const [index, { at, radius }] of balls.entries()) {
        const { x, y, scale } = projectPoint(view, at);
        const hit = `${index < 8 ? 'solid' : 'glass'} ${index}`;
        const edge = radius * scale;
        const tries = [
          [0, 0, hit],
          [edge + 1.5, 0, null],
          [edge + 3, 5, hit],
          ...(radius > 1 ? [[edge - 0.8, 0, hit]] : []),
        ];
        for (const [right, reach, wanted] of tries) {
          const pick = await stage.renderer.pick(x + right, y, reach);
          const offSurface =
            pick && Math.abs(Math.hypot(...pick.place.map((value, axis) => value - at[axis])) - radius);
          picks.push(pick && (offSurface < 0.5 ? `${pick.layer} ${pick.index}` : 'off the surface'));
          expected.push(wanted);
        }
      }
      picks.push(await stage.renderer.pick(-20, 500, 3));
      return { size: [final.width, final.height], picks, expected: [...expected, null] };
    }, kind);
    await other.close();
    expect(size).toEqual([300 * ratio, 200 * ratio]);
    expect(picks).toEqual(expected);
  });
});

test('the picture follows a CSS scale, and a change of screen', async () => {
  const other = await site.open();
  const scaled = await other.evaluate(async () => {
    window.stage = await harness.openStage('cpu');
    const shot = { ...harness.randomShot(1, 100), viewport: { width: 200, height: 100 } };
    await stage.show(shot);
    stage.container.style.transform = 'scale(1.5)';
    return (await stage.show(shot)).final.width;
  });
  const session = await other.context().newCDPSession(other);
  await session.send('Emulation.setDeviceMetricsOverride', {
    width: 900,
    height: 700,
    deviceScaleFactor: 2,
    mobile: false,
  });
  await expect.poll(() => other.evaluate(() => stage.renderer.resting && stage.pixels().width)).toBe(600);
  await other.close();
  expect(scaled).toBe(300);
});

test("a picture stays within the GPU's limits, at a lower resolution", async () => {
  const other = await site.open({ deviceScaleFactor: 2 });
  const { size, difference } = await other.evaluate(async () => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 200 : getParameter.call(this, name);
    };
    const shot = { ...harness.randomShot(1, 100), viewport: { width: 200, height: 100 } };
    const limited = await (await harness.openStage('webgl')).begin(shot);
    window.devicePixelRatio = 1;
    const expected = await (await harness.openStage('cpu')).begin(shot);
    return { size: [limited.width, limited.height], difference: harness.difference(limited, expected).mean };
  });
  await other.close();
  expect(size).toEqual([200, 100]);
  expect(difference).toBeLessThan(2.5);
});

test('a driver that cannot compile the shaders gives way to the CPU', async () => {
  const other = await site.open();
  const kind = await other.evaluate(async () => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader) {
      shaderSource.call(this, shader, 'unknown');
    };
    const stage = await harness.openStage('webgl');
    await stage.show(harness.randomShot(1, 100));
    return stage.renderer.kind;
  });
  await other.close();
  expect(kind).toBe('cpu');
  expect(site.problems.splice(0)[0]).toContain('WebGL failed');
});

test('a lost context comes back by itself, and one that keeps failing gives way to the CPU', async () => {
  const { kinds, differences, canvases } = await page.evaluate(async () => {
    const stage = await harness.openStage('webgl');
    const { final } = await stage.show(harness.randomShot(1, 300));
    const [kinds, differences] = [[], []];
    for (let loss = 0; loss < 4; loss++) {
      const recovered = stage.nextPicture((picture) => picture.final);
      stage.container
        .querySelector('canvas')
        .getContext('webgl2')
        .getExtension('WEBGL_lose_context')
        .loseContext();
      differences.push(harness.difference(final, await recovered).mean);
      kinds.push(stage.renderer.kind);
    }
    return { kinds, differences, canvases: stage.container.children.length };
  });
  expect(kinds).toEqual(['webgl', 'webgl', 'webgl', 'cpu']);
  expect(differences.slice(0, 3)).toEqual([0, 0, 0]);
  expect(canvases).toBe(1);
});
