import { COMMA, POINT } from './characters.ts';
import { parseNumber } from './decimal.ts';

/** How a file writes its numbers. */
export interface Notation {
  point: number;
  /** Whether the other of point and comma groups thousands. */
  grouped: boolean;
  /** Whether a comma is a decimal mark as well as the point. */
  either?: boolean;
}

export const PLAIN: Notation = { point: POINT, grouped: false };

/** Most of the cells in a table's sample are one of these, which are quick to tell. */
const PLAIN_NUMERAL = /^-?\d+(\.\d+)?$/;
const TWO_DECIMALS = /\.\d+[,;]-?\d+\./;

const SIGN =
  /^([-+]?)(?:[A-Z]{0,2}\p{Sc}|(?:EUR|USD|GBP|CHF)(?=\s))\s?|\s?(?:[%‰°\p{Sc}]|(?<=\s)(?:EUR|USD|GBP|CHF))$/u;
const SPACE_GROUPS = /^[-+]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d+)?$/;
const COMMA_GROUPS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const POINT_GROUPS = /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;

/** Reads a number as a spreadsheet shows it: with grouped thousands, a true minus sign, hard spaces, `%` or `€`. */
export function parseWritten(written: string, { point, grouped, either }: Notation): number {
  if (point === POINT && PLAIN_NUMERAL.test(written)) return Number(written);
  const text = written.trim().replace(/^[−–]/, '-').replace(SIGN, '$1');
  if (SPACE_GROUPS.test(text)) return parseNumber(text.replace(/[\s'’]/g, ''), point);
  if (grouped && (point === POINT ? COMMA_GROUPS : POINT_GROUPS).test(text)) {
    return parseNumber(text.replaceAll(point === POINT ? ',' : '.', ''), point);
  }
  return parseNumber(either ? text.replace(',', '.') : text, point);
}

/** Undoes the full-width digits of East Asian keyboards and the accountant's negatives, `(12.5)` and `12.5-`. */
export function plainNumeral(text: string): string {
  if (PLAIN_NUMERAL.test(text)) return text;
  return text.normalize('NFKC').replace(/^\((\p{Sc}?[\d.,]+%?)\)$|^([\d.,]+)-$/u, '-$1$2');
}

/** What a number means whatever the file's notation, or NaN if that decides it, as for `1,234`. */
export function parseUnambiguous(text: string): number {
  const withPoint = parseWritten(text, { point: POINT, grouped: true });
  const withComma = parseWritten(text, { point: COMMA, grouped: true });
  if (Number.isNaN(withPoint)) return withComma;
  return Number.isNaN(withComma) || withComma === withPoint ? withPoint : Number.NaN;
}

export function isNumeral(text: string): boolean {
  if (!/\d/.test(text)) return false;
  if (PLAIN_NUMERAL.test(text) || TWO_DECIMALS.test(text)) return PLAIN_NUMERAL.test(text);
  return [POINT, COMMA].some((point) => !Number.isNaN(parseWritten(text, { point, grouped: true })));
}
