import type { Place } from '../../format-error.ts';
import { grouped } from '../../limits.ts';

/** The library sets memory aside for every cell up to the last row and column, empty or not. */
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 2 ** 20;

/** A row's start, a cell that holds only a number, or any other cell. */
const ROW_OR_CELL =
  /<(?:\w+:)?row\b([^<>]*)>|<c r="([A-Z]+)\d+"((?: s="\d+")?)(?: t="n")?><v>([-\d][-+.\dEe]*)<\/v><\/c>|<(?:\w+:)?c(?=[\s>/])([^<>]*?)(?:\/>|>([\s\S]*?)(?:<\/(?:\w+:)?c>|$))/g;
const ADDRESS = /\sr=["']([A-Z]*)(\d+)["']/;

function columnNumber(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = number * 26 + letters.charCodeAt(at) - 64;
  return number;
}

function checkSpan(place: Place, rows: number, cells: number): void {
  if (rows > MAX_ROWS) throw place.fail(`a sheet has ${grouped(rows)} rows, which no workbook can`);
  if (cells > MAX_CELLS)
    throw place.fail(
      `the sheets span ${grouped(cells)} cells; clear those far from the table, or save it as CSV`,
    );
}

/** Refuses sheets by how many cells lie up to the last row and the last column that has a value. */
export function checkSheets(place: Place, sheets: readonly string[]): void {
  let cells = 0;
  for (const sheet of sheets) {
    let [rows, columns] = [0, 1];
    for (const [, row] of sheet.matchAll(/row r="(\d+)"[^>/]*>/g)) rows = Math.max(rows, Number(row));
    for (const [, letters] of sheet.matchAll(/c r="([A-Z]{2,})\d+"[^>/]*>/g))
      columns = Math.max(columns, columnNumber(letters));
    cells += rows * columns;
    checkSpan(place, rows, cells);
  }
}

/**
 * Gives a function that reads a sheet's rows a piece after another, after a first that is `width` wide. The library
 * takes 2 µs a cell, so `decode` gets no plain number, and other cells once a piece. It is given their XML as the
 * rows of one column.
 */
export function rowReader(
  place: Place,
  width: number,
  decode: (rows: string) => Promise<unknown[][]>,
): (piece: string) => Promise<unknown[][]> {
  /** Those that the library has shown to be no dates. */
  const numberStyles = new Set(['']);
  let [lastRow, widest] = [0, width];
  return async (piece) => {
    const rows: unknown[][] = [];
    const others = new Map<string, { style?: string; places: [unknown[], number][] }>();
    let [row, column]: [unknown[], number] = [[], 0];
    for (const [, rowAttributes, letters, style, numeral, attributes, content] of piece.matchAll(
      ROW_OR_CELL,
    )) {
      if (rowAttributes !== undefined) {
        const number = Math.max(lastRow + 1, Number(ADDRESS.exec(rowAttributes)?.[2] ?? 0));
        checkSpan(place, number, number * widest);
        if (lastRow > 0) while (++lastRow < number) rows.push([]);
        [row, column, lastRow] = [new Array(width).fill(null), 0, number];
        rows.push(row);
        continue;
      }
      column = columnNumber(letters ?? ADDRESS.exec(attributes)?.[1] ?? '') || column + 1;
      if (numeral === undefined && !content) continue;
      widest = Math.max(widest, column);
      checkSpan(place, lastRow, lastRow * widest);
      while (row.length < column) row.push(null);
      if (numberStyles.has(style)) row[column - 1] = Number(numeral);
      else {
        const cell = numeral ? `${style}><v>${numeral}</v>` : `${attributes.replace(ADDRESS, '')}>${content}`;
        const known = others.get(cell) ?? { style, places: [] };
        known.places.push([row, column - 1]);
        others.set(cell, known);
      }
    }
    const asRows = [...others.keys()].map(
      (cell, at) => `<row r="${at + 1}"><c r="A${at + 1}"${cell}</c></row>`,
    );
    const decoded = others.size > 0 ? await decode(asRows.join('')) : [];
    for (const [at, { style, places }] of [...others.values()].entries()) {
      const value = decoded[at]?.[0] ?? null;
      if (style && typeof value === 'number') numberStyles.add(style);
      for (const [cells, index] of places) cells[index] = value;
    }
    return rows;
  };
}
