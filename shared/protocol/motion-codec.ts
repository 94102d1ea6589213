import { BallroomError } from './errors.ts';
import { encodeMotion, FIELD, FIELD_COUNT, MOTION_BYTES, type Motion, motionFromJson } from './motion.ts';

/**
 * What every receiver holds of one viewer's motion. The server keeps the same, and encodes against it, so
 * that rounding never adds up. `steps` are the last moves: a steady move repeats them and costs no bytes.
 */
export interface Track {
  values: Motion;
  steps: number[];
}

/** A track in JSON. */
export interface TrackState {
  values: (number | null)[];
  steps: number[];
}

/** The fields up to `near` move in steps. A change in any other takes a key entry. */
const STEPPED_FIELDS = FIELD.near + 1;
const ANGLE_STEP = (2 * Math.PI) / 16384;
const MOST_STEPS = 2 ** 20;
/** No entry is longer than a key entry. */
export const ENTRY_BYTES = MOTION_BYTES + 3;

export function createTrack(motion: Motion): Track {
  return { values: motion.slice(), steps: new Array(STEPPED_FIELDS).fill(0) };
}

export function trackFromJson({ values, steps }: TrackState): Track {
  return { values: motionFromJson(values), steps };
}

/** About a third of a pixel at the pivot of a 720-pixel picture, at any zoom. */
function lengthStep(values: Motion): number {
  return (values[FIELD.focalLength] * Math.min(values[FIELD.fov], 1)) / 2048;
}

function stepOf(field: number, length: number): number {
  if (field === FIELD.time) return 1;
  return field === FIELD.pan || field === FIELD.pitch || field === FIELD.tilt ? ANGLE_STEP : length;
}

const wanted = new Int32Array(STEPPED_FIELDS);

/** Fills `wanted` with the steps from `values` to `motion`, or says that steps cannot get there. */
function findSteps(values: Motion, motion: Motion): boolean {
  const length = lengthStep(values);
  // After a large zoom in, the old step would be coarse in the new picture.
  if (!(lengthStep(motion) > length / 4)) return false;
  for (let field = 0; field < FIELD_COUNT; field++) {
    const same = Object.is(motion[field], values[field]);
    if (field < STEPPED_FIELDS) {
      const steps = same ? 0 : Math.round((motion[field] - values[field]) / stepOf(field, length));
      if (!(Math.abs(steps) < MOST_STEPS)) return false;
      wanted[field] = steps;
    } else if (!same) return false;
  }
  return true;
}

function advance({ values, steps }: Track): void {
  const length = lengthStep(values);
  for (let field = 0; field < STEPPED_FIELDS; field++) {
    if (steps[field] !== 0) values[field] += steps[field] * stepOf(field, length);
  }
}

function writeVarint(bytes: Uint8Array, start: number, value: number): number {
  let offset = start;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[offset++] = (rest & 127) | 128;
  bytes[offset++] = rest;
  return offset;
}

/** Writes one entry of a motion frame at `start`, moves the track as receivers will, and gives the entry's end. */
export function writeEntry(
  bytes: Uint8Array,
  start: number,
  slot: number,
  track: Track,
  motion: Motion,
  exact: boolean,
): number {
  if (exact || !findSteps(track.values, motion)) {
    const offset = writeVarint(bytes, start, 2 * slot + 1);
    bytes.set(encodeMotion(motion), offset);
    Object.assign(track, createTrack(motion));
    return offset + MOTION_BYTES;
  }
  const { steps } = track;
  let mask = 0;
  for (let field = 0; field < STEPPED_FIELDS; field++) if (wanted[field] !== steps[field]) mask |= 1 << field;
  let offset = writeVarint(bytes, writeVarint(bytes, start, 2 * slot), mask);
  for (let field = 0; field < STEPPED_FIELDS; field++) {
    const change = wanted[field] - steps[field];
    if (change !== 0) offset = writeVarint(bytes, offset, (change << 1) ^ (change >> 31));
    steps[field] = wanted[field];
  }
  advance(track);
  return offset;
}

/** Moves the tracks that a frame names, and calls `moved` for each. Entries for unknown slots are skipped. */
export function readFrame<Known extends { track: Track }>(
  bytes: Uint8Array,
  slots: ReadonlyMap<number, Known>,
  moved: (known: Known) => void,
): void {
  let offset = 0;
  const take = (count: number): number => {
    if (offset + count > bytes.length)
      throw new BallroomError('invalid', 'A motion frame ends in mid-entry.');
    offset += count;
    return offset - count;
  };
  const readVarint = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[take(1)];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  while (offset < bytes.length) {
    const header = readVarint();
    const known = slots.get(header >>> 1);
    if (header & 1) {
      const view = new DataView(bytes.buffer, bytes.byteOffset + take(MOTION_BYTES));
      const motion = Array.from({ length: FIELD_COUNT }, (_, field) => view.getFloat64(8 * field, true));
      if (known) known.track = createTrack(motion);
    } else {
      const mask = readVarint();
      for (let field = 0; field < STEPPED_FIELDS; field++) {
        const zigzag = mask & (1 << field) ? readVarint() : 0;
        if (known) known.track.steps[field] += (zigzag >>> 1) ^ -(zigzag & 1);
      }
      if (known) advance(known.track);
    }
    if (known) moved(known);
  }
}
