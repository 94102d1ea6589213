import { type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook, { readSheet, type Sheet } from 'read-excel-file/universal';
import type { Place } from '../format-error.ts';
import { FREE_EXPANSION_BYTES, grouped, MAX_EXPANSION, MAX_WORKBOOK_BYTES } from '../limits.ts';

/** The library sets memory aside for every cell up to the last row and column, empty or not. */
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 2 ** 20;
const PIECE_BYTES = 2 ** 22;
const STRINGS = 'xl/sharedStrings.xml';
/** A cell that holds the number of a shared string, perhaps after a formula. */
const STRING_CELL =
  /(\st=["']s["'][^<>]*>\s*(?:<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?\s*)?<(?:\w+:)?v\b[^<>]*>\s*)(\d+)/g;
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

/** XML cut where some elements start: what lies around them all, and the text from each cut to the next. */
interface Cut {
  count: number;
  piece(at: number): string;
  around(inner: string): string;
}

/** Cuts before elements of this name, at least `spacing` bytes apart. `parent` holds them. */
function cutBefore(part: Uint8Array, name: string, parent: string, spacing: number): Cut {
  const bytes = Buffer.from(part.buffer, part.byteOffset, part.length);
  const text = (from: number, to?: number): string => bytes.toString('latin1', from, to);
  const opening = new RegExp(`<(\\w+:)?${name}(?=[\\s>/])`).exec(text(0, PIECE_BYTES));
  const end = bytes.lastIndexOf('<', bytes.lastIndexOf(`${parent}>`));
  if (!opening || end < opening.index) return { count: 0, piece: () => '', around: () => text(0) };
  const cuts: number[] = [];
  for (let at = opening.index; at >= 0 && at < end; at = bytes.indexOf(opening[0], at + spacing))
    cuts.push(at);
  return {
    count: cuts.length,
    piece: (at) => (at < cuts.length ? text(cuts[at], cuts[at + 1] ?? end) : ''),
    around: (inner) => text(0, cuts[0]) + inner + text(end),
  };
}

/** The library fills in the rows before a piece's first, so those of a later piece are numbered from 1. */
function renumbered(rows: string): string {
  let [before, row] = [-1, 0];
  return rows.replace(/(<(?:\w+:)?row)(\s[^<>]*)?>/g, (tag, opening, attributes = '') => {
    row = Number(/\sr=["'](\d+)/.exec(attributes)?.[1] ?? row + 1);
    if (before < 0) before = row - 1;
    return `${opening} r="${row - before}"${tag.endsWith('/>') ? '/' : ''}>`;
  });
}

export interface Workbook {
  /** The first piece of every sheet. */
  heads: Sheet[];
  /** The pieces of a sheet after its first. */
  rest(sheet: string): AsyncGenerator<Sheet['data']>;
}

/** The library holds all that it reads, slows down and then overflows the stack on a long sheet, so it gets pieces. */
export async function openWorkbook(place: Place, zip: Uint8Array): Promise<Workbook> {
  const parts = unzipWorkbook(place, zip);
  const sheets = Object.entries(parts)
    .filter(([path]) => /^xl\/worksheets\/[^/]+\.xml$/.test(path))
    .map(([path, part]) => ({ path, cut: cutBefore(part, 'row', 'sheetData', PIECE_BYTES) }));
  // Each piece would have the library read all of a long list of strings again, so it gets only its own.
  const strings =
    parts[STRINGS]?.length > PIECE_BYTES / 8 ? cutBefore(parts[STRINGS], 'si', 'sst', 1) : undefined;

  function zipOfPieces(at: number, spanned: { cells: number }): Uint8Array {
    const pieces = { ...parts };
    const used = new Map<number, number>();
    const ownNumber = (_: string, start: string, digits: string): string => {
      if (!used.has(Number(digits))) used.set(Number(digits), used.size);
      return start + used.get(Number(digits));
    };
    for (const { path, cut } of sheets) {
      const rows = at === 0 ? cut.piece(at) : renumbered(cut.piece(at));
      const text = cut.around(strings ? rows.replace(STRING_CELL, ownNumber) : rows);
      spanned.cells += spannedCells(place, text);
      pieces[path] = Buffer.from(text, 'latin1');
    }
    if (spanned.cells > MAX_CELLS)
      throw place.fail(
        `the sheets span ${grouped(spanned.cells)} cells; clear those far from the table, or save it as CSV`,
      );
    if (strings)
      pieces[STRINGS] = Buffer.from(strings.around([...used.keys()].map(strings.piece).join('')), 'latin1');
    return zipSync(pieces, { level: 0 });
  }

  async function* rest(sheet: string): AsyncGenerator<Sheet['data']> {
    const spanned = { cells: 0 };
    for (let at = 1; sheets.some(({ cut }) => at < cut.count); at++)
      yield await readSheet(zipOfPieces(at, spanned), sheet);
  }

  return { heads: await readWorkbook(zipOfPieces(0, { cells: 0 })), rest };
}
