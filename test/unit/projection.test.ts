import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { boxCorners } from '#shared/projection/box';
import {
  cameraAxes,
  composeView,
  createDepthSorter,
  createProjector,
  DEFAULT_CAMERA,
  eyePosition,
  fitCamera,
  fromQuaternion,
  IDENTITY_TRANSFORM,
  interpolateCamera,
  layerMatrix,
  placeEye,
  projectPoint,
  toQuaternion,
  transformPoint,
  turnOnScreen,
  unprojectPoint,
  untransformPoint,
} from '#shared/projection/index';
import { applyMatrix } from '#shared/projection/matrix';
import { add, cross, distance, length } from '#shared/projection/vector';
import { toEyeSpace } from '#shared/projection/view';
import vectors from './projection-vectors.json' with { type: 'json' };

fc.configureGlobal({ seed: 1, numRuns: 200 });

const between = (min, max) =>
  fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
const triple = (part) => fc.tuple(part, part, part);
const angle = between(-7, 7);
const point = triple(between(-500, 500));
const upAxis = fc.constantFrom('-y', 'y', 'z');
const camera = fc.record({
  position: point,
  pan: angle,
  pitch: angle,
  tilt: angle,
  focalLength: between(1, 2000),
  fov: between(0.1, 2.5),
  near: fc.constant(null),
  orthographic: fc.boolean(),
});
const viewport = fc.record({
  width: fc.integer({ min: 300, max: 2000 }),
  height: fc.integer({ min: 300, max: 2000 }),
  shift: fc.tuple(between(-100, 100), between(-100, 100)),
});
const transform = fc.record({
  pivot: point,
  stretch: triple(between(0.1, 10)),
  rotation: triple(angle),
  translation: point,
});

function expectSameAxes(a, b) {
  const [first, second] = [cameraAxes(a, '-y'), cameraAxes(b, '-y')];
  expect(distance(first.right, second.right) + distance(first.down, second.down)).toBeLessThan(1e-8);
}

describe('the projector', () => {
  const cases = [
    ...vectors.cameraCases.map((vector) => ({ ...vector, options: undefined })),
    ...vectors.objectCases.map((vector) => ({
      ...vector,
      options: { rotation: vector.rotation, shift: vector.shift, near: -vector.camera.focalLength },
    })),
  ];

  it.each([Float32Array, Float64Array])('agrees with the reference vectors, from a %o', (Positions) => {
    const projector = createProjector();
    for (const { points, camera, options, expected, farToNear } of cases) {
      const frame = projector.project(Positions.from(points.flat()), camera, options);
      expected.forEach(({ visible = true, ...values }, ball) => {
        expect(frame.order.includes(ball)).toBe(visible);
        for (const [name, value] of Object.entries(values)) {
          expect(Math.abs(frame[name][ball] - value)).toBeLessThan(1e-3 + 1e-5 * Math.abs(value));
        }
      });
      if (farToNear) expect([...frame.order]).toEqual(farToNear);
    }
  });

  it('never shows a ball at or behind the eye', () => {
    const positions = Float64Array.of(0, 0, -0.7, 0, 0, -9, 0, 0, -0.5, 0, 0, Number.NaN);
    const frame = createProjector().project(
      positions,
      { ...DEFAULT_CAMERA, focalLength: 0.7 },
      { near: -99 },
    );
    expect([...frame.order]).toEqual([2]);
  });

  it('reuses its arrays from frame to frame', () => {
    const projector = createProjector();
    const positions = Float32Array.of(1, 2, 3, 4, 5, 6);
    const first = { ...projector.project(positions, DEFAULT_CAMERA) };
    const second = projector.project(positions, { ...DEFAULT_CAMERA, pan: 0.1 });
    for (const name of ['x', 'y', 'scale', 'depth', 'order'])
      expect(second[name].buffer).toBe(first[name].buffer);
  });

  it('says what is wrong with its input', () => {
    const { project } = createProjector();
    expect(() => project(new Float32Array(4), DEFAULT_CAMERA)).toThrow('triples, but got 4 numbers');
    expect(() => project(new Float32Array(3), { ...DEFAULT_CAMERA, focalLength: 0 })).toThrow('focal length');
  });

  it('agrees with the view that the renderers use', () => {
    fc.assert(
      fc.property(
        camera,
        viewport,
        upAxis,
        point,
        triple(angle),
        point,
        (lens, size, up, ball, rotation, translation) => {
          const view = composeView(lens, size, up);
          const seen = projectPoint(
            view,
            transformPoint({ ...IDENTITY_TRANSFORM, rotation, translation }, ball),
          );
          fc.pre(seen.visible);
          const options = {
            rotation,
            translation,
            up,
            zoom: view.zoom,
            shift: size.shift,
            orthographic: lens.orthographic,
          };
          const frame = createProjector().project(Float64Array.from(ball), lens, options);
          const offCentre = [seen.x - size.width / 2, seen.y - size.height / 2, seen.depth];
          const error = distance([frame.x[0], frame.y[0], frame.depth[0]], offCentre);
          expect(error).toBeLessThan(1e-3 + 1e-6 * length(offCentre));
        },
      ),
    );
  });
});

describe('the depth sort', () => {
  const sorter = createDepthSorter();
  function expectExact(depths, near) {
    const visible = [...depths.keys()].filter((index) => depths[index] > near);
    const expected = visible.sort((a, b) => Number(depths[b] > depths[a]) - Number(depths[b] < depths[a]));
    expect(sorter.sort(depths, near).join()).toBe(expected.join());
  }

  it('is exact and stable for any floats', () => {
    const depth = fc.oneof(fc.float(), fc.constantFrom(0, -0, 1, -1));
    const near = fc.constantFrom(-Infinity, -1, 0);
    fc.assert(
      fc.property(fc.array(depth, { size: 'medium' }), near, (depths, cut) =>
        expectExact(Float32Array.from(depths), cut),
      ),
    );
  });

  it('is not disturbed by another sort during a pause', () => {
    const depths = Float32Array.from({ length: 300_000 }, seededRandom(2));
    const steps = createDepthSorter().sortInSteps(depths, 0.5);
    let pauses = 0;
    let step = steps.next();
    for (; !step.done; step = steps.next(), pauses++) sorter.sort(Float32Array.of(3, 1, 2), 0);
    expect(pauses).toBeGreaterThan(0);
    expect(step.value.join()).toBe(sorter.sort(depths, 0.5).join());
  });

  it.each([
    ['spread evenly', (share) => share * 200 - 100],
    ['a few steps of float32 apart', (share) => 1000 + share / 100],
    ['crowded together by outliers', (share) => (share < 0.001 ? 1e20 : share)],
    ['all equal', () => 5],
  ])('orders many depths that are %s', (_, depthFor) => {
    const random = seededRandom(1);
    expectExact(
      Float32Array.from({ length: 70_000 }, () => depthFor(random())),
      -50,
    );
  });
});

describe('rotations', () => {
  it('keep lengths and handedness', () => {
    fc.assert(
      fc.property(camera, upAxis, triple(angle), point, point, (lens, up, rotation, a, b) => {
        const { right, down, forward } = cameraAxes(lens, up);
        expect(distance(cross(right, down), forward)).toBeLessThan(1e-12);
        expect(length(forward)).toBeCloseTo(1, 12);
        const turn = (vector) => transformPoint({ ...IDENTITY_TRANSFORM, rotation }, vector);
        expect(length(turn(a))).toBeCloseTo(length(a), 9);
        expect(distance(turn(cross(a, b)), cross(turn(a), turn(b)))).toBeLessThan(1e-8);
      }),
    );
  });

  it.each([
    ['-y', [0, -1, 0]],
    ['y', [0, 1, 0]],
    ['z', [0, 0, 1]],
  ])('show the up axis %s pointing up', (up, direction) => {
    expect(length(add(cameraAxes(DEFAULT_CAMERA, up).down, direction))).toBe(0);
  });

  it('round-trip through a quaternion, at and near the poles too', () => {
    const nearPole = fc
      .tuple(fc.constantFrom(-1, 1), fc.constantFrom(0, 1e-15, 1e-12, 1e-9, -1e-8, 1e-6))
      .map(([side, gap]) => side * (Math.PI / 2 - gap));
    fc.assert(
      fc.property(angle, fc.oneof(angle, nearPole), angle, (pan, pitch, tilt) => {
        expectSameAxes(fromQuaternion(toQuaternion({ pan, pitch, tilt })), { pan, pitch, tilt });
      }),
    );
    const pole = fromQuaternion(toQuaternion({ pan: 1, pitch: Math.PI / 2, tilt: 0 }));
    expect(distance([pole.pan, pole.pitch, pole.tilt], [1, Math.PI / 2, 0])).toBeLessThan(1e-12);
  });

  it('carry a trackball over the pole', () => {
    const start = { pan: 0.4, pitch: 1.5, tilt: 0 };
    expectSameAxes(turnOnScreen(start, [1, 0, 0], 0.3), { ...start, pitch: 1.8 });
  });
});

describe('a view', () => {
  it('unprojects what it projects', () => {
    fc.assert(
      fc.property(camera, viewport, upAxis, point, (lens, size, up, place) => {
        const view = composeView(lens, size, up, 1.5);
        const { x, y, depth, visible } = projectPoint(view, place);
        fc.pre(visible);
        expect(distance(unprojectPoint(view, x, y, depth), place)).toBeLessThan(1e-8);
      }),
    );
  });

  it('has the eye at its origin, wherever the eye is placed', () => {
    fc.assert(
      fc.property(camera, viewport, upAxis, point, (lens, size, up, eye) => {
        const placed = placeEye(lens, eye, up);
        expect(distance(eyePosition(placed, up), eye)).toBeLessThan(1e-9);
        expect(length(toEyeSpace(composeView(placed, size, up), eye))).toBeLessThan(1e-9);
      }),
    );
  });

  it('gives a layer one matrix for its origin, its transform and the camera', () => {
    fc.assert(
      fc.property(
        camera,
        viewport,
        upAxis,
        transform,
        point,
        point,
        (lens, size, up, placing, origin, offset) => {
          const view = composeView(lens, size, up);
          const world = transformPoint(placing, add(origin, offset));
          expect(
            distance(applyMatrix(layerMatrix(view, placing, origin), offset), toEyeSpace(view, world)),
          ).toBeLessThan(1e-8);
          expect(distance(untransformPoint(placing, world), add(origin, offset))).toBeLessThan(1e-8);
        },
      ),
    );
  });

  it('keeps millimetres at map coordinates when the matrix is narrowed to float32', () => {
    const origin = [500_000.123, 5_400_000.456, 300];
    const view = composeView(
      { ...DEFAULT_CAMERA, position: origin, pan: 1, focalLength: 2 },
      { width: 9, height: 9 },
      'z',
    );
    const narrowed = layerMatrix(view, { ...IDENTITY_TRANSFORM, pivot: origin }, origin).map(Math.fround);
    const offset = [0.001, 0.002, 0.003];
    expect(distance(applyMatrix(narrowed, offset), toEyeSpace(view, add(origin, offset)))).toBeLessThan(1e-6);
  });
});

describe('camera moves', () => {
  it('take the short way round, and zoom at an even rate', () => {
    const from = { ...DEFAULT_CAMERA, pan: 3, focalLength: 1 };
    const halfway = interpolateCamera(from, { ...from, pan: -3, focalLength: 100 }, 0.5);
    expectSameAxes(halfway, { ...from, pan: Math.PI });
    expect(halfway.focalLength).toBeCloseTo(10, 9);
  });

  it('hold the spot that they zoom on still', () => {
    const to = { ...DEFAULT_CAMERA, position: [90, 0, 0], focalLength: 30 };
    const spotAt = (share) =>
      projectPoint(
        composeView(interpolateCamera(DEFAULT_CAMERA, to, share), { width: 800, height: 600 }, 'y'),
        [100, 0, 0],
      ).x;
    for (const share of [0.3, 0.6, 1]) expect(spotAt(share)).toBeCloseTo(spotAt(0), 6);
  });

  it('fit a whole box, even a flat one, into the free part of the picture', () => {
    const extent = triple(fc.oneof(fc.constant(0), between(0, 100)));
    fc.assert(
      fc.property(camera, viewport, upAxis, point, extent, (from, size, up, min, sides) => {
        const box = { min, max: add(min, sides) };
        const view = composeView(fitCamera(box, size, from, up), size, up);
        for (const corner of boxCorners(box)) {
          const { x, y, visible } = projectPoint(view, corner);
          expect(visible).toBe(true);
          expect(Math.abs(x - view.centreX)).toBeLessThan(size.width / 2 - Math.abs(size.shift[0]));
          expect(Math.abs(y - view.centreY)).toBeLessThan(size.height / 2 - Math.abs(size.shift[1]));
        }
      }),
    );
  });
});
