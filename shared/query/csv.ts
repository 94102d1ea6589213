export type CsvCell = string | number | bigint | boolean | null | undefined;

/** Starts a CSV file, so that Excel reads it as UTF-8. */
export const CSV_BYTE_ORDER_MARK = '\ufeff';

const STARTS_FORMULA = /^(?:\s*[=+\-@]|[\t\r\n])/;
const PLAIN_NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
/** Semicolons and tabs separate cells in some locales, where an unquoted one could start a formula. */
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** One cell. Numbers stay numbers, and text that a spreadsheet would run as a formula gets a leading `'`. */
export function csvCell(cell: CsvCell): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return '';
  if (typeof cell !== 'string') return String(cell);
  const text = STARTS_FORMULA.test(cell) && !PLAIN_NUMBER.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One row with its line end. */
export function csvRow(cells: readonly CsvCell[]): string {
  return `${cells.map(csvCell).join(',')}\r\n`;
}

/** A whole file, whose first row is the header. */
export function csvFile(rows: readonly (readonly CsvCell[])[]): string {
  return CSV_BYTE_ORDER_MARK + rows.map(csvRow).join('');
}
