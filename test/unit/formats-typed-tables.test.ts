import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { FormatError } from '../../server/formats/index.ts';
import { memorySource, read, readSource } from '../support/reading.ts';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url));

describe.each(['pandas.parquet', 'pandas.feather', 'polars.parquet', 'polars.arrow', 'polars.arrows'])(
  '%s',
  (name) => {
    const bytes = fixture(name);

    test('keeps its index, categories, nulls and 64-bit numbers, also gzipped through a pipe', async () => {
      for (const source of [memorySource(name, bytes), memorySource('pipe', gzipSync(bytes), 100)]) {
        const { balls, column, frame, roles } = await readSource(source);
        expect(balls).toEqual([
          [1.5, 2, -3],
          [4, 5, 6],
          [7, 8, 9],
        ]);
        expect([frame.skipped, roles.id, roles.category]).toEqual([1, 'index', 'kind']);
        expect(['index', 'kind', 'big', 'count'].map((each) => column(each))).toEqual([
          ['a', 'b', 'c'],
          ['Bœuf', '', 'T'],
          ['1152921504606846977', 2, 3],
          [1, NaN, 3],
        ]);
      }
    });

    test('cut anywhere, is refused or says so', async () => {
      for (let length = 0; length < bytes.length; length += 53) {
        const result = await read(name, bytes.subarray(0, length)).catch((error) => error);
        expect(result instanceof FormatError || result.notices[0].includes('cut short')).toBe(true);
      }
    });
  },
);

test('a short list is split into columns, and a long one is left out aloud', async () => {
  const { balls, axes, roles, notices } = await read('a', fixture('lists.parquet'));
  expect([balls, axes[0], roles.red]).toEqual([
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    'position.x',
    'colour.r',
  ]);
  expect(notices[0]).toContain('Left out "embedding"');
  await expect(read('a', fixture('pandas.parquet'), { columns: ['x', 'kind', ''] })).rejects.toThrow(
    '"kind" holds text',
  );
});

test.each(['times.parquet', 'times.feather'])('%s gives times of day as text, in any unit', async (name) => {
  const { column, notices } = await read(name, fixture(name));
  for (const each of ['ms', 'us', 'shift.start'])
    expect(column(each)).toEqual(['00:00:10', '21:03:07.25', '']);
  expect(column('s')).toEqual(['00:00:10', '21:03:07', '']);
  expect(column('ns')).toEqual(['00:00:00', '00:00:00.000000001', '']);
  expect(notices[0]).toContain('Left out "visits"');
});

test("a source's own error passes through a library", async () => {
  const [bytes, lost] = [fixture('pandas.parquet'), new Error('lost')];
  const source = { ...memorySource('a', bytes), size: bytes.length, read: () => Promise.reject(lost) };
  await expect(readSource(source)).rejects.toBe(lost);
});

test('a workbook opens on the sheet with its table, under its titles, and another can be chosen', async () => {
  const bytes = fixture('workbook.xlsx');
  const { balls, column, sheet, header } = await read('a.xlsx', bytes);
  expect(balls).toEqual([
    [1.234, 2, 3],
    [4, 5.5, 6],
    [7, 8, 9],
  ]);
  expect(column('Farm')).toEqual(['#1', '"Zoë" €', 'C']);
  expect([sheet, header.line]).toEqual([{ name: 'Harvest', choices: ['Notes', 'Harvest'] }, 3]);
  await expect(read('a.xlsx', bytes, { sheet: 'Notes' })).rejects.toThrow('found no rows');
  await expect(read('a.xlsx', bytes, { sheet: 'Other' })).rejects.toThrow('there is no sheet "Other"');
});

/** In short runs, since the library reads one long run of text in ever smaller steps. */
const padding = (bytes: number) => `<gap/>${' '.repeat(1018)}`.repeat(bytes / 1024);

test('a sheet that is read in pieces keeps every row in its place', async () => {
  const cells = (row: number) =>
    [...'ABC'].map((column) => `<c r="${column}${row}"><v>${row / 8}</v></c>`).join('');
  const rows = Array.from(
    { length: 20 },
    (_, at) => `<row r="${at + 1}">${cells(at + 1)}</row>${padding(2 ** 20)}`,
  );
  const sheet = Buffer.from(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`);
  const parts = { ...unzipSync(fixture('workbook.xlsx')), 'xl/worksheets/sheet2.xml': sheet };
  const { frame } = await read('a.xlsx', zipSync(parts, { level: 0 }));
  expect([...frame.z]).toEqual(rows.map((_, at) => (at + 1) / 8));
});

test.each(['A', 'G'])(
  'a stray cell in column %s reads the same in a later piece as in the first',
  async (letter) => {
    const readWith = async (gap: number) => {
      const rows = [1, 2, 3].map((row) => {
        const cells = [...'BCD'].map((column) => `<c r="${column}${row}"><v>${row / 8}</v></c>`);
        const remark = `<c r="${letter}${row}" t="inlineStr"><is><t>checked</t></is></c>`;
        if (row === 3) cells.splice(letter === 'A' ? 0 : 3, 0, remark);
        return `<row r="${row}">${cells.join('')}</row>${padding(gap)}`;
      });
      const sheet = Buffer.from(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`);
      const parts = { ...unzipSync(fixture('workbook.xlsx')), 'xl/worksheets/sheet2.xml': sheet };
      const { balls, frame, column } = await read('a.xlsx', zipSync(parts, { level: 0 }));
      return { balls, columns: [...frame.columns.keys()].map((name) => [name, column(name)]) };
    };
    const late = await readWith(2 ** 22);
    expect(late).toEqual(await readWith(0));
    expect(late.columns).toEqual([[expect.any(String), ['', '', 'checked']]]);
  },
);

test('cells of every kind read the same in a later piece as in the first', async () => {
  const cells = (row: number) =>
    [
      `<c r="A${row}" s="1"><v>1.5</v></c><c r="B${row}"><f>A1*2</f><v>3</v></c><c r="C${row}" t="n"><v>-2E-1</v></c>`,
      `<c r="D${row}" s="2"><v>45292</v></c><c r="E${row}" s="1"/><c t="b" r="F${row}"><v>1</v></c>`,
      `<c r="G${row}" t="inlineStr"><is><t>Bœuf &amp; T</t></is></c>`,
    ].join('');
  const rows = [1, 2, 4, 5].map((row) => `<row r="${row}">${cells(row)}</row>${padding(2 ** 22)}`);
  const formats = [0, 2, 14].map((id) => `<xf numFmtId="${id}"/>`).join('');
  const parts = {
    ...unzipSync(fixture('workbook.xlsx')),
    'xl/styles.xml': Buffer.from(`<styleSheet><cellXfs>${formats}</cellXfs></styleSheet>`),
    'xl/worksheets/sheet2.xml': Buffer.from(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`),
  };
  const { balls, column } = await read('a.xlsx', zipSync(parts, { level: 0 }));
  expect(
    balls.map((ball, row) => [...ball, ...[4, 6, 7].map((at) => column(`column ${at}`)?.[row])]),
  ).toEqual(rows.map(() => [1.5, 3, -0.2, '2024-01-01', 'true', 'Bœuf & T']));
});

test('a time in a sheet keeps its second, and has no date if the sheet gives none', async () => {
  const rows = ['44275.877164351849', '0.75', '0'].map((days, at) => {
    const cells = [...'ABC'].map((column) => `<c r="${column}${at + 1}"><v>${at / 2}</v></c>`);
    return `<row r="${at + 1}">${cells.join('')}<c r="D${at + 1}" s="1"><v>${days}</v></c></row>`;
  });
  const parts = {
    ...unzipSync(fixture('workbook.xlsx')),
    'xl/styles.xml': Buffer.from(
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ),
    'xl/worksheets/sheet2.xml': Buffer.from(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`),
  };
  const { column } = await read('a.xlsx', zipSync(parts));
  expect(column('column 4')).toEqual(['2021-03-20T21:03:07Z', '18:00:00', '00:00:00']);
});

test('the pieces of a long sheet find their strings in a long list', async () => {
  const count = 30_000;
  const names = Array.from({ length: count }, (_, at) => `sample number ${at}`);
  const rows = names.map((_, at) => {
    const numbers = [...'BCD'].map((column) => `<c r="${column}${at + 1}"><v>${at / 8}</v></c>`);
    return `<row spans="1:4" r="${at + 1}"><c r="A${at + 1}" t="s"><v>${count - 1 - at}</v></c>${numbers.join('')}</row>`;
  });
  const parts = {
    ...unzipSync(fixture('workbook.xlsx')),
    'xl/sharedStrings.xml': Buffer.from(
      `<sst>${names.map((name) => `<si><t>${name}</t></si>`).join('')}</sst>`,
    ),
    'xl/worksheets/sheet2.xml': Buffer.from(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`),
  };
  const { column } = await read('a.xlsx', zipSync(parts, { level: 0 }));
  expect(column('column 1')).toEqual(names.toReversed());
});

test.each(['pandas.parquet', 'pandas.feather', 'polars.parquet', 'polars.arrows'])(
  '%s comes in batches, whatever its own groups of rows',
  async (name) => {
    const { positions, column } = await read(name, fixture(name), { batchRows: 2 });
    expect(positions.map((balls) => balls.map(([x]) => x))).toEqual([[1.5, 4], [7]]);
    expect([column('kind', 0), column('kind', 1)]).toEqual([['Bœuf', ''], ['T']]);
  },
);

test.each([
  ['a cell in the far corner', fixture('far-cell.xlsx'), 'the sheets span 16,384,000,001 cells'],
  [
    'too much to unzip',
    zipSync({ 'xl/workbook.xml': new Uint8Array(45e6) }, { level: 1 }),
    'the workbook unzips to',
  ],
  ['arrays', zipSync({ 'a.npy': new Uint8Array(9) }), 'this is NPZ'],
  ['anything else', zipSync({ 'a.csv': new Uint8Array(9) }), 'this is a zip'],
  ['no end', fixture('workbook.xlsx').subarray(0, 3000), 'damaged or cut off'],
])('a zip with %s is refused', async (_, bytes, message) => {
  await expect(read('a.xlsx', bytes)).rejects.toThrow(message);
});

test.each(['pandas.feather', 'polars.arrows'])(
  '%s is refused if a header overstates a list',
  async (name) => {
    const causes = [];
    const whole = fixture(name);
    for (let at = 8; at + 4 <= whole.length; at += 4) {
      const count = whole.readUInt32LE(at);
      if (count > 30 || (count === 0 && whole.readUInt32LE(at - 4) !== 1)) continue;
      const bytes = Buffer.from(whole);
      bytes.writeUInt32LE(2e9, at);
      const result = await read(name, bytes).catch((error) => error);
      if (!result.balls) expect(result).toBeInstanceOf(FormatError);
      causes.push(result.message);
    }
    expect(causes).toContainEqual(expect.stringContaining('a header lists more than it holds'));
  },
);
