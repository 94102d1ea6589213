import { describe, expect, test } from 'vitest';
import { operationsOfHall } from '../../server/formats/readers/cif/hall.ts';
import { SPACE_GROUPS } from '../../server/formats/readers/cif/space-groups.ts';
import { writeDcd, writeTrr } from '../support/binary-writers.ts';
import { closeTo, memorySource, read } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const AT = [1, 2, 3];

describe("a crystal's CIF", () => {
  function crystal(symmetry: string[], sites: string[], cell = '4.0(2) 4 4 90 90 90') {
    const items = ['length_a', 'length_b', 'length_c', 'angle_alpha', 'angle_beta', 'angle_gamma'];
    return read(
      'a.cif',
      lines(
        ['data_a', ...cell.split(' ').map((value, at) => `_cell_${items[at]} ${value}`), ...symmetry],
        ['loop_', '_atom_site_label', ...[...'xyz'].map((axis) => `_atom_site_fract_${axis}`), ...sites],
      ),
    );
  }

  test.each([
    '_symmetry_equiv_pos_as_xyz',
    '_space_group_symop_operation_xyz',
    '_space_group_symop.operation_xyz',
  ])('is filled by %s, with copies that coincide once', async (tag) => {
    const { balls, column, frame, notices } = await crystal(
      ['loop_', tag, 'x,y,z', "'-X, 1/2+Y, 0.5-z'", '-x,-y,-z'],
      ['CA1 0.0001(3) 0 0', 'O1 0.25 0.5 1.75'],
    );
    expect(balls).toEqual(closeTo([[0.0004, 0, 0], [3.9996, 2, 2], AT, [3, 0, 3], [3, 2, 1]]));
    expect([column('element'), frame.cell.periodic, notices]).toEqual([
      ['Ca', 'Ca', 'O', 'O', 'O'],
      [true, true, true],
      [],
    ]);
  });

  test.each([
    ["_symmetry_space_group_name_H-M 'F m 3 m'", '0 0 0', undefined, 4],
    ["_space_group_name_H-M_alt 'P 21/n'", '0.1 0.2 0.3', undefined, 4],
    ["_space_group_name_Hall '-P 2ybc'", '0.1 0.2 0.3', undefined, 4],
    ['_symmetry_Int_Tables_number 194', '0.3333 0.6667 0.25', '3 3 5 90 90 120', 2],
    ["_space_group_name_H-M_alt 'R -3 m'", '0 0 0', '3 3 15 90 90 120', 3],
    ["_space_group_name_H-M_alt 'R -3 m'", '0 0 0', '5 5 5 50 50 50', 1],
    ["_space_group_name_H-M_alt 'F d -3 m :2'", '0 0 0', undefined, 16],
    ["_space_group_name_H-M_alt 'F d -3 m'", '0 0 0', undefined, 8],
  ])('is filled by %s alone', async (name, site, cell, count) => {
    expect((await crystal([name], [`Si ${site}`], cell)).balls).toHaveLength(count);
  });

  test('knows every setting of every space group', () => {
    const orders = SPACE_GROUPS.map(({ hall }) => operationsOfHall(hall).length);
    expect([orders.length, SPACE_GROUPS.at(-1).number, orders.reduce((sum, order) => sum + order)]).toEqual([
      530, 230, 7388,
    ]);
  });

  test('is refused for an operation that is none', async () => {
    await expect(crystal(['_symmetry_equiv_pos_as_xyz x,y,w'], ['Si 0 0 0'])).rejects.toThrow('"x,y,w"');
  });
});

describe('POSCAR', () => {
  const LATTICE = ['2 0 0', '0 2 0', '0 0 2'];

  test.each([
    ['a volume', ['title', '-64', ...LATTICE, 'Cs_sv/0a1b Cl', '1 1', 'direct', '0 0 0', '0.25 0.5 0.75']],
    ['no symbols line', ['CsCl', '2.0', ...LATTICE, '1 1', 'Cartesian', '0 0 0', '0.5 1 1.5 Cl']],
    ['three scales', ['', '2 2 2 ! scale', ...LATTICE, 'Cs', 'Cl', '1', '1', 'K', '0 0 0', '0.5 1 1.5']],
    [
      'flags and velocities',
      [
        '8',
        '2',
        ...LATTICE,
        'Cs Cl',
        '1 1',
        'Selective dynamics',
        'Direct',
        '0 0 0 F F F',
        '0.25 0.5 0.75 T T T',
        '',
        '1 1 1',
        '1 1 1',
      ],
    ],
  ])('is read with %s, under any name', async (_, rows) => {
    for (const name of ['CONTCAR', 'POSCAR.relaxed', 'structure.txt']) {
      const { balls, column, frame } = await read(name, lines(rows));
      expect([balls, column('element'), frame.cell.vectors[1]]).toEqual([
        [[0, 0, 0], AT],
        ['Cs', 'Cl'],
        [0, 4, 0],
      ]);
    }
  });

  test('numbers species that it does not name, and refuses atoms that it does not count', async () => {
    const file = lines('a slab', '1', LATTICE, '1 1', 'Direct', '0 0 0', '0 0 0.5');
    expect(await read('POSCAR', file)).toMatchObject({ kind: 'particles', roles: { category: 'type' } });
    await expect(read('POSCAR', `${file}0 0.5 0\n`)).rejects.toThrow('line 10: there are more atoms');
  });
});

describe('LAMMPS data', () => {
  const data = (...sections: string[][]) =>
    lines(
      'title',
      '2 atoms # all',
      '2 atom types',
      '-1 9 xlo xhi',
      '0 10 ylo yhi',
      '0 10 zlo zhi',
      '1 0 0 xy xz yz',
      ...sections.map(([heading, ...rows]) => ['', heading, '', ...rows]),
    );

  test.each([
    ['', '2 1 2 3'],
    ['', '2 1 2 3 0 -1 0'],
    ['', '2 -0.5 1 2 3'],
    ['', '7 2 1 2 3 0 0 1'],
    ['', '7 2 0.5 1 2 3 # OW'],
    ['', '2 1.0 2.5 1 2 3'],
    ['# full', '2 1 2 3'],
    ['# spin', '2 1 2 3 0 0 1 2.2'],
    ['# hybrid', '2 1 2 3 7 0.5'],
  ])('under "Atoms %s" finds the type and place in "1 %s"', async (comment, row) => {
    const { balls, column } = await read('a.data', data([`Atoms ${comment}`, `1 ${row}`, `2 ${row}`]));
    expect([balls, column('type')]).toEqual([
      [AT, AT],
      [2, 2],
    ]);
  });

  const water = data(
    ['Bonds', '1 OH 5 9'],
    ['Velocities', '5 1 0 0', '9 2 0 0'],
    ['Pair Coeffs # lj/cut', '1 0.1 3', 'OW 0.1 3'],
    ['Atom Type Labels', '1 HW', '2 OW'],
    ['Atoms # full', '9 1 OW -0.8 1 2 3 0 0 1', '5 1 1 0.4 2 2 3 0 0 0'],
    ['Masses', '1 1.008', 'OW 15.9994'],
  ).replace('2 atom types', '1 bonds\n2 atom types');

  test('joins its sections in any order, by ids and labels', async () => {
    const { column, frame, kind } = await read('data.water', water);
    expect(['element', 'type', 'vx', 'iz'].map((name) => column(name))).toEqual([
      ['O', 'H'],
      ['OW', 'HW'],
      [2, 1],
      [1, 0],
    ]);
    expect([kind, [...frame.bonds], frame.cell.origin, frame.cell.vectors[1]]).toEqual([
      'molecule',
      [0, 1],
      [-1, 0, 0],
      [1, 10, 0],
    ]);
  });

  test('names the atoms of a trajectory in the order of their ids', async () => {
    const { column } = await read('a.dcd', writeDcd([[AT, AT]]), { topology: memorySource('a.data', water) });
    expect(column('element')).toEqual(['H', 'O']);
  });

  test.each([
    ['1.0', '4.0'],
    ['72', '45'],
  ])('gives no elements to the masses %s and %s', async (first, second) => {
    const { kind } = await read(
      'a.data',
      data(['Masses', `1 ${first}`, `2 ${second}`], ['Atoms', '1 1 0 0 0', '2 2 1 0 0']),
    );
    expect(kind).toBe('particles');
  });
});

describe('a trajectory', () => {
  test.each(['f4', 'f8'] as const)('in TRR of %s passes over frames without positions', async (type) => {
    const { positions, frames, column, notices } = await read(
      'a.trr',
      writeTrr([[[5, 10, 20]], [], [[5, 10, 40]]], type),
    );
    expect([positions, column('vx'), frames[1].time, frames[1].cell.vectors[2][2]]).toEqual([
      [[[5, 10, 20]], [[5, 10, 40]]],
      [5],
      1,
      30,
    ]);
    expect(notices).toEqual(['Left out 1 of 3 frames, which hold no positions.']);
  });

  test.each([
    [1, 0],
    [-9, -10],
    [41, 40],
  ])('in DCD with atoms from %d has its box from %d', async (least, origin) => {
    const balls = [least, least + 18].map((value) => [value, value, value]);
    const { frame } = await read('a.dcd', writeDcd([balls], { cell: [20, 90, 20, 90, 90, 20] }));
    expect([frame.cell.origin]).toEqual(closeTo([[origin, origin, origin]]));
  });

  test('in DCD is whole whatever its header counts', async () => {
    const bytes = writeDcd([[AT], [AT]]);
    bytes.writeInt32LE(500, 8);
    expect(await read('a.dcd', bytes)).toMatchObject({ positions: [[AT], [AT]], notices: [] });
  });

  test.each([
    ['T=300 time=1.5 energy=-3.25 pbc="T T T" stress="1 2 3"', 1.5, undefined, { T: 300, energy: -3.25 }],
    [' i =  4, time =  2.000, E =  -34.5', 2, 'fs', { i: 4, E: -34.5 }],
    ['energy: -5.07 gnorm: 1e-4 xtb: 6.4.1', undefined, undefined, { energy: -5.07, gnorm: 1e-4 }],
    ['Time = 2 ns', 2, 'ns', undefined],
    ['Atoms. Timestep: 50', 50, 'step', undefined],
  ])('in XYZ keeps the numbers of %j', async (comment, time, unit, values) => {
    const { frame, timeUnit } = await read('a.xyz', lines('1', comment, 'C 1 2 3'));
    expect([frame.time, timeUnit, frame.values]).toEqual([time, unit, values]);
  });
});
