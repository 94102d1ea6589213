/** Frames of balls, each ball its three coordinates. */
export type Frames = number[][][];

export function lines(...rows: (string | string[])[]): string {
  return `${rows.flat().join('\n')}\n`;
}

function fixed(ball: number[], decimals: number, width = 0): string[] {
  return ball.map((value) => value.toFixed(decimals).padStart(width));
}

export function pdbAtom(
  serial: string | number,
  name: string,
  residue: string,
  ball: number[],
  rest = '',
): string {
  return `ATOM  ${String(serial).padStart(5)} ${name.padEnd(4)} ${residue.padEnd(4)}A   1    ${fixed(ball, 3, 8).join('')}${rest}`;
}

const CIF_ITEMS = ['id', 'type_symbol', 'Cartn_x', 'Cartn_y', 'Cartn_z', 'pdbx_PDB_model_num', 'group_PDB'];

export const writeCsv = ([balls]: Frames) =>
  lines(
    'x,y,z',
    balls.map((ball) => ball.join(',')),
  );

export const writePoints = ([balls]: Frames) => lines(balls.map((ball) => fixed(ball, 3).join(' ')));

export const writeObj = ([balls]: Frames) => lines(balls.map((ball) => `v ${fixed(ball, 3).join(' ')}`));

export const writeColmap = ([balls]: Frames) =>
  lines(
    '# 3D point list with one line of data per point:',
    balls.map((ball, row) => `${row} ${ball.join(' ')} 9 9 9 0.5${' 1 2'.repeat(row % 4)}`),
  );

export const writeXyz = (frames: Frames) =>
  lines(
    ...frames.map((balls) => [
      `${balls.length}`,
      '',
      ...balls.map((ball) => `C ${fixed(ball, 3).join(' ')}`),
    ]),
  );

export const writePdb = (frames: Frames) =>
  lines(
    ...frames.map((balls) => [
      'MODEL',
      ...balls.map((ball, row) => pdbAtom(row + 1, ' C', 'LIG', ball)),
      'ENDMDL',
    ]),
  );

export const writeCif = (frames: Frames) =>
  lines(
    ['data_test', 'loop_', ...CIF_ITEMS.map((item) => `_atom_site.${item}`)],
    ...frames.map((balls, model) => balls.map((ball, row) => `${row} C ${ball.join(' ')} ${model + 1} ATOM`)),
    '#',
  );

export const writeSdf = (frames: Frames) =>
  lines(
    ...frames.map((balls) => [
      ...['', '  test', '', `${String(balls.length).padStart(3)}  0  0  0  0  0  0  0  0  0999 V2000`],
      ...balls.map((ball) => `${fixed(ball, 4, 10).join('')} C   0  0`),
      ...['M  END', '$$$$'],
    ]),
  );

export const writeGro = (frames: Frames) =>
  lines(
    ...frames.map((balls) => [
      ...['water', `${balls.length}`],
      ...balls.map(
        (ball, row) =>
          `    1SOL     OW${String(row + 1).padStart(5)}${fixed(
            ball.map((value) => value / 10),
            4,
            9,
          ).join('')}`,
      ),
      '   1.00000   2.00000   3.00000',
    ]),
  );

export const writeLammps = (frames: Frames) =>
  lines(
    ...frames.map((balls, step) => [
      ...['ITEM: TIMESTEP', `${step}`, 'ITEM: NUMBER OF ATOMS', `${balls.length}`],
      ...['ITEM: BOX BOUNDS pp pp pp', '0 1', '0 1', '0 1', 'ITEM: ATOMS id x y z'],
      ...balls.map((ball, row) => `${row + 1} ${fixed(ball, 3).join(' ')}`),
    ]),
  );

export function plyHeader(format: string, count: number, type = 'float'): string {
  return lines(
    'ply',
    `format ${format} 1.0`,
    `element vertex ${count}`,
    [...'xyz'].map((axis) => `property ${type} ${axis}`),
    'end_header',
  );
}

export function pcdHeader(encoding: string, count: number): string {
  return lines(
    'VERSION 0.7',
    'FIELDS x y z',
    'SIZE 4 4 4',
    'TYPE F F F',
    `POINTS ${count}`,
    `DATA ${encoding}`,
  );
}

export const writePlyText = (frames: Frames) => plyHeader('ascii', frames[0].length) + writePoints(frames);

export const writePcdText = (frames: Frames) => pcdHeader('ascii', frames[0].length) + writePoints(frames);

const asModels = (frames: Frames, atom: (ball: number[], row: number) => string) =>
  lines(...frames.map((balls) => ['MODEL', ...balls.map(atom), 'ENDMDL']));

export const writePqr = (frames: Frames) =>
  asModels(frames, (ball, row) => pdbAtom(row + 1, ' C', 'LIG', ball, ' -0.3000 1.8240'));

export const writePdbqt = (frames: Frames) =>
  asModels(frames, (ball, row) => pdbAtom(row + 1, ' C', 'LIG', ball, '  0.00  0.00    +0.100 A '));

export const writeMol2 = (frames: Frames) =>
  lines(
    ...frames.map((balls) => [
      ...['@<TRIPOS>MOLECULE', '', `${balls.length} 0`, 'SMALL', 'NO_CHARGES', '@<TRIPOS>ATOM'],
      ...balls.map((ball, row) => `${row + 1} C1 ${fixed(ball, 4).join(' ')} C.3`),
    ]),
  );

export const writePoscar = ([balls]: Frames) =>
  lines(
    ['', '2.0', '1 0 0', '0 1 0', '0 0 1', 'C', `${balls.length}`, 'Cartesian'],
    balls.map((ball) => ball.map((value) => (value / 2).toFixed(4)).join(' ')),
  );

export const writeLammpsData = ([balls]: Frames) =>
  lines(
    ['title', '', `${balls.length} atoms`, '1 atom types', '0 1 xlo xhi', '', 'Atoms # atomic', ''],
    balls.map((ball, row) => `${row + 1} 1 ${fixed(ball, 3).join(' ')}`),
  );

export const writeComponent = ([balls]: Frames) =>
  lines(
    ['data_LIG', 'loop_'],
    ['atom_id', 'model_Cartn_x', 'model_Cartn_y', 'model_Cartn_z', 'type_symbol'].map(
      (item) => `_chem_comp_atom.${item}`,
    ),
    balls.map((ball, row) => `C${row} ${ball.join(' ')} C`),
  );
