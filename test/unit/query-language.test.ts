import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { completeQuery } from '#shared/query/complete';
import { countMatches } from '#shared/query/evaluate';
import { parseQuery } from '#shared/query/parse';
import { QueryError } from '#shared/query/query-error';
import { labelsQuery, quoteName, quoteValue, tidyValue } from '#shared/query/quote';
import { vocabularyOf } from '#shared/query/vocabulary';
import { matchingIds, scopeOf } from '../support/queries.ts';
import { describeAs, frameOf, inLine } from '../support/scenes.ts';

const open = (frame, description = describeAs('table')) => scopeOf(datasetOfFrame(frame, description));
const wordsOf = ({ frame, source }) => vocabularyOf(frame, source.dataset.description);

const cells = await open(
  frameOf(inLine(5), {
    pct_mito: { kind: 'number', values: Float32Array.of(0.1, 5, 12, Number.NaN, Infinity) },
    cell_type: ['B naive', 'T', 't', '', 'salt and pepper'],
    'Length (cm)': [1, 2, 3, 4, 5],
    key: { kind: 'bigint', values: BigInt64Array.from([0n, 1n, 2n, 3n, 4n], (step) => 2n ** 60n + step) },
    day: ['2024-01-05', '2024-02-01', '2023-12-31', '2024-02-01', ''],
    doublet: ['True', 'False', 'False', 'True', 'False'],
    batch: ['1', '2', '10', 'x', 'T (old)'],
  }),
);

const ATOMS = `N HIS 87 A, CA HIS 87 A, CB HIS 87 A, CA GLY 88 A, CA HSD 87 a, FE HEM 142 A, CA CA 200 A,
  OH2 TIP3 1 W, H1 TIP3 1 W, OH2 TIP3 2 W, O5' DA5 1 N, N9 DA5 1 N, Na+ Na+ 9 I, CA NALA 1 B, CA SER 52 B, CA THR 52 B`
  .split(',')
  .map((atom) => atom.trim().split(' '));
const atoms = await open(
  frameOf(inLine(ATOMS.length), {
    atom: ATOMS.map(([name]) => name),
    residue: ATOMS.map(([, residue]) => residue),
    'residue number': ATOMS.map(([, , number]) => Number(number)),
    chain: ATOMS.map(([, , , chain]) => chain),
    'insertion code': ATOMS.map((_, row) => (row === 15 ? 'A' : '')),
    element: 'N C C C C Fe Ca O H O O N Na C C C'.split(' '),
    'B factor': ATOMS.map((_, row) => 10 * row),
  }),
  describeAs('molecule', {
    atomName: 'atom',
    residueName: 'residue',
    residueNumber: 'residue number',
    chain: 'chain',
    element: 'element',
  }),
);

describe('a table', () => {
  test.each([
    ['pct_mito > 10', [2, 4]],
    ['pct_mito > 0.1', [1, 2, 4]],
    ['pct_mito = 0.1', [0]],
    ['PCT_MITO ≥ 1e9', [4]],
    ['pct_mito != 5', [0, 2, 3, 4]],
    ['pct_mito.isna()', [3]],
    ['cell_type is not missing AND pct_mito < 6', [0, 1]],
    ['cell_type == "B naive"', [0]],
    ['cell_type == “B naive”', [0]],
    ["cell_type=='b naive'", []],
    ['cell_type T', [1]],
    ['cell_type B naive t', [0, 2]],
    ['batch == T (old)', [4]],
    ['x > 2 and < 4', [2]],
    ['row 0 or 3', [0, 3]],
    ['cell_type in ("T", "t")', [1, 2]],
    ["cell_type not in ['T', 't', '']", [0, 4]],
    ['cell_type.isin(["T"]) | cell_type.str.contains("naive|pep")', [0, 1, 4]],
    ['cell_type.str.startswith("b", case=False)', [0]],
    ['(x > 1) & ~(x > 4)', [1, 2]],
    ['1 < x <= 3', [1, 2]],
    ['x 1 to 5', [1, 2, 3]],
    ['x between 1 and 3 or row 0', [0, 1, 2]],
    ['x.between(-1, 1.5)', [0, 1]],
    ['row 0 or row 1 and row 2', [0]],
    ['not row 0 and row 0:1', [1]],
    ['`Length (cm)` >= 4', [3, 4]],
    ['Length (cm) 2 4', [1, 3]],
    ['x > `Length (cm)`', [3, 4]],
    ['(x - 3) ** 2 + y*y < 3', [1, 2, 3]],
    ['abs(x-3) > 2 and -x^2 < -1', [4]],
    ['row % 2 == 1', [1, 3]],
    ['key == 1152921504606846977', [1]],
    ['key > 1152921504606846978', [3, 4]],
    ['day >= "2024-01-31"', [1, 3]],
    ['day == 2024-02-01', [1, 3]],
    ['doublet', [0, 3]],
    ['not doublet and doublet == false', [1, 2, 4]],
    ['batch 2-10', [1, 2]],
    ['batch == x', [3]],
    ['same day as row 1', [1, 3]],
    ['within 1.5 of row 2', [1, 2, 3]],
    ['b NAIVE', [0]],
    ['naive', [0]],
    ['salt and pepper', [4]],
    ['T (old)', [4]],
    ['12', [2]],
    ['11..13 or naive', [0, 2]],
    ['Point 3', [3]],
    ['zebra', []],
    ['', []],
  ])('%s', async (query, rows) => {
    expect(await matchingIds(query, cells)).toEqual(rows);
  });
});

describe('a molecule', () => {
  test.each([
    ['protein', [0, 1, 2, 3, 4, 13, 14, 15]],
    ['nucleic', [10, 11]],
    ['Ligand', [5]],
    ['ions', [6, 12]],
    ['water noh', [7, 9]],
    ['backbone and chain A N', [0, 1, 3, 10]],
    ['sidechain', [2, 11]],
    ['chain a', [4]],
    ['chain I or N', [10, 11, 12]],
    ['HOH', []],
    ['resname his gly name CA', [1, 3]],
    ['resid 87-88 and not chain A', [4]],
    ['resid 100 to 200 9', [5, 6, 12]],
    ['resid 52A', [15]],
    ['resn HIS+GLY and name CA', [1, 3]],
    ['resi 9+100-200', [5, 6, 12]],
    ["name O5' Na+", [10, 12]],
    ['name C[AB] and resname H??', [1, 2, 4]],
    ['name "O.*"', [7, 9, 10]],
    ['name == "O*"', []],
    ['element fe', [5]],
    ['`B factor` >= 140', [14, 15]],
    ['B factor < 20 or beta 30', [0, 1, 3]],
    ['HIS 87 A', [0, 1, 2]],
    ['his87', [0, 1, 2]],
    ['CA · HIS 87 A', [1]],
    ['Fe 5', [5]],
    ['within 2 of HEM', [4, 5, 6]],
    ['protein and exwithin 3 of HIS 87', [3, 4]],
    ['around 2 resname HEM', [4, 6]],
    ['within 2 of chain A and name FE', [4, 5, 6]],
    ['same residue as name H1 N9', [7, 8, 10, 11]],
    ['same residue as row 14', [14]],
    ['same chain as resname SER', [13, 14, 15]],
  ])('%s', async (query, rows) => {
    expect(await matchingIds(query, atoms)).toEqual(rows);
  });
});

describe('a mistake', () => {
  async function mistakeIn(query, scope) {
    const error = await countMatches(query, scope).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(QueryError);
    return { ...error, message: error.message, marked: query.slice(error.from, error.to) };
  }

  test.each([
    [cells, 'x > 1 and pct_mitoo > 5', 'pct_mitoo', 'pct_mito'],
    [cells, 'x + mito > 5', 'mito', 'pct_mito'],
    [cells, 'celltype in ("T")', 'celltype', 'cell_type'],
    [cells, 'x > pct_mit', 'pct_mit', 'pct_mito'],
    [cells, '`length cm` 3', '`length cm`', '`Length (cm)`'],
    [cells, 'x > 1 adn y < 2', 'adn', 'and'],
    [atoms, 'water or protien', 'protien', 'protein'],
    [atoms, 'chian A', 'chian', 'chain'],
    [atoms, 'B factr > 3', 'B factr', '`B factor`'],
    [atoms, 'withn 4 of water', 'withn', 'within'],
    [atoms, 'resname HIS adn chain A', 'adn', 'and'],
  ])('is marked, with the nearest name: %#', async (scope, query, marked, suggestion) => {
    expect(await mistakeIn(query, scope)).toMatchObject({ marked, suggestion });
  });

  test.each([
    ['(x > 1', /Expected "\)" at the end/],
    ['x > 1 and', /Expected a column/],
    ['x > big', /"x" holds numbers/],
    ['cell_type == "B', /closing " is missing/],
    ['within of x > 1', /Expected a distance/],
    ['water', /needs the names of residues/],
    ['chain A', /no column "chain"/],
    ['weight 1 to 5', /no column "weight"/],
    ['same residue as row 0', /no numbered residues/],
    [`${'('.repeat(33)}x > 1${')'.repeat(33)}`, /at most 32 deep/],
    [`${'not '.repeat(900)}x > 1`, /at most 32 deep/],
    [`x ${'1 '.repeat(2000)}`, /can have 4000 characters/],
  ])('names its cause: %#', async (query, cause) => {
    expect((await mistakeIn(query, cells)).message).toMatch(cause);
  });

  test('is found too where only reading every text shows that it is no value', async () => {
    const barcodes = await open(frameOf(inLine(2000), { barcode: inLine(2000).map(([x]) => `cell${x}`) }));
    expect((await mistakeIn('barcod', barcodes)).suggestion).toBe('barcode');
    expect(await matchingIds('CELL3', barcodes)).toEqual([2]);
  });

  test('is all that any text can cause, in a query or its completion', async () => {
    const words =
      `and or not in is ( ) [ ] , " ' \` \\ * ? - + ^ < = != & .. to of as same within 4 1e999 x A name
      resid residue protein helix HIS · .isna() .str.contains( abs( constructor __proto__ 😀`.split(/\s+/);
    const text = fc.array(fc.tuple(fc.constantFrom(...words), fc.constantFrom('', ' ', ' ')), {
      maxLength: 9,
    });
    const property = fc.asyncProperty(text, async (parts) => {
      const query = parts.flat().join('');
      const result = await countMatches(query, atoms).catch((error) => error);
      if (typeof result !== 'number') expect(result).toBeInstanceOf(QueryError);
      expect(completeQuery(query, query.length, wordsOf(atoms)).to).toBe(query.length);
    });
    await fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

test("a column's name and its values stay text when they are quoted", async () => {
  const tricky = fc.constantFrom(
    'a" or x > "',
    'and',
    '*',
    'C.*',
    '1',
    '1-5',
    '`',
    '\\',
    "'",
    '[a]',
    'protein',
    'x',
    'prop',
  );
  const text = fc.oneof(tricky, fc.string({ minLength: 1 }), fc.string({ unit: 'grapheme', minLength: 1 }));
  const name = text.filter((given) => !'xyz'.includes(given));
  const property = fc.asyncProperty(
    name,
    fc.uniqueArray(text, { minLength: 3, maxLength: 6 }),
    async (column, labels) => {
      const scope = await open(frameOf(inLine(labels.length), { [column]: labels }));
      expect(await matchingIds(labelsQuery(column, labels.slice(0, 2)), scope)).toEqual([0, 1]);
      expect(await matchingIds(`${quoteName(column)} == ${quoteValue(labels[2])}`, scope)).toEqual([2]);
      expect(await matchingIds(`${quoteName(column)} ${tidyValue(labels[1])}`, scope)).toContain(1);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

describe('completion', () => {
  test.each([
    [atoms, 'pro|', 'protein'],
    [atoms, 'water and (resn|)', 'water and (resname)'],
    [atoms, 'fact|', '`B factor`'],
    [atoms, 'resname H|', 'resname HIS'],
    [atoms, 'resname HIS G|L or water', 'resname HIS GLY or water'],
    [atoms, 'within 4 |', 'within 4 of'],
    [atoms, 'within 4 of lig|', 'within 4 of ligand'],
    [atoms, 'water a|', 'water and'],
    [cells, 'cell_type == "B n|', 'cell_type == "B naive"'],
    [cells, 'cell_type not in ("T", sa|)', 'cell_type not in ("T", "salt and pepper")'],
    [cells, 'naiv|', 'cell_type == "B naive"'],
  ])('%#', (scope, typed, completed) => {
    const query = typed.replace('|', '');
    const { from, to, options } = completeQuery(query, typed.indexOf('|'), wordsOf(scope));
    expect(query.slice(0, from) + options[0].text + query.slice(to)).toBe(completed);
  });

  test('offers only classes that the data has, and each of them parses', () => {
    const labels = (scope) => completeQuery('', 0, wordsOf(scope)).options.map(({ label }) => label);
    expect(labels(cells)).not.toContain('protein');
    expect(labels(atoms)).toEqual(expect.arrayContaining(['protein', 'helix', 'resid', 'B factor']));
    for (const word of wordsOf(atoms).classes.keys()) parseQuery(word, wordsOf(atoms));
  });
});

test.each([
  ['ground', [0]],
  ['2 Ground', [0]],
  ['water', [3]],
  ['classification ground building', [0, 4]],
  ['classification == "High vegetation"', [2]],
  ['vegetation or Building', [1, 2, 4]],
  ['not high vegetation and x > 1', [1, 3, 4]],
])("a scan's classes go by the legend's names: %s", async (query, rows) => {
  const scan = await open(frameOf(inLine(5), { classification: [2, 3, 5, 9, 6] }), describeAs('scan'));
  expect(await matchingIds(query, scan)).toEqual(rows);
});

test('polymer and hetero divide the atoms between them', async () => {
  expect(await matchingIds('hetero', atoms)).toEqual([5, 6, 7, 8, 9, 12]);
  expect(await matchingIds('polymer', atoms)).toEqual(await matchingIds('not hetero', atoms));
});
