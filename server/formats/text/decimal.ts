import { MINUS, PLUS, POINT, ZERO } from './characters.ts';

/** Every power of ten that a float64 holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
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
 * The nearest float64 to a decimal number, or NaN if the bytes are anything else. Fortran's `1.5D3` counts.
 * Whole digits and a power of ten that are both exact need only one rounding (Clinger, 1990).
 */
export function parseDecimal(bytes: Buffer, start: number, end: number, point = POINT): number {
  let index = start;
  const sign = bytes[index];
  if (sign === MINUS || sign === PLUS) index++;
  const first = index;
  let digits = 0;
  let pointAt = -1;
  for (; index < end; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (digit === point - ZERO && pointAt < 0) pointAt = index;
    else break;
  }
  if (index - first <= (pointAt < 0 ? 0 : 1)) return Number.NaN;
  let exponent = pointAt < 0 ? 0 : pointAt + 1 - index;
  if (index < end) exponent += parseExponent(bytes, index, end);
  if (digits <= Number.MAX_SAFE_INTEGER - 10 && exponent >= -22 && exponent <= 22) {
    const size = exponent < 0 ? digits / POWERS_OF_TEN[-exponent] : digits * POWERS_OF_TEN[exponent];
    return sign === MINUS ? -size : size;
  }
  return Number.isNaN(exponent) ? Number.NaN : parseLong(bytes, start, end);
}

function parseExponent(bytes: Buffer, start: number, end: number): number {
  const letter = bytes[start] | LOWER_CASE;
  const sign = bytes[start + 1];
  let index = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  if ((letter !== LETTER_E && letter !== LETTER_D) || index >= end) return Number.NaN;
  let exponent = 0;
  for (; index < end; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 > 9) return Number.NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}

function parseLong(bytes: Buffer, start: number, end: number): number {
  const text = bytes.toString('latin1', start, end);
  const value = Number(text);
  return Number.isNaN(value) ? Number(text.replace(',', '.').replace(/d/i, 'e')) : value;
}

export function parseNumber(text: string, point = POINT): number {
  const bytes = Buffer.from(text);
  return parseDecimal(bytes, 0, bytes.length, point);
}
