/** Float64 values that are short decimals, as those read from text are: `(base + steps[i]) / 10^places`. */
export interface Decimals {
  places: number;
  base: number;
  steps: Uint32Array;
}

/** Every power of ten up to this is exact in float64, so the division gives what parsing the text gave. */
export const MAX_PLACES = 22;
export const MISSING = 0xffffffff;

export const POWERS = Array.from({ length: MAX_PLACES + 1 }, (_, places) => Number(`1e${places}`));

export function fromDecimals({ places, base, steps }: Decimals): Float64Array {
  const power = POWERS[places];
  const values = new Float64Array(steps.length);
  for (let at = 0, { length } = steps; at < length; at++) {
    values[at] = steps[at] === MISSING ? Number.NaN : (base + steps[at]) / power;
  }
  return values;
}
