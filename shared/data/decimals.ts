import { createScratch } from './scratch.ts';

/** Float64 values that are short decimals, as those read from text are: `(base + steps[i]) / 10^places`. */
export interface Decimals {
  places: number;
  base: number;
  steps: Uint32Array;
}

/** Every power of ten up to this is exact in float64, so the division gives what parsing the text gave. */
export const MAX_PLACES = 22;
const MISSING = 0xffffffff;

const scratch = createScratch();

function powerOfTen(places: number): number {
  return Number(`1e${places}`);
}

/** Undefined unless every value comes back equal, within 32 bits of steps. Those serve until the next call. */
export function toDecimals(values: Float64Array): Decimals | undefined {
  let places = 0;
  let power = 1;
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (Number.isNaN(value)) continue;
    while (Math.round(value * power) / power !== value) {
      if (++places > MAX_PLACES) return undefined;
      power = powerOfTen(places);
    }
    if (value < min) min = value;
    if (value > max) max = value;
    if (!((max - min) * power < MISSING - 2)) return undefined;
  }
  const base = min <= max ? Math.round(min * power) : 0;
  const steps = scratch(Uint32Array, values.length);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    steps[at] = Number.isNaN(value) ? MISSING : Math.round(value * power) - base;
    if (steps[at] !== MISSING && (base + steps[at]) / power !== value) return undefined;
  }
  return { places, base, steps };
}

export function fromDecimals({ places, base, steps }: Decimals): Float64Array {
  const power = powerOfTen(places);
  const values = new Float64Array(steps.length);
  for (let at = 0; at < steps.length; at++) {
    values[at] = steps[at] === MISSING ? Number.NaN : (base + steps[at]) / power;
  }
  return values;
}
