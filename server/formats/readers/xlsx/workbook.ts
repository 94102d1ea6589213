import { type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook, { readSheet, type Sheet } from 'read-excel-file/universal';
import type { Place } from '../../format-error.ts';
import { FREE_EXPANSION_BYTES, grouped, MAX_EXPANSION, MAX_WORKBOOK_BYTES } from '../../limits.ts';
import { checkSheets, rowReader } from './cells.ts';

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

export interface Workbook {
  /** The first piece of every sheet. */
  heads: Sheet[];
  /** The pieces of a sheet after its first. */
  rest(head: Sheet): AsyncGenerator<unknown[][]>;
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

  /** The workbook with these rows in its sheets. */
  function zipWith(rowsOf: (sheet: number) => string): Uint8Array {
    const pieces = { ...parts };
    const used = new Map<number, number>();
    const ownNumber = (_: string, start: string, digits: string): string => {
      if (!used.has(Number(digits))) used.set(Number(digits), used.size);
      return start + used.get(Number(digits));
    };
    const texts = sheets.map(({ cut }, at) =>
      cut.around(strings ? rowsOf(at).replace(STRING_CELL, ownNumber) : rowsOf(at)),
    );
    checkSheets(place, texts);
    for (const [at, { path }] of sheets.entries()) pieces[path] = Buffer.from(texts[at], 'latin1');
    if (strings)
      pieces[STRINGS] = Buffer.from(strings.around([...used.keys()].map(strings.piece).join('')), 'latin1');
    return zipSync(pieces, { level: 0 });
  }

  async function* rest({ sheet, data }: Sheet): AsyncGenerator<unknown[][]> {
    if (sheets.every(({ cut }) => cut.count < 2)) return;
    // The library does not say which part has a sheet, so each part is given its own number to hold.
    const [[own]] = await readSheet(
      zipWith((at) => `<row r="1"><c r="A1"><v>${at}</v></c></row>`),
      sheet,
    );
    const { cut } = sheets[Number(own)];
    const readRows = rowReader(place, data[0].length, (rows) =>
      readSheet(
        zipWith((at) => (at === own ? rows : '')),
        sheet,
      ),
    );
    for (let at = 1; at < cut.count; at++) yield await readRows(cut.piece(at));
  }

  return { heads: await readWorkbook(zipWith((at) => sheets[at].cut.piece(0))), rest };
}
