import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { decodeMotion, encodeMotion, FIELD, toMotion, toPose } from '#shared/protocol/motion';
import {
  createTrack,
  ENTRY_BYTES,
  readFrame,
  trackFromJson,
  writeEntry,
} from '#shared/protocol/motion-codec';
import { CameraBuffer } from '#shared/sync/camera-buffer';

fc.configureGlobal({ seed: 7, numRuns: 200 });

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const vector = (size: number) => fc.tuple(between(-size, size), between(-size, size), between(-size, size));
const camera = fc.record({
  position: fc.oneof(vector(1e-6), vector(10), vector(1e7)),
  pan: between(-7, 7),
  pitch: between(-2, 2),
  tilt: between(-7, 7),
  focalLength: fc.constantFrom(1e-6, 50, 60, 100, 1e7),
  fov: fc.constantFrom(0.7, 0.7, 0.7, 0.1),
  near: fc.constant(null),
  orthographic: fc.constant(false),
});
const pose = fc.record(
  { camera: fc.option(camera), aspect: fc.constant(1.5), pointer: fc.option(vector(10), { freq: 2 }) },
  { noNullPrototype: true },
);

const orbit = (time: number) => ({ ...DEFAULT_CAMERA, pan: ((time / 1000) * Math.PI) / 2 });

test('P1: a pose reaches the server unchanged', () => {
  fc.assert(
    fc.property(
      pose,
      (sent) => void expect(toPose(decodeMotion(encodeMotion(toMotion(sent, 5))))).toEqual(sent),
    ),
  );
});

test('P3: a receiver who joins at any point holds what the server holds, within a pixel of the truth', () => {
  fc.assert(
    fc.property(
      fc.array(pose, { minLength: 2, maxLength: 30 }),
      fc.nat(300),
      fc.nat(5),
      (poses, slot, joinAt) => {
        const motions = poses.map((each, index) => toMotion(each, index * 33));
        const [track, slots, bytes] = [createTrack(motions[0]), new Map(), new Uint8Array(ENTRY_BYTES)];
        for (const [index, motion] of motions.entries()) {
          if (index === joinAt) slots.set(slot, { track: trackFromJson(JSON.parse(JSON.stringify(track))) });
          const frame = bytes.subarray(0, writeEntry(bytes, 0, slot, track, motion, false));
          const plain = (values: number[]) => values.map((value) => value + 0);
          readFrame(frame, slots, (known) => expect(plain(known.track.values)).toEqual(plain(track.values)));
          const error = (field: number) => Math.abs(track.values[field] - motion[field]) || 0;
          const pixel = (motion[FIELD.focalLength] * motion[FIELD.fov]) / 720 || 0;
          expect(Math.max(error(FIELD.x), error(FIELD.pointerZ))).toBeLessThanOrEqual(pixel);
          expect(error(FIELD.pan)).toBeLessThan(0.0002);
          expect(track.values.map(Number.isNaN)).toEqual(motion.map(Number.isNaN));
        }
      },
    ),
  );
});

test('P3: a steady orbit costs a few bytes a frame', () => {
  const motionAt = (time: number) => toMotion({ camera: orbit(time), aspect: 1, pointer: null }, time);
  const [track, bytes] = [createTrack(motionAt(0)), new Uint8Array(ENTRY_BYTES)];
  const sizes = [50, 100, 150, 200].map((time) => writeEntry(bytes, 0, 0, track, motionAt(time), false));

  expect(Math.max(...sizes.slice(1))).toBeLessThanOrEqual(3);
});

test("P3: at a crowd's rate, with 50 ms of jitter, a follower stays within 0.5° of a 90°/s orbit, 200 ms behind", () => {
  const [random, buffer, lag, transit, clockError] = [seededRandom(1), new CameraBuffer(), 160, 20, 1e6];
  const arrivals = Array.from({ length: 18 }, (_, index) => ({
    time: index * 100,
    arrival: index * 100 + transit + (index % 6 && 50 * random()),
  }));
  for (let now = 0; now < 1700; now += 4) {
    while (arrivals[0]?.arrival <= now) {
      const { time, arrival } = arrivals.shift();
      buffer.add(time + clockError, orbit(time), arrival, lag);
    }
    if (now < 200) continue;
    const stray = buffer.at(now, lag).camera.pan - orbit(now - lag - transit).pan;
    expect((Math.abs(stray) * 180) / Math.PI).toBeLessThan(0.5);
  }
});

test('a camera that moves after a rest starts from where it stood, and ends at rest', () => {
  const buffer = new CameraBuffer();
  buffer.add(0, orbit(0), 10, 100);
  buffer.add(60_000, orbit(1000), 60_010, 100);

  expect(buffer.at(60_010, 100)).toEqual({ camera: orbit(0), moving: true });
  expect(buffer.at(60_085, 100).camera.pan).toBeCloseTo(orbit(500).pan);
  expect(buffer.at(60_110, 100)).toEqual({ camera: orbit(1000), moving: false });
});
