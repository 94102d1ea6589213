import { describe, expect, test } from 'vitest';
import { closeTo, read } from '../support/reading.ts';
import { lines, pdbAtom, writePdb } from '../support/text-writers.ts';

const AT = [1, 2, 3];

describe('PDB', () => {
  test('keeps what atoms are known by', async () => {
    const { column, roles, frame } = await read(
      'a.pdb',
      lines(
        'CRYST1   10.000   10.000   20.000  90.00  90.00 120.00 P 1',
        'ATOM      7  CA BGLY B  12A     11.104-106.134 -16.504  0.50 23.10      PROA C',
        'ANISOU    7  CA BGLY B  12A    2406   1892   1614    198    519   -328       C',
        'HETATM    9 FE   HEM B -13       1.000   2.000   3.000  1.00  0.00          FE3+',
        'CONECT    7    9',
        'CONECT    9    7   99',
      ),
    );
    expect(Object.fromEntries([...frame.columns.keys()].map((name) => [name, column(name)]))).toEqual({
      serial: [7, 9],
      element: ['C', 'Fe'],
      atom: ['CA', 'FE'],
      'alternate location': ['B', ''],
      residue: ['GLY', 'HEM'],
      chain: ['B', 'B'],
      'insertion code': ['A', ''],
      segment: ['PROA', ''],
      charge: ['', '3+'],
      record: ['ATOM', 'HETATM'],
      'residue number': [12, -13],
      occupancy: [0.5, 1],
      'B factor': [23.1, 0],
    });
    expect(roles).toMatchObject({ id: 'serial', element: 'element', chain: 'chain' });
    expect([frame.y[0], ...frame.bonds]).toEqual([-106.134, 0, 1]);
    expect(frame.cell.vectors).toEqual(
      closeTo([
        [10, 0, 0],
        [-5, 8.660254, 0],
        [0, 0, 20],
      ]),
    );
  });

  test('without an element column gets the right elements', async () => {
    const atoms = [
      [' CA', 'ALA', 'C'],
      ['CA', 'CA', 'Ca'],
      ['CA', 'ALA', 'C'],
      ['HG11', 'VAL', 'H'],
      ['1HB', 'ALA', 'H'],
      ['HG', 'HG', 'Hg'],
      [' NA', 'HEM', 'N'],
      ['FE', 'HEM', 'Fe'],
      ['CO', 'B12', 'Co'],
      [' PB', 'ATP', 'P'],
      [' SOD', 'SOD', 'Na'],
      [' CL1', 'LIG', 'Cl'],
      [' OH2', 'TIP3', 'O'],
      [' MW', 'SOL', ''],
    ];
    const { column } = await read(
      'a.pdb',
      lines(atoms.map(([name, residue], row) => pdbAtom(row, name, residue, AT))),
    );
    expect(column('element')).toEqual(atoms.map(([, , element]) => element));
  });

  test('reads serials that outgrow their columns, and does without those that overflow', async () => {
    const rows = ['99999', 'A0000', 'a0000', '100002'].map((serial) => pdbAtom(serial, ' C', 'LIG', AT));
    const grown = await read('a.pdb', lines(rows, rows[0].replace(' 99999', '100003')));
    expect(grown.column('serial')).toEqual([99_999, 100_000, 43_770_016, 100_002, 100_003]);
    expect(grown.balls).toEqual(Array(5).fill(AT));
    expect((await read('a.pdb', lines(pdbAtom('*****', ' C', 'LIG', AT)))).roles.id).toBeUndefined();
  });

  test('has frames of different sizes, split by END or by models that share the bonds after them', async () => {
    const atom = pdbAtom(1, ' C', 'LIG', AT);
    expect((await read('a.pdb', lines(atom, atom, 'END', atom, 'END'))).positions).toEqual([[AT, AT], [AT]]);
    const { frames } = await read(
      'a.pdb',
      writePdb([
        [AT, AT],
        [AT, AT],
      ]) + lines('CONECT    1    2', 'END'),
    );
    expect(frames.map(({ bonds }) => [...bonds])).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });
});

describe('mmCIF', () => {
  const items = 'id type_symbol label_atom_id auth_asym_id auth_seq_id Cartn_x Cartn_y Cartn_z'.split(' ');

  test('reads quotes, wrapped rows, text fields, listed bonds and a cell after the atoms', async () => {
    const link = {
      conn_type_id: 'metalc',
      ptnr1_label_atom_id: `"O5'"`,
      ptnr1_auth_asym_id: 'A',
      ptnr1_auth_seq_id: 1,
      ptnr2_label_atom_id: 'FE',
      ptnr2_auth_asym_id: 'B',
      ptnr2_auth_seq_id: 2,
    };
    const { balls, column, frame } = await read(
      'a.cif',
      lines(
        ['data_a', '_struct.title', ';loop_', '_atom_site.id', ';'],
        Object.entries(link).map(([item, value]) => `_struct_conn.${item} ${value}`),
        ['loop_', ...items.map((item) => `_atom_site.${item}`)],
        [`1 O "O5'" A 1 1 2 3 # a comment`, `2 C 'C 1' . ? ? ? ?`, '3 FE FE B', '2 4 5 6'],
        ['_cell.length_a 5', '_cell.length_b 6', '_cell.length_c 7'],
      ),
    );
    expect(balls).toEqual([AT, [4, 5, 6]]);
    expect([column('atom'), column('element')]).toEqual([
      ["O5'", 'FE'],
      ['O', 'Fe'],
    ]);
    expect([frame.skipped, frame.cell.vectors[2][2], ...frame.bonds]).toEqual([1, 7, 0, 1]);
  });

  test('reads a single atom, and the fractional coordinates of a small crystal', async () => {
    const single = '1 ZN ZN A 1 1 2 3'
      .split(' ')
      .map((value, index) => `_atom_site.${items[index]} ${value}`);
    expect((await read('a.cif', lines('data_a', single))).balls).toEqual([AT]);
    const crystal = await read(
      'a.cif',
      lines(
        'data_a',
        [...'abc'].map((side) => `_cell_length_${side} 4.0(2)`),
        'loop_ _atom_site_label',
        [...'xyz'].map((axis) => `_atom_site_fract_${axis}`),
        'Na1 0.25(3) 0.5 0.75',
      ),
    );
    expect([crystal.balls, crystal.column('element')]).toEqual([[AT], ['Na']]);
    expect(crystal.notices).toEqual([expect.stringContaining('symmetry')]);
  });
});

describe('XYZ', () => {
  test('follows each frame’s Properties and Lattice', async () => {
    const { positions, column, frames, roles } = await read(
      'a.xyz',
      lines(
        [
          '1',
          'Lattice="1 0 0 0 2 0 0 0 3" pbc="T T F" Time=2.5 Properties=species:S:1:pos:R:3:velo:R:3',
          'FE 1 2 3 4 5 6',
        ],
        ['2', 'Properties=id:I:1:pos:R:3:Z:I:1', '8 1 2 3 6', '9 4 5 6 79'],
      ),
    );
    expect(positions).toEqual([[AT], [AT, [4, 5, 6]]]);
    expect([column('element'), column('element', 1), column('velo z')]).toEqual([['Fe'], ['C', 'Au'], [6]]);
    expect(frames.map(({ cell, time }) => [cell?.periodic, time])).toEqual([
      [[true, true, false], 2.5],
      [undefined, undefined],
    ]);
    expect(roles).toMatchObject({ id: 'id', velocityX: 'velo x' });
  });

  test.each([
    ['', ['8', '1'], 'element', ['O', 'H']],
    ['', ['OW', 'Cl1'], 'element', ['O', 'Cl']],
    ['Atoms. Timestep: 5', ['1', '2'], 'type', ['1', '2']],
    ['', ['A', 'B'], 'type', ['A', 'B']],
  ])('under %j takes %j as the %s', async (comment, species, name, values) => {
    const { column } = await read(
      'a.xyz',
      lines(
        '2',
        comment,
        species.map((label) => `${label} 1 2 3`),
      ),
    );
    expect(column(name)).toEqual(values);
  });
});

describe('SDF', () => {
  test('reads both versions, with charges, touching numbers and continued lines', async () => {
    const { positions, column, frames } = await read(
      'a.sdf',
      lines(
        [
          '',
          '',
          '',
          '  2  1  0  0  0  0  0  0  0  0999 V2000',
          '-1000.0000-2000.0000    3.0000 N   0  3',
          '    1.0000    2.0000    3.0000 CL  0  0',
        ],
        [
          '  2  1  1  0',
          'M  END',
          '> <note>',
          '  1  1',
          '',
          '$$$$',
          'second',
          '',
          '',
          '  0  0  0     0  0            999 V3000',
        ],
        [
          'BEGIN CTAB',
          'BEGIN ATOM',
          '5 O 1 2 -',
          '3 0 CHG=-1',
          '9 H 4 5 6 0',
          'END ATOM',
          'BEGIN BOND',
          '1 1 9 5',
          'END BOND',
          'END CTAB',
        ].map((line) => `M  V30 ${line}`),
        'M  END',
      ),
    );
    expect(positions).toEqual([
      [[-1000, -2000, 3], AT],
      [AT, [4, 5, 6]],
    ]);
    expect([column('element'), column('charge'), column('charge', 1)]).toEqual([
      ['N', 'Cl'],
      [1, 0],
      [-1, 0],
    ]);
    expect(frames.map(({ bonds }) => [...bonds])).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });
});

test.each([
  [1.46, 'C'],
  [2.4, 'Ca'],
])('in an XYZ, a CA at %s Å from a nitrogen is %s', async (distance, element) => {
  const { column } = await read('a.xyz', `2\n\nN 0 0 0\nCA ${distance} 0 0\n`);
  expect(column('element')).toEqual(['N', element]);
});
