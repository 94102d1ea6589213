import { type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook, { type Sheet } from 'read-excel-file/universal';
import type { Place } from '../format-error.ts';
import { FREE_EXPANSION_BYTES, grouped, MAX_EXPANSION, MAX_WORKBOOK_BYTES } from '../limits.ts';

/** The library sets memory aside for every cell up to the last row and column, empty or not. */
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 2 ** 20;
const PIECE_CHARACTERS = 2 ** 23;
const XML_PART = /\.(xml|rels)$/;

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
function unzipWorkbook(place: Place, zip: Uint8Array): Unzipped {
  const entries: { name: string; originalSize: number }[] = [];
  unzipSync(zip, { filter: (entry) => entries.push(entry) < 0 });
  if (!entries.some(({ name }) => name === 'xl/workbook.xml')) {
    const known = OTHER_ZIPS.find(([pattern]) => entries.some(({ name }) => pattern.test(name)));
    throw place.fail(known?.[1] ?? 'this is a zip; unpack it first');
  }
  const size = entries.reduce(
    (sum, { name, originalSize }) => sum + (XML_PART.test(name) ? originalSize : 0),
    0,
  );
  if (size > Math.min(MAX_WORKBOOK_BYTES, FREE_EXPANSION_BYTES + MAX_EXPANSION * zip.length))
    throw place.fail(
      `the workbook unzips to ${grouped(size)} bytes, which is over the limit; save the sheet as CSV`,
    );
  return unzipSync(zip, { filter: ({ name }) => XML_PART.test(name) });
}

/** A sheet's XML as whole sheets of fewer rows, each numbered from 1, and last as one of none. */
function cutSheet(sheet: string): (() => string)[] {
  const cuts: number[] = [];
  const rowStart = /<(\w+:)?row[\s>]/g;
  for (let found = rowStart.exec(sheet); found; found = rowStart.exec(sheet)) {
    cuts.push(found.index);
    rowStart.lastIndex = found.index + PIECE_CHARACTERS;
  }
  if (cuts.length === 0) return [() => sheet];
  const end = sheet.lastIndexOf('<', sheet.lastIndexOf('sheetData>'));
  const around = (rows: string): string => sheet.slice(0, cuts[0]) + rows + sheet.slice(end);
  const pieces = cuts.map((cut, at) => (): string => {
    const rows = sheet.slice(cut, cuts[at + 1] ?? end);
    if (at === 0) return around(rows);
    const before = Number(/ r="(\d+)"/.exec(rows)?.[1] ?? 1) - 1;
    return around(rows.replace(/( r="[A-Z]*)(\d+)(?="[^<>]*>)/g, (_, start, row) => start + (row - before)));
  });
  return [...pieces, () => around('')];
}

/** Every sheet's cells. The library slows down and then overflows the stack on a long sheet, so it gets pieces. */
export async function readSheets(place: Place, zip: Uint8Array): Promise<Sheet[]> {
  const parts = unzipWorkbook(place, zip);
  const texts = Object.entries(parts)
    .filter(([path]) => /^xl\/worksheets\/[^/]+\.xml$/.test(path))
    .map(([path, { buffer, byteOffset, length }]) => ({
      path,
      text: Buffer.from(buffer, byteOffset, length).toString('latin1'),
    }));
  const cells = texts.reduce((sum, { text }) => sum + spannedCells(place, text), 0);
  if (cells > MAX_CELLS)
    throw place.fail(
      `the sheets span ${grouped(cells)} cells; clear those far from the table, or save it as CSV`,
    );
  const cut = texts.map(({ path, text }) => ({ path, pieces: cutSheet(text) }));
  const rounds = Math.max(1, ...cut.map(({ pieces }) => pieces.length - 1));
  let sheets: Sheet[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const { path, pieces } of cut)
      parts[path] = Buffer.from(pieces[Math.min(round, pieces.length - 1)](), 'latin1');
    const read = await readWorkbook(zipSync(parts, { level: 0 }));
    sheets = read.map(({ sheet, data }, at) => ({ sheet, data: (sheets[at]?.data ?? []).concat(data) }));
  }
  return sheets;
}
