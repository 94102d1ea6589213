import { describe, expect, test } from 'vitest';
import { read } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const rows = (count: number, row: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at));
const POINTS = rows(30, (at) => `${at}.5 ${at % 7}.25 0.125`);

describe('two coordinates make a flat plot', () => {
  test.each([
    ['a,b', ['a', 'b']],
    ['x,y,heat', ['x', 'y']],
    ['a,b,digit', ['a', 'b']],
    ['n_genes,mito,PC1,PC2,PC3,UMAP_1,UMAP_2', ['UMAP_1', 'UMAP_2']],
    ['tSNE1,tSNE2,size', ['tSNE1', 'tSNE2']],
  ])('in %s', async (header, names) => {
    const cell = (name: string, at: number) => (name === 'digit' ? at % 3 : at + 0.5);
    const { axes, kind, balls } = await read(
      'a.csv',
      lines(
        header,
        rows(30, (at) =>
          header
            .split(',')
            .map((name) => cell(name, at))
            .join(),
        ),
      ),
    );
    expect([axes, kind, balls[1]]).toEqual([[...names, ''], 'table', [1.5, 1.5, 0]]);
  });

  test.each(['1.5,2.5\n3.5,4.5', '1,5;2,5\n3,5;4,5', '1,5 2,5\n3,5 4,5'])('in %j', async (text) => {
    expect((await read('a.txt', text)).balls).toEqual([
      [1.5, 2.5, 0],
      [3.5, 4.5, 0],
    ]);
  });

  test('between tabs, with a label that the last row lacks', async () => {
    const text = lines('UMAP 1\tUMAP 2\tlabel', '1.5\t2.5\tB cell', '3.5\t4.5\t');
    expect((await read('a.tsv', text)).column('label')).toEqual(['B cell', '']);
  });

  test.each(['', 'none'])('when Z is %j', async (z) => {
    const { balls, column } = await read('a.csv', lines('x,y,z', '1,2,3'), { columns: ['z', 'y', z] });
    expect([balls, column('x')]).toEqual([[[3, 2, 0]], [1]]);
  });
});

test.each([
  ['digit', 10, 'digit'],
  ['community', 300, 'community'],
  ['n_reads', 10, undefined],
])('whole numbers in %s, %d of them, are the classes of %s', async (name, count, category) => {
  const { roles } = await read(
    'a.csv',
    lines(
      `x,y,z,${name}`,
      rows(1500, (at) => `${at},1,2,${at % count}`),
    ),
  );
  expect(roles.category).toBe(category);
});

describe('a header of numbers', () => {
  const body = ['a,900,2500,70', 'b,3100,12,4000', 'c,5,6000,1990'];

  test.each([
    ['years', ['Farm,2018,2019,2020', ...body]],
    ['wavelengths', ['450,532,1064', '0.1,0.2,0.3', '0.3,0.1,0.9', '0.5,0.5,0.1']],
    ['doses', ['id,1,5,25', '7,0.1,0.2,0.3', '8,0.3,0.1,0.9', '9,0.5,0.5,0.1']],
  ])('is no ball: %s', async (_, text) => {
    const { balls, header } = await read('a.csv', lines(text));
    expect([balls.length, header.line]).toEqual([3, 1]);
  });

  test('is not made of a first point that happens to rise, unless the user says so', async () => {
    const text = lines('100,200,300', '120,210,280', '90,190,310');
    expect((await read('a.csv', text)).balls).toHaveLength(3);
    expect((await read('a.csv', text, { header: 1 })).axes).toEqual(['100', '200', '300']);
    expect((await read('a.csv', lines('Farm,2018,2019,2020', body), { header: 0 })).balls).toHaveLength(4);
  });
});

test('numbers may carry signs, and a remark among them is a missing value', async () => {
  const { balls, column, notices } = await read(
    'a.csv',
    lines(
      'x;y;z;lead;ph;chromosome',
      '1,5%;2,5 €;-$3;<0,05;broken;X',
      rows(9, (at) => `1 %;£2;3;${at};7,${at};${at}`),
    ),
  );
  expect(balls[0]).toEqual([1.5, 2.5, -3]);
  expect(['lead', 'ph', 'chromosome'].map((name) => column(name).slice(0, 3))).toEqual([
    [NaN, 0, 1],
    [NaN, 7, 7.1],
    ['X', '0', '1'],
  ]);
  expect(notices).toContain('Took "<0,05" among the numbers of "lead" as missing.');
});

test('no row vanishes uncounted', async () => {
  const marked = await read('a.csv', lines('name,x,y,z', '#1,1,2,3', '# b,4,5,6', '#note', '#3,7,8,9'));
  expect([marked.column('name'), marked.notices]).toEqual([
    ['#1', '#3'],
    ['Left out a row that is commented out, from line 3.'],
  ]);
  const gapped = await read('a.csv', lines('name,x,y,z', '#1,1,2,3', '#2,4,5,', '#3,7,n.d.,9', '#4,1,1,1'));
  expect(gapped.frame.skipped).toBe(2);
  expect((await read('a.txt', lines(POINTS, '1 2', POINTS, 'end'))).frame.skipped).toBe(2);
  await expect(read('a.csv', lines('x,y,z,t', '1,2,3,"a', '4,5,6,b', '7,8,9,5"'))).rejects.toThrow(
    'line 2: a quote opens here',
  );
});

test('Windows letters decode rightly', async () => {
  const { column } = await read('a.csv', Buffer.from('x,y,z,t\n1,2,3,\x80 \x9c \x93a\x94\n', 'latin1'));
  expect(column('t')).toEqual(['€ œ “a”']);
});

test('an intensity alone makes no scan', async () => {
  expect((await read('a.csv', lines('x,y,z,Intensity', '1,2,3,4'))).kind).toBe('table');
});

test.each([
  ['\xff\xd8\xff\xe0 1,2,3\n', 'a JPEG photo'],
  ['\x89HDF\r\n\x1a\n', 'HDF5'],
  [lines('OFF', '30 0 0', POINTS), 'OFF'],
  [lines('solid a', 'facet normal 0 0 1', 'vertex 1 2 3'), 'STL'],
  [
    lines(
      '5',
      '6',
      POINTS.slice(0, 4),
      rows(4, () => '1 0 0 0'),
      POINTS,
    ),
    'PTX',
  ],
  [lines('ncols 3', 'nrows 30', POINTS), 'an ESRI grid'],
  [lines('[', '[1, 2, 3],', '[4, 5, 6]]'), 'JSON'],
  [lines('cell', POINTS.slice(0, 3), 'some words', 'more', POINTS), 'no table'],
  [lines(rows(20, (at) => (at % 2 ? 'step took 3 of 4 in 5' : 'some words here'))), 'no table'],
])('%j is refused as %s', async (content, name) => {
  await expect(read('a.txt', Buffer.from(content, 'latin1'))).rejects.toThrow(`this is ${name}`);
});

test("an OBJ gives its vertices alone, and COLMAP's points their colours and images", async () => {
  const mesh = await read(
    'a',
    lines('o a', 'v 1 2 3', 'vn 0 0 1', 'vt 0 1', 'v 4 5 6 1 0 0.5 # red', 'f 1 2 1'),
  );
  expect([mesh.balls, mesh.column('red')]).toEqual([
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    [NaN, 1],
  ]);
  const cloud = await read(
    'a',
    lines('# 3D point list with one line of data per point:', '7 1 2 3 9 8 7 0.4 1 5 2 9'),
  );
  expect([cloud.balls, cloud.column('blue'), cloud.column('images')]).toEqual([[[1, 2, 3]], [7], [2]]);
});

test.each([
  ['Volume', 'table'],
  ['ReturnNumber', 'scan'],
])('a long table with an intensity and a %s is a %s', async (name, kind) => {
  expect((await read('a.csv', `x,y,z,Intensity,${name}\n${'1,2,3,4,5\n'.repeat(50_000)}`)).kind).toBe(kind);
});

test.each([
  [',0,1', '#,X,Y'],
  [',0,1,label', '#,X,Y,B cell'],
  ['0,1,label', 'X,Y,B cell'],
  ['"","1","2"', '"#",X,Y'],
  ['cell,V1,V2', '#,X,Y'],
  ['X,Y,Width,Height', 'X,Y,2.5,3.5'],
  ['age,tsne-2d-one,tsne-2d-two', '3.5,X,Y'],
])('an embedding saved under %s is flat, with no ball for its header', async (header, pattern) => {
  const row = (at: number) => pattern.replace('#', `${at}`).replace('X', `${at}.5`).replace('Y', `-${at}.25`);
  const { balls, kind, frame } = await read('a.csv', lines(header, rows(30, row)));
  expect([kind, balls.length, balls[1], frame.skipped ?? 0]).toEqual(['table', 30, [1.5, -1.25, 0], 0]);
});

test.each([
  ['a.gjf', 'a Gaussian input', ['#P', '', 'Salt', '', '0 1', 'Na 0.0 0.0 0.0', 'Cl 2.8 0.0 0.0', '']],
  ['a.inp', 'an ORCA input', ['! B3LYP', '* xyz 0 1', 'Na 0.0 0.0 0.0', 'Cl 2.8 0.0 0.0', '*']],
  ['a.car', 'a BIOSYM archive', ['!BIOSYM archive 3', 'PBC=OFF', 'Na1 0.5 0.5 0.5 XXXX 1 xx Na 0.0']],
  ['geometry.in', 'an FHI-aims geometry', ['atom_frac 0.0 0.0 0.0 Na', 'atom_frac 0.5 0.5 0.5 Cl']],
  ['a.cell', 'a CASTEP cell', ['%BLOCK LATTICE_CART', '5 0 0', '0 5 0', '0 0 5', '%ENDBLOCK LATTICE_CART']],
  ['a.swc', "a neuron's SWC", ['1 1 0.5 0.5 0.5 2 -1', '2 3 1.5 0.5 0.5 1 1', '3 3 2.5 0.5 0.5 1 2']],
])('%s is refused as %s', async (name, format, text) => {
  await expect(read(name, lines(text))).rejects.toThrow(`this is ${format};`);
});

test("COLMAP's points are known by the file's name, without their comments", async () => {
  const { balls } = await read('points3D.txt', lines('7 1 2 3 9 9 9 0.5 1 2', '3 4 5 6 9 9 9 0.5 1 2 3 4'));
  expect(balls.flat()).toEqual([1, 2, 3, 4, 5, 6]);
});
