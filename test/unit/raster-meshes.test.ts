import { expect, test } from 'vitest';
import { composeView, DEFAULT_CAMERA, transformPoint, unprojectPoint } from '#shared/projection/index';
import { add, cross, distance, dot, scale, subtract } from '#shared/projection/vector';
import { createRasteriser } from '#shared/raster/rasteriser';
import {
  batchOf,
  isCutAway,
  layerOf,
  packColour,
  randomMeshShot,
  sceneOf,
  tubeOf,
} from '../support/drawables.ts';

const rasteriser = createRasteriser();
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);
const isSame = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)) === 0;

test('culling gives the same pixels as brute force, and a region the same as the whole', () => {
  for (const seed of seeds(50)) {
    const { scene, camera, viewport } = randomMeshShot(seed, 300, seed === 0 ? 30_000 : 120);
    if (seed % 4 === 3) scene.layers[0].meshes = [];
    const whole = rasteriser.draw(scene, camera, viewport);
    const brute = rasteriser.draw(scene, camera, viewport, { bruteForce: true });
    expect(isSame(whole.pixels, brute.pixels), `seed ${seed}`).toBe(true);
    const region = { left: 0, top: seed, width: whole.width, height: 30 };
    const rows = whole.pixels.subarray(4 * seed * whole.width, 4 * (seed + 30) * whole.width);
    expect(isSame(rasteriser.draw(scene, camera, viewport, { region }).pixels, rows), `seed ${seed}`).toBe(
      true,
    );
  }
});

/** Each triangle that shows, in the world. */
function shownTriangles({ id, meshes: [mesh], origin, transform, cut }) {
  const offsetOf = (vertex) => [...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)];
  const shows = (vertex) => mesh.colours[vertex] >>> 24 && !isCutAway(cut, offsetOf(vertex));
  return seeds(mesh.triangles.length / 3)
    .map((triangle) => [...mesh.triangles.subarray(3 * triangle, 3 * triangle + 3)])
    .filter((vertices) => vertices.every(shows))
    .map((vertices) => ({
      layer: id,
      index: mesh.balls[vertices[0]],
      corners: vertices.map((vertex) => transformPoint(transform, add(origin, offsetOf(vertex)))),
    }));
}

/** How many steps along a ray it meets a triangle, by Cramer's rule. */
function meeting({ corners: [a, b, c] }, start, step) {
  const [first, second, from] = [subtract(b, a), subtract(c, a), subtract(start, a)];
  const volume = dot(first, cross(step, second));
  const [u, v] = [dot(from, cross(step, second)) / volume, dot(step, cross(from, first)) / volume];
  return u >= 0 && v >= 0 && u + v <= 1 ? dot(second, cross(from, first)) / volume : Infinity;
}

test('a pick names the ball of the triangle that a ray tracer meets first', () => {
  let hits = 0;
  for (const seed of seeds(40)) {
    const { scene, camera, viewport } = randomMeshShot(seed, 1, 10);
    // With a cut, the inside of a coarse tube that folds through itself shows as well, as it does to a ray.
    const everything = { min: [-999, -999, -999], max: [999, 999, 999] };
    scene.layers = scene.layers.map((layer) => ({
      ...layer,
      balls: [],
      sticks: [],
      cut: layer.cut ?? everything,
    }));
    const view = composeView(camera, viewport, scene.up);
    const triangles = scene.layers.flatMap(shownTriangles);
    rasteriser.draw(scene, camera, viewport);
    for (let pixel = seed; pixel < view.width * view.height; pixel += 67) {
      const [x, y] = [(pixel % view.width) + 0.5, Math.floor(pixel / view.width) + 0.5];
      const start = unprojectPoint(view, x, y, view.nearest - view.focalLength);
      const step = subtract(unprojectPoint(view, x, y, view.nearest + 1 - view.focalLength), start);
      const steps = triangles
        .map((triangle) => meeting(triangle, start, step))
        .map((at) => (at > 0 ? at : Infinity));
      const first = Math.min(...steps);
      const picked = rasteriser.pick(x, y);
      expect(picked === null, `seed ${seed} at ${x}, ${y}`).toBe(first === Infinity);
      if (!picked) continue;
      const { layer, index } = triangles[steps.indexOf(first)];
      expect(picked).toMatchObject({ layer, index });
      expect(distance(picked.place, add(start, scale(step, first)))).toBeLessThan(0.01);
      hits++;
    }
  }
  expect(hits).toBeGreaterThan(1000);
});

test.each([
  ['plain', {}, {}, {}],
  ['with occlusion and a depth cue', { shading: 'occlusion', depthCue: 0.6 }, {}, {}],
  ['translucent', { depthCue: 0.6 }, { opacity: 0.4 }, {}],
  ['sliced by the near cut', {}, {}, { near: -30, orthographic: true }],
])('a sphere of triangles looks like a ball: %s', (_, look, layer, lens) => {
  const colour = packColour(40, 160, 220);
  const rings = seeds(49).map((ring) => ({
    at: [-60 * Math.cos((Math.PI * ring) / 48), 0, 0],
    radius: 60 * Math.sin((Math.PI * ring) / 48),
    colour,
  }));
  const sphere = tubeOf(rings, 64);
  sphere.normals = sphere.positions.map((value) => value / 60);
  const camera = { ...DEFAULT_CAMERA, pan: 0.5, pitch: 0.3, ...lens };
  const draw = (drawn, shown = look) =>
    rasteriser.draw(sceneOf([drawn], shown), camera, { width: 120, height: 100 }).pixels;
  const ball = draw(layerOf([batchOf([{ at: [0, 0, 0], radius: 60, colour }])], layer));
  const mesh = draw(layerOf([], { ...layer, meshes: [sphere] }));
  expect(ball.filter((value) => value < 240).length).toBeGreaterThan(3000);
  expect(mesh.filter((value, at) => Math.abs(value - ball[at]) > 6).length).toBeLessThan(100);
});
