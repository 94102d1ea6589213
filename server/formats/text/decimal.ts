import * as characters from './characters.ts';

// The engine folds a module's own constants into hot loops, but not imported ones.
const { LOWER_CASE, MINUS, PLUS, POINT, SPACE, ZERO } = characters;

/** Every power of ten that a float64 holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const SPLITTER = 2 ** 27 + 1;
const CAPITAL_D = 68;

const LETTER_D = 100;
const LETTER_E = 101;

const MISSING =
  /^(|[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#(inf|ind|qnan)\d*)|n\/?a|<na>|null|none|#(n\/a|nv|[a-z/0]+[!?])|[-–—.?]|\*+)$/i;

/** Whether the text is one of the usual ways to write that there is no finite number. */
export function meansMissing(text: string): boolean {
  return MISSING.test(text);
}

/**
 * Reads the decimal number that starts at `start` into `values[slot]`, as the nearest float64, and gives the index
 * after it. The value is NaN if no number starts there. Fortran's `1.5D3` counts.
 */
export function scanDecimal(
  bytes: Buffer,
  start: number,
  end: number,
  point: number,
  values: Float64Array,
  slot: number,
): number {
  let byte = bytes[start];
  const negative = +(byte === MINUS);
  const first = (start + (negative | +(byte === PLUS))) | 0;
  let index = first;
  // Most numbers' two parts fit 32 bits each, whose arithmetic is several times quicker.
  let whole = 0;
  for (byte = bytes[index]; index < end && (byte - ZERO) >>> 0 <= 9; byte = bytes[index]) {
    whole = (Math.imul(whole, 10) + byte - ZERO) | 0;
    index = (index + 1) | 0;
  }
  const digits = index - first;
  let fraction = 0;
  let decimals = 0;
  if (byte === point && index < end) {
    for (byte = bytes[++index]; index < end && (byte - ZERO) >>> 0 <= 9; byte = bytes[index]) {
      fraction = (Math.imul(fraction, 10) + byte - ZERO) | 0;
      index = (index + 1) | 0;
    }
    decimals = index - first - digits - 1;
  }
  if (digits > 9 || decimals > 9 || (digits + decimals - 1) >>> 0 >= 15 || (byte >= CAPITAL_D && index < end))
    return scanLong(bytes, start, first, index, end, decimals, values, slot);
  const power = POWERS_OF_TEN[decimals];
  values[slot] = (1 - 2 * negative) * ((whole * power + fraction) / power);
  return index;
}

/** The rest of `scanDecimal`, for many digits, none or an exponent. The digits lie from `first` to `last`. */
function scanLong(
  bytes: Buffer,
  start: number,
  first: number,
  last: number,
  end: number,
  decimals: number,
  values: Float64Array,
  slot: number,
): number {
  if (last === first || (last === first + 1 && bytes[first] < ZERO)) {
    values[slot] = Number.NaN;
    return last;
  }
  let index = last;
  let exponent = 0;
  const letter = bytes[last] | LOWER_CASE;
  if (last < end && (letter === LETTER_E || letter === LETTER_D)) {
    const sign = bytes[last + 1];
    for (
      let at = sign === MINUS || sign === PLUS ? last + 2 : last + 1;
      at < end && (bytes[at] - ZERO) >>> 0 <= 9;
      index = ++at
    ) {
      exponent = Math.min(exponent * 10 + bytes[at] - ZERO, 1e8);
    }
    if (sign === MINUS) exponent = -exponent;
  }
  exponent -= decimals;
  let high = 0;
  let low = 0;
  let lowDigits = 0;
  for (let at = first; at < last; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0) continue;
    if (high < 1e14) high = high * 10 + digit;
    else {
      low = low * 10 + digit;
      lowDigits++;
    }
  }
  const quick = nearestFloat(high, low, lowDigits, exponent);
  values[slot] = Number.isNaN(quick)
    ? Number(`${bytes.toString('latin1', first, last).replace(/[.,]/, '')}e${exponent}`)
    : quick;
  if (bytes[start] === MINUS) values[slot] *= -1;
  return index;
}

/** The digits `high` and then `low`, times a power of ten, or NaN if that takes the engine's own parser. */
function nearestFloat(high: number, low: number, lowDigits: number, exponent: number): number {
  if (Math.abs(exponent) > 22 || lowDigits > 7) return Number.NaN;
  const power = POWERS_OF_TEN[Math.abs(exponent)];
  // Digits and a power that are both exact need only one rounding (Clinger, 1990).
  if (lowDigits === 0) return exponent < 0 ? high / power : high * power;
  if (exponent > 0) return Number.NaN;
  // Otherwise the exact remainder of a first quotient corrects it, unless the result is too near a tie to call.
  const shift = POWERS_OF_TEN[lowDigits];
  const quotient = (high * shift) / power;
  const remainder =
    high * shift - quotient * power + (productError(high, shift) + low) - productError(quotient, power);
  const correction = remainder / power;
  const value = quotient + correction * (1 + 1e-7);
  return value === quotient + correction * (1 - 1e-7) ? value : Number.NaN;
}

/** What rounding takes from `a * b` (Dekker, 1971). */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

const parsed = new Float64Array(1);

/** The number that the bytes spell, or NaN if they are anything else. */
export function parseDecimal(bytes: Buffer, start: number, end: number, point = POINT): number {
  return start < end && scanDecimal(bytes, start, end, point, parsed, 0) === end ? parsed[0] : Number.NaN;
}

/** The number in a field of fixed width, which spaces may fill out. */
export function parsePadded(bytes: Buffer, start: number, end: number): number {
  let index = start;
  while (index < end && bytes[index] <= SPACE) index++;
  if (index >= end) return Number.NaN;
  index = scanDecimal(bytes, index, end, POINT, parsed, 0);
  while (index < end && bytes[index] <= SPACE) index++;
  return index === end ? parsed[0] : Number.NaN;
}

export function parseNumber(text: string, point = POINT): number {
  // Reading past the end of an array would slow `scanDecimal` down for good.
  const bytes = Buffer.from(`${text} `);
  return parseDecimal(bytes, 0, bytes.length - 1, point);
}
