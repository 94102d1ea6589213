import { MINUS, PLUS, POINT, ZERO } from './characters.ts';

/** Every power of ten that a float64 holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const SPLITTER = 2 ** 27 + 1;
const CAPITAL_D = 68;
const LOWER_CASE = 32;
const LETTER_D = 100;
const LETTER_E = 101;

const MISSING =
  /^(|[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#(inf|ind|qnan)\d*)|n\/?a|<na>|null|none|#[a-z/0]+[!?]?|[-–—.?]|\*+)$/i;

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
  const sign = bytes[start];
  const first = sign === MINUS || sign === PLUS ? start + 1 : start;
  let index = first;
  let pointAt = -1;
  // Most numbers fit 32 bits, whose arithmetic is several times quicker.
  let digits = 0;
  for (; index < end; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 <= 9) digits = (Math.imul(digits, 10) + digit) | 0;
    else if (digit === point - ZERO && pointAt < 0) pointAt = index;
    else break;
  }
  const length = pointAt < 0 ? index - first : index - first - 1;
  const decimals = pointAt < 0 ? 0 : index - pointAt - 1;
  if (length === 0) values[slot] = Number.NaN;
  else if (length > 9 || (index < end && bytes[index] >= CAPITAL_D))
    index = scanLong(bytes, first, index, end, decimals, values, slot);
  else values[slot] = digits / POWERS_OF_TEN[decimals];
  values[slot] *= sign === MINUS ? -1 : 1;
  return index;
}

/** The rest of `scanDecimal`, for many digits or an exponent. The digits lie from `first` to `last`. */
function scanLong(
  bytes: Buffer,
  first: number,
  last: number,
  end: number,
  decimals: number,
  values: Float64Array,
  slot: number,
): number {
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

export function parseNumber(text: string, point = POINT): number {
  const bytes = Buffer.from(text);
  return parseDecimal(bytes, 0, bytes.length, point);
}
