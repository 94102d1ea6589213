import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { defaultFilters } from '#shared/style/defaults';
import { summarise } from '../../server/formats/summary.ts';
import { writeDcd } from '../support/binary-writers.ts';
import { memorySource, read, readSource } from '../support/reading.ts';
import { lines, pdbAtom, writePdb } from '../support/text-writers.ts';

const AT = [1, 2, 3];
const FULL = '  1.00 20.00          FE';
const atoms = (count: number) =>
  Array.from({ length: count }, (_, row) => pdbAtom(row + 1, 'FE', 'HEM', AT, FULL));

describe('a damaged PDB', () => {
  test.each([3, 20, 50, 63, 77])(
    'that is cut at column %i of an atom says so, and misreads nothing',
    async (column) => {
      const [first, second] = atoms(2);
      const { balls, column: values, notices } = await read('a.pdb', `${first}\n${second.slice(0, column)}`);
      expect(notices).toContain('The file is cut off inside the atom on line 2.');
      expect(balls).toEqual(column < 54 ? [AT] : [AT, AT]);
      expect(values('element')).toEqual(balls.map(() => 'Fe'));
      expect(values('B factor')).not.toContain(2);
    },
  );

  test.each([
    ['a misspelt record', (line) => line.replace('ATOM', 'ATON')],
    ['a lost start', (line) => line.slice(3)],
    ['an indent', (line) => ` ${line}`],
    ['a lost end', (line) => line.slice(0, 40)],
    ['a letter in a number', (line) => line.replace('2.000', '2.0x0')],
    ['an added character', (line) => line.replace('HEM', 'HEM ')],
  ])('counts an atom with %s as skipped, and names its line', async (_, damage) => {
    const { balls, frame, notices } = await read(
      'a.pdb',
      lines(atoms(3).with(1, damage(atoms(1)[0])), 'END'),
    );
    expect([balls, frame.skipped, [...frame.rows]]).toEqual([[AT, AT], 1, [0, 2]]);
    expect(notices[0]).toContain('line 2');
  });

  test('counts the second of two atoms on one line', async () => {
    expect((await read('a.pdb', lines(atoms(3), atoms(2).join('')))).frame.skipped).toBe(1);
  });

  test.each([
    ['non-breaking spaces', (line) => line.replaceAll(' ', '\u00a0')],
    ['one non-breaking space', (line) => line.replace(' HEM', '\u00a0HEM')],
    ['colour codes', (line) => `\x1b[01;31m\x1b[K${line.replace('HEM', 'HEM\x1b[m')}\x1b[0m`],
  ])('reads an atom with %s as a clean one', async (_, dress) => {
    const clean = await read('a.pdb', lines(atoms(2)));
    const dressed = await read('a.pdb', lines(atoms(2).map(dress)));
    expect([dressed.frame, dressed.notices]).toEqual([clean.frame, []]);
  });
});

describe('PDB serials past 99999', () => {
  const counted = (length: number) => Array.from({ length }, (_, step) => 99_999 + step);
  test.each([
    ['hybrid-36', (serial) => (serial - 1e5 + 10 * 36 ** 4).toString(36).toUpperCase()],
    ['OpenMM', (serial) => (serial - 1e5 + 10 * 16 ** 4).toString(16).toUpperCase()],
    ['VMD', (serial) => serial.toString(16)],
  ])('count on as %s writes them', async (_, spell) => {
    const written = counted(300).map((serial) => (serial < 1e5 ? `${serial}` : spell(serial)));
    const { column, frame } = await read(
      'a.pdb',
      lines(
        written.map((serial) => pdbAtom(serial, ' C', 'LIG', AT)),
        `CONECT99999${written[27]}`,
      ),
    );
    expect([column('serial'), [...frame.bonds]]).toEqual([counted(300), [0, 27]]);
  });

  test('as stars leave the other atoms their bonds', async () => {
    const { frame } = await read(
      'a.pdb',
      lines(atoms(2), pdbAtom('*****', ' C', 'LIG', AT), 'CONECT    1    2'),
    );
    expect([...frame.bonds]).toEqual([0, 1]);
  });
});

describe('what follows PDB models', () => {
  const CELL = 'CRYST1   10.000   10.000   20.000  90.00  90.00  90.00 P 1';

  test('reaches every model of a large file, gzipped or not', async () => {
    const model = lines(
      'MODEL',
      atoms(2),
      pdbAtom(3, ' C', 'LIG', AT).concat('\n').repeat(101_000),
      'ENDMDL',
    );
    const bytes = Buffer.from(model.repeat(3) + lines(CELL, 'CONECT    1    2', 'END'));
    const zipped = gzipSync(bytes, { level: 1 });
    const ranges = { read: async (offset, length) => bytes.subarray(offset, offset + length) };
    for (const source of [
      { ...memorySource('a.pdb', bytes), size: bytes.length, ...ranges },
      { ...memorySource('a.pdb.gz', zipped), size: zipped.length },
      memorySource('pipe', bytes, 2 ** 16),
      memorySource('pipe', zipped, 2 ** 12),
    ]) {
      const { bonds, cell, frames, notices } = await summarise(source);
      expect([bonds, cell.vectors[2][2], frames, notices]).toEqual([1, 20, 3, []]);
    }
  });

  test('gives the first model a cell that comes after it', async () => {
    const { frames } = await read('a.pdb', writePdb([[AT]]) + lines(CELL) + writePdb([[AT]]));
    expect(frames.map(({ cell }) => cell.vectors[2][2])).toEqual([20, 20]);
  });

  test('leaves each molecule its own bonds', async () => {
    const { frames } = await read(
      'a.pdb',
      lines(
        atoms(2),
        'END',
        atoms(3),
        'CONECT    1    2',
        'END',
        'MODEL',
        atoms(3),
        'ENDMDL',
        'CONECT    2    3',
      ),
    );
    expect(frames.map(({ bonds }) => bonds && [...bonds])).toEqual([undefined, [0, 1], [1, 2]]);
  });
});

describe('assemblies', () => {
  test('come from REMARK 350, without those of chains that are gone', async () => {
    const operator = (serial: number, sign: number) =>
      [`${sign}.0 0.0 0.0 5.0`, '0.0 1.0 0.0 0.0', '0.0 0.0 1.0-100.5'].map(
        (row, at) => `  BIOMT${at + 1} ${serial} ${row}`,
      );
    const remarks = [
      ...['BIOMOLECULE: 1', 'APPLY THE FOLLOWING TO CHAINS: Z', ...operator(1, 1)],
      ...['BIOMOLECULE: 2', 'AUTHOR DETERMINED BIOLOGICAL UNIT: DIMERIC'],
      ...['APPLY THE FOLLOWING TO CHAINS: B,', '    AND CHAINS: A', ...operator(1, 1), ...operator(2, -1)],
    ];
    const file = lines(
      remarks.map((remark) => `REMARK 350 ${remark}`),
      atoms(3),
    );
    const operators = [1, -1].map((sign) => [sign, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, -100.5]);
    expect((await read('a.pdb', file)).assemblies).toEqual([
      { name: '2', details: 'dimeric', column: 'chain', groups: [{ chains: ['B', 'A'], operators }] },
    ]);
    expect(await summarise(memorySource('a.pdb', file))).toMatchObject({ balls: 3, assemblyBalls: 6 });
  });

  test('come from the products and ranges of mmCIF, whose last factor acts first', async () => {
    const loop = (category: string, items: string) => [
      'loop_',
      ...items.split(' ').map((item) => `_${category}.${item}`),
    ];
    const matrix = [1, 2, 3].map(
      (row) => `matrix[${row}][1] matrix[${row}][2] matrix[${row}][3] vector[${row}]`,
    );
    const { assemblies } = await read(
      'a.cif',
      lines(
        'data_a',
        loop('atom_site', 'label_asym_id auth_asym_id Cartn_x Cartn_y Cartn_z'),
        ['C A 1 2 3', 'D A 1 2 3'],
        loop('pdbx_struct_assembly_gen', 'assembly_id oper_expression asym_id_list'),
        ["1 '(X0)(1-2)'", ';C,', 'D', ';', "2 '(1-999999999)' C", '3 1,7 C'],
        loop('pdbx_struct_oper_list', `id ${matrix.join(' ')}`),
        ['1 1 0 0 0 0 1 0 0 0 0 1 0', '2 1 0 0 7 0 1 0 0 0 0 1 0', 'X0 0 -1 0 0 1 0 0 0 0 0 1 0'],
      ),
    );
    const operators = [0, 7].map((shift) => [0, -1, 0, 0, 1, 0, 0, shift, 0, 0, 1, 0]);
    expect(assemblies).toEqual([
      { name: '1', column: 'subchain', groups: [{ chains: ['C', 'D'], operators }] },
    ]);
  });
});

describe('an element', () => {
  /** Each atom is a residue, a name and, unless it stands far from the others, its x in ångströms. */
  function gro(...described: string[]) {
    const atom = ([residue, name, x]: string[], row: number) =>
      `    1${residue.padEnd(5)}${name.padStart(5)}${`${row}`.padStart(5)}${(Number(x ?? 10 + 5 * row) / 10).toFixed(3).padStart(8)}   0.000   0.000`;
    return read(
      'a.gro',
      lines(
        '',
        `${described.length}`,
        described.map((text, row) => atom(text.split(' '), row)),
        '9 9 9',
      ),
    );
  }

  test.each([
    ['ATP AC5*', 'C'],
    ['ATP APB', 'P'],
    ['ATP AO1PA', 'O'],
    ['NADH NC5*', 'C'],
    ['FMNO FN10', 'N'],
    ['UREA CU', 'C'],
    ['CU1 CU', 'Cu'],
    ['CUA CU1', 'Cu'],
    ['OEX MN1', 'Mn'],
    ['ALAD CLP', 'C'],
    ['MSE SE', 'Se'],
    ['NA+ NA', 'Na'],
    ['AR AR', 'Ar'],
  ])('of %s is %s', async (atom, element) => {
    expect((await gro(atom)).column('element')).toEqual([element]);
  });

  test('is light where a neighbour is too near for the heavy one', async () => {
    const { column } = await gro('MOL CU 0', 'MOL O 1.25', 'LIG CL 5', 'LIG C1 6.75');
    expect(column('element')).toEqual(['C', 'O', 'Cl', 'C']);
  });

  test('is none for a virtual site', async () => {
    const { column } = await gro('LYS MNZ1', 'LYS NZ', 'ALA MCB2', 'SOL MW', 'TIP4 OM', 'SOL OW');
    expect([column('element'), column('virtual site')]).toEqual([
      ['', 'N', '', '', '', 'O'],
      ['yes', 'no', 'yes', 'yes', 'yes', 'no'],
    ]);
  });

  test('that is missing from a virtual site hides it at first', async () => {
    const { frame, ...description } = await gro('SOL OW', 'SOL MW');
    const shown = await datasetOfFrame(frame, description).frame(0);
    expect(defaultFilters(shown)).toEqual([{ by: 'class', column: 'virtual site', hidden: ['yes'] }]);
  });

  test('is none for beads, whatever their names or their element column say', async () => {
    const beads = await gro('POPC NC3', 'POPC PO4', 'LEU BB', 'LEU SC1', 'W W', 'ION NA');
    expect([beads.kind, beads.column('element'), beads.roles.category]).toEqual([
      'particles',
      undefined,
      'residue',
    ]);
    expect((await read('a.pdb', lines(pdbAtom(1, ' BB', 'ALA', AT, 'B'.padStart(24))))).kind).toBe(
      'particles',
    );
  });

  test('follows the mass, also one that a force field has altered', async () => {
    const weighed = [
      'CL 12.011 C',
      'CL 35.45 Cl',
      'CA 40.08 Ca',
      'HA 4.0 H',
      'CB 9.019 C',
      'CG 14.027 C',
      'X1 14.007 N',
      'DCA 0.4 ',
      'C1 72.0 ',
      'ST 28.0855 Si',
    ].map((text) => text.split(' '));
    const psf = lines(
      'PSF',
      `${weighed.length} !NATOM`,
      weighed.map(([name, mass], row) => `${row + 1} A 1 LIG ${name} X 0.0 ${mass} 0`),
    );
    const { column } = await readSource(memorySource('a.dcd', writeDcd([weighed.map(() => AT)])), {
      topology: memorySource('a.psf', psf),
    });
    expect(column('element')).toEqual(weighed.map(([, , element]) => element));
  });
});

describe('files for docking and electrostatics', () => {
  test('PQR has charges and radii, with or without chains and columns', async () => {
    const { column, balls } = await read(
      'a.pqr',
      lines(
        'ATOM 1 N GLY 1 1 2 3 -0.3 1.824',
        'ATOM 2 CA GLY B 1 1 2 3 0.02 1.9',
        'HETATM10003 HD11NLEU A1000A    -100.000-200.0001300.000 -0.1000 0.6000',
        'HETATM    4 ZN1  LIG     2       1.000   2.000   3.000   2.00000000   1.390 Zn',
      ),
    );
    expect(balls).toEqual([AT, AT, [-100, -200, 1300], AT]);
    expect(
      ['element', 'residue', 'chain', 'residue number', 'charge', 'radius'].map((name) => column(name)),
    ).toEqual([
      ['N', 'C', 'H', 'Zn'],
      ['GLY', 'GLY', 'NLEU', 'LIG'],
      ['', 'B', 'A', ''],
      [1, 1, 1000, 2],
      [-0.3, 0.02, -0.1, 2],
      [1.824, 1.9, 0.6, 1.39],
    ]);
  });

  test('PDBQT has elements from its types, and the score of each pose', async () => {
    const pose = (score: number) => [
      ...['MODEL', `REMARK VINA RESULT:  ${score}  0.000  1.500`, 'ROOT'],
      ...['A', 'NA', 'Cl', 'HD', 'CG0'].map((type) =>
        pdbAtom(1, ' X', 'UNL', AT, `  0.00  0.00    -0.080 ${type}`),
      ),
      ...['ENDROOT', 'TORSDOF 0', 'ENDMDL'],
    ];
    const { column, frames } = await read('a.pdbqt', lines(pose(-7.5), pose(-6)));
    expect([column('element'), column('charge')[0]]).toEqual([['C', 'N', 'Cl', 'H', 'C'], -0.08]);
    expect(frames.map(({ values }) => values.affinity)).toEqual([-7.5, -6]);
  });

  test('MOL2 has bond orders, residues, and elements from types of any force field', async () => {
    const molecule = lines(
      ['# docked', '@<TRIPOS>MOLECULE', '', '4 4', 'SMALL', 'USER_CHARGES', '', '@<TRIPOS>ATOM'],
      [
        '10 X 1 2 3 C.ar 1 HIS87 0.5',
        '20 C2 1 2 3 ca',
        '# a comment',
        '30 N1 1 2 3 NA 1 HIS87',
        '40 X 1 2 3 Cl 2 LIG',
      ],
      ['@<TRIPOS>BOND', '1 20 10 ar', '2 20 30 2', '3 30 40 am', '4 10 40 nc'],
    );
    const { column, frame, frames } = await read('a.mol2', molecule.repeat(2));
    expect([column('element'), column('residue'), column('residue number')[0]]).toEqual([
      ['C', 'C', 'N', 'Cl'],
      ['HIS', '', 'HIS', 'LIG'],
      87,
    ]);
    expect([[...frame.bonds], [...frame.bondOrders], frames.length]).toEqual([
      [0, 1, 1, 2, 2, 3],
      [4, 2, 1],
      2,
    ]);
    await expect(read('a.mol2', molecule.replace('4 4', '3 4'))).rejects.toThrow('more than its 3 atoms');
  });

  test('SDF has bond orders, and its numbers as values', async () => {
    const { frame } = await read(
      'a.sdf',
      lines(
        [
          '',
          '',
          '',
          '  3  2  0  0  0  0  0  0  0  0999 V2000',
          ...Array(3).fill('    1.0000    2.0000    3.0000 C'),
        ],
        ['  2  3  3  0', '  1  2  1  0', 'M  END', '> <score>', '-7.5', '', '> <name>', 'ethyne', '', '$$$$'],
      ),
    );
    expect([[...frame.bondOrders], frame.values]).toEqual([[1, 3], { score: -7.5 }]);
  });

  test('CIF has the bond orders of a component, and those of a ligand in an entry', async () => {
    const bonds = [
      'loop_',
      ...['comp_id', 'atom_id_1', 'atom_id_2', 'value_order'].map((item) => `_chem_comp_bond.${item}`),
      'CMO C O TRIP',
    ];
    const items = ['atom_id', 'model_Cartn_x', ...[...'xyz'].map((axis) => `pdbx_model_Cartn_${axis}_ideal`)];
    const component = await read(
      'a.cif',
      lines(
        'data_a',
        'loop_',
        items.map((item) => `_chem_comp_atom.${item}`),
        'C ? 1 2 3',
        'O ? 2 2 3',
        bonds,
      ),
    );
    expect([component.balls[0], [...component.frame.bondOrders]]).toEqual([AT, [3]]);
    const sites = 'label_atom_id label_comp_id auth_seq_id Cartn_x Cartn_y Cartn_z'
      .split(' ')
      .map((item) => `_atom_site.${item}`);
    const entry = await read(
      'a.cif',
      lines(
        'data_a',
        bonds,
        'loop_',
        sites,
        [1, 2].flatMap((number) => [`C CMO ${number} 1 2 3`, `O CMO ${number} 2 2 3`]),
      ),
    );
    expect([[...entry.frame.bonds], [...entry.frame.bondOrders]]).toEqual([
      [0, 1, 2, 3],
      [3, 3],
    ]);
  });
});
