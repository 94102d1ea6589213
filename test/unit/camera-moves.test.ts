import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { cameraAxes, eyePosition } from '#shared/projection/orientation';
import { distance, dot } from '#shared/projection/vector';
import { composeView, projectPoint, unprojectPoint } from '#shared/projection/view';
import { holdWholeView, pivotOn, turn, zoom } from '../../client/controls/moves.ts';

const SEED = { seed: 11, numRuns: 200 };
const SCREEN = { width: 1200, height: 800 };
const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
const ups = fc.constantFrom('-y', 'y', 'z');
const cameras = fc
  .record({
    pan: between(-3, 3),
    pitch: between(-1.4, 1.4),
    tilt: between(-3, 3),
    focalLength: between(1, 500),
  })
  .map((fields) => ({ ...DEFAULT_CAMERA, position: [637_000, 4_850_000, 120], ...fields }));

describe('turning', () => {
  it('carries the near side along with the drag, whatever the tilt', () => {
    fc.assert(
      fc.property(
        cameras,
        ups,
        fc.constantFrom('trackball', 'turntable'),
        between(0, 6.28),
        (camera, up, handling, way) => {
          const near = unprojectPoint(composeView(camera, SCREEN, up), 600, 400, -camera.focalLength / 2);
          const turned = turn(camera, 0.01 * Math.cos(way), 0.01 * Math.sin(way), handling, up);
          const { x, y } = projectPoint(composeView(turned, SCREEN, up), near);
          expect((x - 600) * Math.cos(way) + (y - 400) * Math.sin(way)).toBeGreaterThan(0);
        },
      ),
      SEED,
    );
  });

  it('crosses the poles in even steps on a trackball', () => {
    let camera = { ...DEFAULT_CAMERA, pan: 0.4 };
    for (let step = 0; step < 80; step++) {
      const next = turn(camera, 0, Math.PI / 40, 'trackball', 'z');
      const [before, after] = [cameraAxes(camera, 'z'), cameraAxes(next, 'z')];
      expect(dot(before.forward, after.forward)).toBeCloseTo(Math.cos(Math.PI / 40), 9);
      expect(dot(before.right, after.right)).toBeCloseTo(1, 9);
      camera = next;
    }
  });

  it('stops at the pole on a turntable, with a level horizon', () => {
    expect(turn(DEFAULT_CAMERA, 0.3, 5, 'turntable', 'z')).toMatchObject({ pitch: Math.PI / 2, tilt: 0 });
  });

  it('keeps the eye still when flying', () => {
    fc.assert(
      fc.property(cameras, ups, between(-1, 1), between(-1, 1), (camera, up, right, down) => {
        const looked = turn(camera, right, down, 'fly', up);
        expect(distance(eyePosition(looked, up), eyePosition(camera, up))).toBeLessThan(1e-6);
      }),
      SEED,
    );
  });
});

describe('zooming', () => {
  it('holds the spot under the cursor still, at any depth', () => {
    fc.assert(
      fc.property(
        cameras,
        ups,
        between(0, 1200),
        between(-0.5, 2),
        between(0.3, 3),
        (camera, up, x, depth, factor) => {
          const spot = unprojectPoint(composeView(camera, SCREEN, up), x, 100, depth * camera.focalLength);
          const shown = projectPoint(composeView(zoom(camera, spot, factor, 100), SCREEN, up), spot);
          expect(Math.hypot(shown.x - x, shown.y - 100)).toBeLessThan(1e-3);
        },
      ),
      SEED,
    );
  });

  it('never reaches nothing or infinity', () => {
    expect(zoom(DEFAULT_CAMERA, [0, 0, 0], 0, 100).focalLength).toBeGreaterThan(0);
    expect(zoom(DEFAULT_CAMERA, [0, 0, 0], Infinity, 100).focalLength).toBeLessThan(Infinity);
  });

  it('centres a new pivot and keeps its size', () => {
    const before = composeView(DEFAULT_CAMERA, SCREEN, 'y');
    const place = unprojectPoint(before, 100, 700, -120);
    const after = projectPoint(composeView(pivotOn(DEFAULT_CAMERA, place, 'y'), SCREEN, 'y'), place);
    expect([after.x, after.y]).toEqual([600, 400]);
    expect(after.scale).toBeCloseTo(projectPoint(before, place).scale, 9);
  });
});

it("holds the leader's whole picture on any screen, and no more than it must", () => {
  const sizes = fc.record({ width: between(400, 1600), height: between(400, 1600) });
  fc.assert(
    fc.property(cameras, sizes, sizes, between(0, 0.2), (camera, leader, size, covered) => {
      const follower = { ...size, shift: [0, covered * size.height] };
      const corner = unprojectPoint(composeView(camera, leader, 'z'), 0, 0, 0);
      const held = composeView(holdWholeView(camera, leader.width / leader.height, follower), follower, 'z');
      const { x, y } = projectPoint(held, corner);
      expect(Math.min(x, y)).toBeCloseTo(0, 2);
    }),
    SEED,
  );
});
