import { describe, expect, test } from 'vitest';
import { memorySource, read, readSource } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const CLEAN = lines('name,x,y,z', 'Café,1.5,-2.25,1003', 'Zoë,4,5.5,6', 'Ann,7.125,8,-9');
const BALLS = [
  [1.5, -2.25, 1003],
  [4, 5.5, 6],
  [7.125, 8, -9],
];

function withIndex(heading: string): string {
  return CLEAN.replace(/^(?=.)/gm, (_, at) => (at === 0 ? heading : `${at},`));
}

describe('a table gives the same balls', () => {
  test.each(
    Object.entries({
      'with semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'with bars': CLEAN.replaceAll(',', '|'),
      'with tabs': CLEAN.replaceAll(',', '\t'),
      'with tabs that line it up': CLEAN.replaceAll(',', '\t').replace('Zoë', 'Zoë\t'),
      'with spaces': CLEAN.replaceAll(',', '   '),
      'with spaces and decimal commas': CLEAN.replaceAll(',', ' ').replaceAll('.', ','),
      'with spaces after commas': CLEAN.replaceAll(',', ', '),
      'with a byte-order mark': `\ufeff${CLEAN}`,
      'in UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      'in big-endian UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
      'with Windows accents': Buffer.from(CLEAN, 'latin1'),
      'with Windows line ends': CLEAN.replaceAll('\n', '\r\n'),
      'with old Mac line ends': CLEAN.replaceAll('\n', '\r'),
      'without a last line end': CLEAN.trimEnd(),
      'under titles and comments': `sep=,\nSurvey of 3 points,,,\n# x, y and z in metres\n2024,1,2\n\n${CLEAN}`,
      'with its header in a comment': `# ${CLEAN}`,
      'with empty rows and comments': CLEAN.replaceAll('\n', '\n\n,,,\n# 1,2,3,4\n% a\n! b\n// c\n'),
      'with a row of units': CLEAN.replace('\n', '\n,m,m,m\n'),
      'with a row of totals': `${CLEAN}Total,12.625,11.25,1000\n`,
      'with its header again': CLEAN.replace('Ann', 'name,x,y,z\nAnn'),
      'in capitals': CLEAN.replace('x,y,z', 'X,Y,Z'),
      'with everything quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'with quoted decimal commas': CLEAN.replace(/(-?\d)\.(\d+)/g, '"$1,$2"'),
      'with grouped thousands': CLEAN.replace('1003', '"1,003"'),
      'with true minus signs': CLEAN.replaceAll('-', '−'),
      "with an accountant's negatives": CLEAN.replace('-2.25', '(2.25)').replace('-9', '9-'),
      'with trailing commas': CLEAN.replaceAll('\n', ',\n'),
      "with pandas' index": withIndex(','),
      "with R's row names": withIndex(''),
    }),
  )('%s', async (_, content) => {
    for (const piece of [1, Infinity]) {
      const { balls, column, frame } = await readSource(memorySource('a.csv', content, piece));
      expect(balls).toEqual(BALLS);
      expect(column('name')).toEqual(['Café', 'Zoë', 'Ann']);
      expect(frame.skipped).toBeUndefined();
    }
  });
});

describe('coordinates', () => {
  test.each([
    'Easting,Northing,Elevation',
    'x (µm),y (µm),z (µm)',
    'X [m],Y [m],Z [m]',
    'x_mm,y_mm,z_um',
    'PC1,PC2,PC3',
    'PC1 (41%),PC2 (9%),PC3 (2%)',
    'UMAP 1,UMAP 2,UMAP 3',
    'X_umap_0,X_umap_1,X_umap_2',
    'Points:0,Points:1,Points:2',
    'posX,posY,posZ',
    'centroid-0,centroid-1,centroid-2',
    'lon,lat,depth',
  ])('are found as %s, after other numbers', async (names) => {
    const { axes, balls } = await read('a.csv', lines(`vx,vy,vz,${names}`, '7,8,9,1,2,3'));
    expect(axes.join()).toBe(names);
    expect(balls).toEqual([[1, 2, 3]]);
  });

  test('are guessed aloud, and the user may choose others by name or number', async () => {
    const content = lines('id,mass,age,label,speed,heat', '1,2,3,a,4,5');
    const guessed = await read('a.csv', content);
    expect(guessed.notices).toEqual(['Took "mass", "age", "speed" as x, y and z.']);
    expect(guessed.axisChoices).toEqual(['id', 'mass', 'age', 'speed', 'heat']);
    const chosen = await read('a.csv', content, { columns: ['HEAT', 'mass', '3'] });
    expect([chosen.balls, chosen.notices]).toEqual([[[5, 2, 3]], []]);
    await expect(read('a.csv', content, { columns: ['a', 'b', 'c'] })).rejects.toThrow(
      'there is no column "a"; the columns are "id", "mass"',
    );
  });

  test('that are missing skip their rows, which keep their numbers', async () => {
    const { balls, frame, notices } = await read(
      'a.csv',
      lines('x,y,z', ',1,2', '1,2,3', '1,NaN,2', '1,2', '4,5,6', '1,2,1e999', '1,two,3'),
    );
    expect(balls).toEqual([
      [1, 2, 3],
      [4, 5, 6],
    ]);
    expect([frame.skipped, ...frame.rows]).toEqual([5, 1, 4]);
    expect(notices).toEqual([
      'A row has text in place of a coordinate. On line 8, "y" is "two", which is not a number.',
      'Skipped 5 rows with empty or non-finite coordinates.',
    ]);
  });

  test('keep their decimal mark, however late it comes and whatever other columns hold', async () => {
    const late = await read('a.csv', lines('x;y;z;a', Array(2000).fill('1;2;3;4'), '1,234;2;3;4,5'));
    expect([late.balls[2000], late.column('a')[2000]]).toEqual([[1.234, 2, 3], 4.5]);
    expect((await read('a.csv', lines('x,y,z,tags', '12.345,2,3,"1,2"'))).balls).toEqual([[12.345, 2, 3]]);
  });

  test('keep every digit at the size of a map and of a cell', async () => {
    const { balls } = await read('a.csv', lines('x,y,z', '4320978.6123,1.0000001e-6,0.30000000000000004'));
    expect(balls).toEqual([[4320978.6123, 1.0000001e-6, 0.30000000000000004]]);
  });
});

describe('columns', () => {
  const columnOf = async (values: string[]) => {
    const { frame, column } = await read(
      'a.csv',
      lines(
        'x,y,z,a',
        values.map((value) => `1,2,3,${value}`),
      ),
    );
    return { type: frame.columns.get('a').values.constructor.name, values: column('a') };
  };

  test.each([
    [['1', '255'], 'Uint8Array', [1, 255]],
    [['-1', '200'], 'Int16Array', [-1, 200]],
    [['1', '', 'NA', '2.5'], 'Float64Array', [1, NaN, NaN, 2.5]],
    [['12', '007'], 'Uint8Array', ['12', '007']],
    [['1.50', 'NA', '1e5', 'x'], 'Uint8Array', ['1.50', 'NA', '1e5', 'x']],
    [['1', '18446744073709551615'], 'BigUint64Array', [1, '18446744073709551615']],
    [['-9007199254740993', '1'], 'BigInt64Array', ['-9007199254740993', 1]],
    [['9007199254740993', ''], 'Uint8Array', ['9007199254740993', '']],
    [['"a, ""b""\nc"', '5" nail'], 'Uint8Array', ['a, "b"\nc', '5" nail']],
  ])('keep %j', async (written, type, values) => {
    expect(await columnOf(written)).toEqual({ type, values });
  });

  test.each(['late', '007', '9007199254740993'])('keep %s after many thousands of numbers', async (last) => {
    const written = [...Array.from({ length: 70_000 }, (_, row) => String(row)), last];
    expect((await columnOf(written)).values.map(String)).toEqual(written);
  });

  test('are given roles by their names and values', async () => {
    const { roles, colourMax, kind } = await read(
      'a.csv',
      lines(
        'Cell ID,x,y,z,Radius (µm),R,G,B,tint,cluster',
        'a,1,2,3,1,0,9,255,#f00,1',
        'b,1,2,3,1,0,9,0,#00ff00,2',
      ),
    );
    expect([kind, colourMax]).toEqual(['table', 255]);
    expect(roles).toEqual({
      id: 'Cell ID',
      radius: 'Radius (µm)',
      red: 'R',
      green: 'G',
      blue: 'B',
      hexColour: 'tint',
      category: 'cluster',
    });
  });

  test('a few regions give the colours before many dates', async () => {
    const rows = Array.from({ length: 200 }, (_, row) => `1,2,${row},day ${row % 50},${'NESW'[row % 4]}`);
    expect((await read('a.csv', lines('x,y,z,date,region', ...rows))).roles.category).toBe('region');
  });

  test.each([
    [1.2, 'molecule'],
    [900, 'table'],
  ])('of elements %d apart make a %s', async (distance, kind) => {
    expect(await read('a.csv', lines('element,x,y,z', 'AU,0,0,0', `Cu,0,0,${distance}`))).toMatchObject({
      kind,
      roles: { element: 'element' },
    });
  });

  test('with the same name are told apart', async () => {
    const { frame } = await read('a.csv', lines('x,y,z,a,a,__proto__', '1,2,3,4,5,6'));
    expect([...frame.columns.keys()]).toEqual(['a', 'a (2)', '__proto__']);
  });
});

describe('point text', () => {
  test.each([
    ['a.xyz', ['1 2 3 255 0 9', '4 5 6 0 0 1'], ['red', 'green', 'blue']],
    ['a.xyz', ['1 2 3 0 0.6 -0.8', '4 5 6 1 0 0'], ['nx', 'ny', 'nz']],
    ['a.pts', ['1', '1 2 3 -900 1 2 3', '1', '4 5 6 -800 9 9 9'], ['intensity', 'red', 'green', 'blue']],
    ['pipe', ['2', '1 2 3 7', '4 5 6 8'], ['intensity']],
    ['a.txt', ['//X Y Z Scalar', '2', '1 2 3 7', '4 5 6 8'], ['Scalar']],
    ['a.csv', ['1,2,3', '4,5,6'], []],
  ])('%s of %j has the columns %j', async (name, rows, columns) => {
    const { balls, frame } = await read(name, lines(rows));
    expect(balls).toEqual([
      [1, 2, 3],
      [4, 5, 6],
    ]);
    expect([...frame.columns.keys()]).toEqual(columns);
  });

  test('may start with an index, and says that it took one', async () => {
    const { balls, notices } = await read('a.txt', lines('1,5,6,7', '2,8,9,1', '3,2,2,2'));
    expect(balls[0]).toEqual([5, 6, 7]);
    expect(notices).toEqual(['The file has no header. Took its columns as "index", "x", "y", "z".']);
  });
});

test.each([
  [
    ['x,y,z', '1,2,3', '1,2,3', '4,5,5,6'],
    'a.csv, line 4: the row has 4 values, but the table has 3 columns',
  ],
  [
    ['x y z a', '1 2 3 4', '1 2 3 4', '5 7 8'],
    'a.csv, line 4: the row has 3 values, but the table has 4 columns',
  ],
  [['x,y,z,a', '1,2,3,b', '1,2,3,"open', '4,5,6,c'], 'a.csv, line 3: a quote opens here and never closes'],
  [['x,y,z', '1,2,a', '1,2,b'], 'a.csv, line 2: "z" is "a", which is not a number'],
  [['x,label', '1,a'], 'a.csv, line 1: two or three columns of numbers are needed'],
  [['x,y,z', ',,1'], 'a.csv: no row has three finite coordinates'],
  [['x,y,z'], 'a.csv: the file holds no balls'],
])('the table %j is refused', async (rows, message) => {
  await expect(read('a.csv', lines(rows))).rejects.toThrow(message);
});

test('codes that look like numbers keep their spelling, however late the first text comes, on a pipe too', async () => {
  const codes = [...Array.from({ length: 1500 }, (_, row) => ['250.0', '250.00', '1E3'][row % 3]), 'V27.0'];
  const text = lines('x,y,z,code', ...codes.map((code, row) => `${row},0,0,${code}`));
  for (const size of [text.length, undefined]) {
    const table = await readSource({ ...memorySource('codes.csv', text, 999), size });
    expect(table.column('code')).toEqual(codes);
  }
});
