import { describe, expect, test } from 'vitest';
import { residueKind } from '#shared/chemistry/atom-classes';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { add, cross, normalise, scale, subtract } from '#shared/projection/vector';
import { countMatches } from '#shared/query/evaluate';
import { matchingIds, scopeOf, scopeOfFiles, structureLetters } from '../support/queries.ts';
import { memorySource } from '../support/reading.ts';
import { cell, describeAs, frameOf } from '../support/scenes.ts';

test.each([
  ['protein', 'ALA HSD HIE CYX HISH NALA CGLY MSE SEP ACE NME'],
  ['nucleic', 'A U DA DT3 RG5 GUA PSU'],
  ['water', 'HOH WAT SOL TIP3 TIP4 T3P SPCE OPC W'],
  ['ion', 'NA CL Na+ Cl- K+ MG ZN2 CA SOD CLA POT IOD FE2 CU1'],
  ['ligand', 'HEM ATP NAG NO SO4 POPC CHOL LIG'],
])('%s is known by the names of force fields', (kind, names) => {
  expect(names.split(' ').filter((name) => residueKind(name) !== kind)).toEqual([]);
});

/** The atom at a distance from the third, with an angle and a dihedral in degrees. */
function placeAtom([first, second, third], length, angle, dihedral) {
  const along = normalise(subtract(third, second));
  const normal = normalise(cross(subtract(second, first), along));
  const [bend, twist] = [angle, dihedral].map((degrees) => (degrees * Math.PI) / 180);
  const across = add(scale(cross(normal, along), Math.cos(twist)), scale(normal, Math.sin(twist)));
  return add(third, scale(add(scale(along, -Math.cos(bend)), scale(across, Math.sin(bend))), length));
}

/** N, CA, C and O of each residue, with standard bonds and the given φ and ψ. */
function chainOf(angles) {
  const main = [
    [0, 1, 0],
    [0, 0, 0],
    [1.33, 0, 0],
  ];
  return angles.flatMap(([phi, psi]) => {
    main.push(placeAtom(main.slice(-3), 1.46, 121.7, 180));
    main.push(placeAtom(main.slice(-3), 1.52, 111.2, phi));
    const own = main.slice(-3);
    main.push(placeAtom(own, 1.33, 116.2, psi));
    return [...own, placeAtom(own, 1.23, 120.5, psi + 180)];
  });
}

async function lettersOf(points, box?) {
  const columns = {
    atom: points.map((_, atom) => ['N', 'CA', 'C', 'O'][atom % 4]),
    residue: points.map(() => 'ALA'),
    number: points.map((_, atom) => atom >> 2),
  };
  const description = describeAs('molecule', {
    atomName: 'atom',
    residueName: 'residue',
    residueNumber: 'number',
  });
  const scope = await scopeOf(datasetOfFrame({ ...frameOf(points, columns), cell: box }, description));
  const letters = await structureLetters(scope);
  expect(await countMatches('helix or sheet', scope)).toBe(4 * letters.replaceAll('C', '').length);
  return letters;
}

describe('from coordinates', () => {
  const helix = chainOf(Array(10).fill([-60, -45]));

  test('a helix is found, also when a periodic wall cuts it', async () => {
    expect(await lettersOf(helix)).toBe('CHHHHHHHHC');
    const box = { ...cell, vectors: cell.vectors.map((vector) => scale(vector, 4)) };
    const wrapped = helix.map((point) => point.map((coordinate) => (coordinate + 37) % 40));
    expect(await lettersOf(wrapped, box)).toBe('CHHHHHHHHC');
  });

  test('a stretched chain is a strand only beside another', async () => {
    const strand = chainOf(Array(7).fill([-120, 115]));
    const towards = normalise(subtract(strand[11], strand[10]));
    expect(await lettersOf(strand)).toBe('CCCCCCC');
    expect(await lettersOf([...strand, ...strand.map((point) => add(point, scale(towards, 4.85)))])).toMatch(
      /^C+E{3,}C+E{3,}C+$/,
    );
    const hairpin = chainOf([
      ...Array(4).fill([-135, 140]),
      [60, -125],
      [-95, 5],
      ...Array(4).fill([-135, 140]),
    ]);
    expect(await lettersOf(hairpin)).toMatch(/^C+E+CCE+C+$/);
  });
});

describe('from a file', () => {
  const RESIDUES = [
    ['ALA', 1, ' '],
    ['ALA', 2, ' '],
    ['ALA', 2, 'A'],
    ['ALA', 3, ' '],
    ['ALA', 4, ' '],
    ['HOH', 2, ' '],
  ];
  const records = RESIDUES.map(
    ([name, number, code], row) =>
      `ATOM      ${row}  CA  ${name} A   ${number}${code}      ${row}.500   0.000   0.000  1.00  0.00           C\n`,
  ).join('');
  const cryst = (group) => `CRYST1    6.000    6.000    6.000  90.00  90.00  90.00 ${group}\n`;
  const open = (name, text) => scopeOfFiles([memorySource(name, text)]);

  test("a PDB file's records give the structure", async () => {
    const header = 'HELIX    1   1 ALA A    1  ALA A    2  1\nSHEET    1   A 2 ALA A   3  ALA A   4  0\n';
    expect(await structureLetters(await open('a.pdb', header + records))).toBe('HHCEEC');
  });

  test("an mmCIF file's records give the structure, and its method says that the cell does not repeat", async () => {
    const loop = (category, items, rows) =>
      `loop_\n${items
        .split(' ')
        .map((item) => `_${category}.${item}\n`)
        .join('')}${rows.join('\n')}\n`;
    const ends = 'beg_auth_asym_id beg_auth_seq_id pdbx_beg_PDB_ins_code end_auth_seq_id';
    const text = [
      "data_a\n_exptl.method 'X-RAY DIFFRACTION'\n_cell.length_a 6\n_cell.length_b 6\n_cell.length_c 6\n",
      loop('struct_conf', `conf_type_id ${ends}`, ['HELX_P A 2 A 3', 'TURN_P A 1 ? 2']),
      loop('struct_sheet_range', ends, ['A 4 ? 4']),
      loop(
        'atom_site',
        'label_atom_id label_comp_id auth_asym_id auth_seq_id pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z',
        RESIDUES.map(
          ([name, number, code], row) => `CA ${name} A ${number} ${code.trim() || '?'} ${row} 0 0`,
        ),
      ),
    ];
    const scope = await open('a.cif', text.join(''));
    expect(await structureLetters(scope)).toBe('CCHHEC');
    expect(await matchingIds('within 1 of row 0', scope)).toEqual([0, 1]);
  });

  test.each([
    ['a simulation', cryst('P 1'), [0, 1, 5]],
    ['an X-ray entry', `EXPDTA    X-RAY DIFFRACTION\n${cryst('P 1')}`, [0, 1]],
    ['an entry without its header', cryst('P 21 21 21'), [0, 1]],
  ])('"within" crosses the walls of a box and not of an entry: %s', async (_kind, header, rows) => {
    expect(await matchingIds('within 1 of row 0', await open('a.pdb', header + records))).toEqual(rows);
  });
});
