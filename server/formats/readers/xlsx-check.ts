import type { Place } from '../format-error.ts';
import { FREE_EXPANSION_BYTES, grouped, MAX_EXPANSION } from '../limits.ts';

/** Unzipped. The library makes one string of a sheet, and V8's strings end at 512 MiB. */
export const MAX_WORKBOOK_BYTES = 0.5e9;
/** The library sets memory aside for every cell up to the last row and column, empty or not. */
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 2 ** 20;

/** Other zips, by a file that they hold. */
const OTHER_ZIPS: [RegExp, string][] = [
  [/\.npy$/, 'this is NPZ; save the array alone with numpy.save'],
  [/^xl\/workbook\.bin$/, 'this is XLSB; save it as XLSX or CSV'],
  [/^content\.xml$/, 'this is ODS or another OpenDocument; save it as XLSX or CSV'],
  [/^Index\/Document\.iwa$/, 'this is a Numbers document; export it as XLSX or CSV'],
  [/^(word|ppt)\//, 'this is a Word or PowerPoint document; copy its table into a workbook'],
];

/** How many cells lie up to the last row and the last column that has a value. */
function spannedCells(place: Place, sheet: string): number {
  let [rows, columns] = [0, 1];
  for (const [, row] of sheet.matchAll(/row r="(\d+)"[^>/]*>/g)) rows = Math.max(rows, Number(row));
  for (const [, letters] of sheet.matchAll(/c r="([A-Z]{2,})\d+"[^>/]*>/g))
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
  if (rows > MAX_ROWS) throw place.fail(`a sheet has ${grouped(rows)} rows, which no workbook can`);
  return rows * columns;
}

/** Refuses a zip that is no workbook, or one that would take far more memory than its data needs. */
export async function checkWorkbook(place: Place, zip: Uint8Array): Promise<void> {
  const { unzipSync } = await import('fflate');
  const entries: { name: string; originalSize: number }[] = [];
  unzipSync(zip, { filter: (entry) => entries.push(entry) < 0 });
  if (!entries.some(({ name }) => name === 'xl/workbook.xml')) {
    const known = OTHER_ZIPS.find(([pattern]) => entries.some(({ name }) => pattern.test(name)));
    throw place.fail(known?.[1] ?? 'this is a zip; unpack it first');
  }
  const size = entries.reduce(
    (sum, { name, originalSize }) => sum + (/\.(xml|rels)$/.test(name) ? originalSize : 0),
    0,
  );
  if (size > Math.min(MAX_WORKBOOK_BYTES, FREE_EXPANSION_BYTES + MAX_EXPANSION * zip.length))
    throw place.fail(
      `the workbook unzips to ${grouped(size)} bytes, which is over the limit; save the sheet as CSV`,
    );
  const sheets = Object.values(
    unzipSync(zip, { filter: ({ name }) => /^xl\/worksheets\/[^/]+\.xml$/.test(name) }),
  );
  const cells = sheets.reduce(
    (sum, { buffer, byteOffset, length }) =>
      sum + spannedCells(place, Buffer.from(buffer, byteOffset, length).toString('latin1')),
    0,
  );
  if (cells > MAX_CELLS)
    throw place.fail(
      `the sheets span ${grouped(cells)} cells; clear those far from the table, or save it as CSV`,
    );
}
