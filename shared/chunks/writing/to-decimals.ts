import { type Decimals, MAX_PLACES, MISSING, POWERS } from '../decimals.ts';
import { createScratch } from '../scratch.ts';

const scratch = createScratch();

/** Puts the low 32 bits of each value's steps from zero, and widens `span`. Gives the first place that has no whole steps. */
function countSteps(
  values: Float64Array,
  from: number,
  power: number,
  steps: Int32Array,
  span: Float64Array,
): number {
  let min = span[0];
  let max = span[1];
  let at = from;
  for (const { length } = values; at < length; at++) {
    const value = values[at];
    const whole = Math.floor(value * power + 0.5);
    if (whole / power !== value) break;
    if (whole < min) span[0] = min = whole;
    if (whole > max) span[1] = max = whole;
    steps[at] = whole;
  }
  return at;
}

function subtract(steps: Int32Array, base: number): void {
  for (let at = 0, { length } = steps; at < length; at++) steps[at] = (steps[at] - base) | 0;
}

/** Undefined unless every value comes back equal, within 32 bits of steps. Those serve until the next call. */
export function toDecimals(values: Float64Array): Decimals | undefined {
  const steps = scratch(Int32Array, values.length);
  for (let places = 0; places <= MAX_PLACES; places++) {
    const power = POWERS[places];
    const span = Float64Array.of(Infinity, -Infinity);
    let someMissing = false;
    let end = countSteps(values, 0, power, steps, span);
    for (; Number.isNaN(values[end]); someMissing = true)
      end = countSteps(values, end + 1, power, steps, span);
    const [min, max] = [span[0], span[1]];
    if (!(max - min < MISSING - 2)) return undefined;
    if (end < values.length) continue;
    const base = min <= max ? min : 0;
    subtract(steps, base | 0);
    if (someMissing)
      for (let at = 0; at < steps.length; at++) if (Number.isNaN(values[at])) steps[at] = MISSING;
    return { places, base, steps: new Uint32Array(steps.buffer, 0, steps.length) };
  }
  return undefined;
}
