import { describe, expect, it } from 'vitest';
import { composeView, projectPoint, transformPoint, unprojectPoint } from '#shared/projection/index';
import { add, distance, dot, length, subtract } from '#shared/projection/vector';
import { createRasteriser } from '#shared/raster/rasteriser';
import { sizesFor } from '#shared/raster/sizing';
import { isCutAway, randomShot } from '../support/drawables.ts';

const rasteriser = createRasteriser();
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

function countDifferences(a, b) {
  expect(a.length).toBe(b.length);
  return a.reduce((count, value, at) => count + Number(value !== b[at]), 0);
}

describe('culling', () => {
  function expectSameAsBruteForce(seed, mostBalls) {
    const { scene, camera, viewport } = randomShot(seed, mostBalls);
    const options = { pixelRatio: [1, 1, 1.5, 0.5][seed % 4] };
    const culled = rasteriser.draw(scene, camera, viewport, options);
    const brute = rasteriser.draw(scene, camera, viewport, { ...options, bruteForce: true });
    expect(countDifferences(culled.pixels, brute.pixels), `seed ${seed}`).toBe(0);
  }

  it('gives the same pixels as brute force', () => {
    for (const seed of seeds(150)) expectSameAsBruteForce(seed, 3000);
  });

  it('gives the same pixels when a layer has several levels, or one long batch', () => {
    for (const seed of seeds(6)) expectSameAsBruteForce(1000 + seed, 150_000);
  });
});

describe('a region', () => {
  it('has the same pixels as that part of the whole picture', () => {
    for (const seed of seeds(40)) {
      const { scene, camera, viewport } = randomShot(seed, 500);
      scene.layers[0].opacity = seed % 3 === 0 ? 0.5 : 1;
      const smooth = seed % 2 === 0;
      const whole = rasteriser.draw(scene, camera, viewport, { smooth });
      const region = { left: seed, top: 40 - seed, width: 45, height: 37 };
      const expected = seeds(region.height).flatMap((row) => {
        const start = 4 * ((region.top + row) * whole.width + region.left);
        return [...whole.pixels.subarray(start, start + 4 * region.width)];
      });
      const part = rasteriser.draw(scene, camera, viewport, { smooth, region });
      expect(countDifferences(part.pixels, expected), `seed ${seed}`).toBe(0);
    }
  });
});

describe('against a ray tracer built on the public projection', () => {
  function shownBalls({ layers }) {
    return layers.flatMap(({ id, balls, origin, transform, radiusScale, cut }) =>
      balls.flatMap(({ first, positions, radii, colours }) =>
        [...colours].flatMap((colour, index) => {
          const offset = [...positions.subarray(3 * index, 3 * index + 3)];
          if (colour >>> 24 === 0 || isCutAway(cut, offset)) return [];
          const centre = transformPoint(transform, add(origin, offset));
          return { layer: id, index: first + index, centre, radius: (radii[index] ?? radii) * radiusScale };
        }),
      ),
    );
  }

  /**
   * The z at which the ray through a point enters a ball, even before the near cut; undefined if none of it shows.
   * NaN on the very edge of a flat disc, which is rounded to a 64th of a pixel.
   */
  function entry({ centre, radius, seen }, { x, y, start, step }, view, sizes) {
    const front = seen.depth + view.focalLength - radius;
    if (front > view.nearest && radius * seen.scale < sizes.flatRadius) {
      const beyond = Math.hypot(seen.x - x, seen.y - y) - Math.max(sizes.leastRadius, radius * seen.scale);
      if (Math.abs(beyond) < 1 / 32) return NaN;
      return beyond < 0 ? front : undefined;
    }
    const toCentre = subtract(centre, start);
    const closest = dot(toCentre, step) / dot(step, step);
    const half = Math.sqrt(closest ** 2 - (dot(toCentre, toCentre) - radius ** 2) / dot(step, step));
    const holdsEye = !view.orthographic && length(toCentre) < radius;
    return closest + half > view.nearest && !holdsEye ? closest - half : undefined;
  }

  it.each([1, 1.5, 2])('picks the ball that each ray meets first, at a pixel ratio of %d', (pixelRatio) => {
    let hits = 0;
    for (const seed of seeds(90)) {
      const { scene, camera, viewport } = randomShot(seed, 120);
      scene.layers = scene.layers.map((layer) => ({ ...layer, sticks: [], total: 0 }));
      const view = composeView(camera, viewport, scene.up, pixelRatio);
      const sizes = sizesFor(view, pixelRatio);
      const balls = shownBalls(scene).map((ball) => ({ ...ball, seen: projectPoint(view, ball.centre) }));
      rasteriser.draw(scene, camera, viewport, { pixelRatio });
      for (let pixel = seed; pixel < view.width * view.height; pixel += Math.round(37 * pixelRatio ** 2)) {
        const [x, y] = [(pixel % view.width) + 0.5, Math.floor(pixel / view.width) + 0.5];
        const start = unprojectPoint(view, x, y, -view.focalLength);
        const ray = { x, y, start, step: subtract(unprojectPoint(view, x, y, 1 - view.focalLength), start) };
        const entries = balls.map((ball) => entry(ball, ray, view, sizes) ?? Infinity);
        const picked = rasteriser.pick(x / pixelRatio, y / pixelRatio);
        const first = Math.min(...entries);
        if (Number.isNaN(first)) continue;
        if (picked === null) {
          if (first !== Infinity) expect.fail(`seed ${seed} has a hole at ${x}, ${y}`);
          continue;
        }
        const which = balls.findIndex(({ layer, index }) => layer === picked.layer && index === picked.index);
        const { centre, radius, seen } = balls[which];
        // Faces of the near cut all lie at much the same depth, so any of them may win.
        const tolerance = first < view.nearest ? view.nearest - first : 1e-3;
        if (!(entries[which] <= first + tolerance))
          expect.fail(`seed ${seed} has the wrong ball at ${x}, ${y}`);
        if (first > view.nearest && radius * seen.scale > sizes.flatRadius) {
          if (Math.abs(distance(picked.place, centre) - radius) > 1e-3)
            expect.fail(`seed ${seed} is off the surface`);
        }
        hits++;
      }
    }
    expect(hits).toBeGreaterThan(3000);
  });
});
