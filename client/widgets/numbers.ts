/** A number of no more figures than this was typed or read from a file. Longer ones were computed. */
const MOST_TYPED_FIGURES = 11;

/**
 * A number for a field: all of a typed one, and of a computed one enough to resolve a thousandth of `span`, the
 * width of the range that it lies in.
 */
export function formatNumber(value: number, span = Infinity): string {
  const typed = Number(value.toPrecision(MOST_TYPED_FIGURES));
  if (typed === Number(value.toPrecision(15))) return String(typed);
  const scale = Math.min(Math.abs(value), span || Infinity, 99);
  const figures = 4 + Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(scale));
  return String(Number(value.toPrecision(Math.min(15, figures))));
}

/** A coordinate to the decimals of the `step` in which its file holds it. */
export function formatCoordinate(value: number, step?: number): string {
  const [digits, exponent] = (step ?? 0).toExponential().split('e');
  const places = (digits.split('.')[1] ?? '').length - Number(exponent);
  return String(step && places <= 20 ? Number(value.toFixed(Math.max(0, places))) : value);
}

/**
 * Reads a number as people type it, or gives NaN. A comma or a point may be the decimal mark or part thousands. Where
 * it could be either, as in `2,400`, a point is the decimal mark, and so is a comma in a language that writes one.
 */
export function parseNumber(typed: string, language?: string): number {
  const text = typed.replace(/[\s_'’]/g, '').replaceAll('−', '-');
  const writesComma = (0.5).toLocaleString(language).includes(',');
  const commaGroups = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const pointGroups = /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(text);
  const hasOneMark = text.split(/[.,]/).length === 2;
  if (commaGroups && !(hasOneMark && writesComma)) return Number(text.replaceAll(',', ''));
  const plain = (pointGroups && !hasOneMark ? text.replaceAll('.', '') : text).replace(',', '.');
  return /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain))
    ? Number(plain)
    : Number.NaN;
}
