import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { decodeColumns } from '#shared/chunks/codec';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { encodePackedLabels } from '#shared/chunks/writing/encode-packed-labels';
import { pickRows } from '#shared/data/columns';
import { packedLabelsOf } from '#shared/data/packed-labels';
import { summariseColumn } from '#shared/data/summary';
import { parsePadded } from '../../server/formats/text/decimal.ts';
import { scanFixed } from '../../server/formats/text/fixed-numbers.ts';
import { PlainRows } from '../../server/formats/text/plain-rows.ts';
import { read } from '../support/reading.ts';

afterEach(() => vi.restoreAllMocks());

const ROWS = 1300;
const ODD_CELLS = [
  ...[
    '',
    ' ',
    '.',
    '?',
    '-',
    'NA',
    '007',
    '-0',
    '+1.5',
    '.5',
    '5.',
    '1e3',
    '1e',
    '1,5',
    '0.12(3)',
    '1 ',
    ' 1',
  ],
  ...['12345678901234567890', '0.1234567890123456789', '1234567890.5', 'Total', '# a', '#12', '//', '_tag'],
  ...['"a"', '"a b"', '" a"', '"a,b"', '"a""b"', '"1"', '""', '"."', '"a', "'a'", "'it's'", `"O5'"`, 'a"b'],
  ...['Zoë', 'a\tb', 'a b', 'a ', 'abcd', 'abcde', 'a\0', 'loop_', ';'],
];
const CIF_ITEMS = 'group_PDB Cartn_x Cartn_y Cartn_z occupancy label_atom_id pdbx_PDB_model_num'.split(' ');
const NAMES = ['name', 'x', 'y', 'z', 'amount', 'kind', 'count'];

const FILES: [string, string, string][] = [
  ...[',', '\t', ' '].map((delimiter): [string, string, string] => [
    'a.csv',
    delimiter,
    NAMES.join(delimiter),
  ]),
  ['a.cif', ' ', `data_a\nloop_\n${CIF_ITEMS.map((item) => `_atom_site.${item}`).join('\n')}`],
  [
    'a.dump',
    ' ',
    `ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n${ROWS}\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\nITEM: ATOMS ${NAMES.join(' ')}`,
  ],
];

function outcome(name: string, text: string): Promise<unknown> {
  return read(name, text).then(
    ({ frames, notices }) => ({ frames, notices }),
    (error) => error.message,
  );
}

test.each(FILES)('the short cut through %s split at %j changes nothing', async (name, delimiter, header) => {
  const shortCut = vi.spyOn(PlainRows.prototype, 'add');
  for (const [index, cell] of ODD_CELLS.entries()) {
    for (const field of [0, 1, 4, 6]) {
      const rows = Array.from({ length: ROWS }, (_, row) => [
        ...[`n${row}`, row / 8, -row, (row % 7) + 0.25, row / 4, `C${row % 3}`, 1],
      ]);
      rows[1100 + index][field] = cell;
      const text = `${header}\n${rows.map((row) => `${row.join(delimiter)}\n`).join('')}`;
      shortCut.mockReset();
      const quick = await outcome(name, text);
      expect(shortCut.mock.results.some(({ value }) => value > 0)).toBe(true);
      shortCut.mockReturnValue(0);
      expect(isDeepStrictEqual(quick, await outcome(name, text)), `${cell} in field ${field}`).toBe(true);
    }
  }
});

test('a field of fixed width reads as any padded number does', () => {
  const text = (length: number) =>
    fc.string({ unit: fc.constantFrom(...'    --0019.+e:/'), minLength: length, maxLength: length });
  const usual = fc.double({ min: -999, max: 9999, noNaN: true });
  const values = new Float64Array(1);
  for (const [whole, decimals] of [
    [4, 3],
    [3, 2],
  ]) {
    const width = whole + 1 + decimals;
    const field = fc.oneof(
      usual.map((value) => value.toFixed(decimals).padStart(width).slice(-width)),
      fc
        .tuple(text(whole), fc.oneof(text(decimals), fc.constant('5'.repeat(decimals))))
        .map((parts) => parts.join('.')),
    );
    fc.assert(
      fc.property(text(4), field, (before, written) => {
        const bytes = Buffer.from(`${before}${written}\n`);
        const words = new DataView(bytes.buffer, bytes.byteOffset);
        scanFixed(bytes, words, 4, 4 + whole, 4 + width, values, 0);
        expect(values[0]).toBe(parsePadded(bytes, 4, 4 + width));
      }),
      { numRuns: 5000 },
    );
  }
});

test('a label in two encodings is one label', async () => {
  const bytes = [Buffer.from('x,y,z,name\n1,2,3,Zoë\n'), Buffer.from('4,5,6,Zoë\n', 'latin1')];
  const { frame } = await read('a.csv', Buffer.concat(bytes));
  expect(frame.columns.get('name')).toMatchObject({ labels: ['Zoë'], values: Uint8Array.of(0, 0) });
});

test.each([
  ['ids', 'last', true],
  ['ids with a quote', 'a"b', false],
  ['ids with one twice', 'id 7', false],
])('many %s are stored as their strings would be', async (_, last, isPacked) => {
  const ids = [...Array.from({ length: 70_000 }, (_, row) => `id ${row}`), last];
  const { frame, column } = await read('a.csv', `x,y,z,id\n${ids.map((id) => `1,2,3,${id}\n`).join('')}`);
  const texts = frame.columns.get('id');
  expect(summariseColumn('id', texts).characters).toBe([...new Set(ids.join(''))].sort().join(''));
  expect([column('id'), packedLabelsOf(texts) !== undefined]).toEqual([ids, isPacked]);
  for (const rows of isPacked
    ? [Uint32Array.of(70_000), Uint32Array.from(ids.slice(0, 300).keys(), (at) => 9 * at)]
    : []) {
    const blob = encodePackedLabels(packedLabelsOf(texts), rows);
    expect(decodeColumns(blob)).toEqual([pickRows(texts, rows)]);
    expect(blob).toEqual(encodeColumns([pickRows(texts, rows)]));
  }
});
