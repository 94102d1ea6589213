import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '#shared/data/random';

const CACHE = join(import.meta.dirname, '../.cache/read');
const BATCH = 10_000;
const LAMMPS_FRAMES = 10;

export type FileKind = keyof typeof WRITERS;
export type OtherKind = keyof typeof OTHER_WRITERS;

/** What a reader gives as proof of its work. */
export interface Proof {
  balls: number;
  /** Of x, y and z over all balls. */
  sum: number;
}

interface Writer {
  extension: string;
  /** What comes before the ball at this index. */
  before(index: number, count: number): string | Buffer;
  ball(index: number, position: number[], random: () => number): string | Buffer;
}

const ATOMS = ['N', 'CA', 'C', 'O', 'CB', 'CG', 'OD1', 'SD'];
const RESIDUES = ['ALA', 'GLY', 'SER', 'LEU', 'ASP', 'LYS', 'MET'];
const CIF_ITEMS =
  `group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_entity_id label_seq_id
pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv pdbx_formal_charge auth_seq_id auth_comp_id auth_asym_id
auth_atom_id pdbx_PDB_model_num`.split(/\s/);

function atomAt(index: number) {
  const residue = index >> 3;
  return {
    atom: ATOMS[index % 8],
    residue: RESIDUES[residue % 7],
    number: String((residue % 9999) + 1),
    chain: String.fromCharCode(65 + (Math.floor(residue / 9999) % 26)),
  };
}

function colour(random: () => number): number[] {
  return [0, 1, 2].map(() => Math.floor(random() * 256));
}

function plyHeader(format: string): Writer['before'] {
  const properties = ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'];
  const list = properties.map((property) => `property ${property}\n`).join('');
  return (index, count) =>
    index === 0 ? `ply\nformat ${format} 1.0\nelement vertex ${count}\n${list}end_header\n` : '';
}

function fixed(position: number[], decimals: number, width = 0): string[] {
  return position.map((value) => value.toFixed(decimals).padStart(width));
}

const WRITERS = {
  csv: {
    extension: 'csv',
    before: (index) => (index === 0 ? 'x,y,z,red,green,blue\n' : ''),
    ball: (_, position, random) => `${[...fixed(position, 6), ...colour(random)].join(',')}\n`,
  },
  'ply-binary': {
    extension: 'ply',
    before: plyHeader('binary_little_endian'),
    ball: (_, position, random) =>
      Buffer.concat([Buffer.from(Float32Array.from(position).buffer), Buffer.from(colour(random))]),
  },
  'ply-ascii': {
    extension: 'ply',
    before: plyHeader('ascii'),
    ball: (_, position, random) => `${[...fixed(position, 6), ...colour(random)].join(' ')}\n`,
  },
  pdb: {
    extension: 'pdb',
    before: () => '',
    ball(index, position, random) {
      const { atom, residue, number, chain } = atomAt(index);
      const names = `${String((index % 99_999) + 1).padStart(5)}  ${atom.padEnd(3)} ${residue} ${chain}${number.padStart(4)}`;
      return `ATOM  ${names}    ${fixed(position, 3, 8).join('')}  1.00${fixed([random() * 99], 2, 6)}${atom[0].padStart(12)}  \n`;
    },
  },
  mmcif: {
    extension: 'cif',
    before: (index) =>
      index === 0 ? `data_bench\nloop_\n${CIF_ITEMS.map((item) => `_atom_site.${item}\n`).join('')}` : '',
    ball(index, position, random) {
      const { atom, residue, number, chain } = atomAt(index);
      const start = `ATOM ${index + 1} ${atom[0]} ${atom.padEnd(3)} . ${residue} ${chain} 1 ${number} ?`;
      return `${start} ${fixed(position, 3, 7).join(' ')} 1.00 ${fixed([random() * 99], 2)} ? ${number} ${residue} ${chain} ${atom.padEnd(3)} 1\n`;
    },
  },
  lammps: {
    extension: 'lammpstrj',
    before(index, count) {
      const atoms = count / LAMMPS_FRAMES;
      const box = `ITEM: BOX BOUNDS pp pp pp\n${'-200 200\n'.repeat(3)}`;
      return index % atoms === 0
        ? `ITEM: TIMESTEP\n${index}\nITEM: NUMBER OF ATOMS\n${atoms}\n${box}ITEM: ATOMS id type x y z\n`
        : '';
    },
    ball: (index, position) =>
      `${(index % 100_000) + 1} ${(index % 3) + 1} ${fixed(position, 4).join(' ')}\n`,
  },
} satisfies Record<string, Writer>;

function atStart(text: (count: number) => string | Buffer): Writer['before'] {
  return (index, count) => (index === 0 ? text(count) : '');
}

function bigEndian(values: Int32Array | Float32Array): Buffer {
  return Buffer.from(values.buffer).swap32();
}

const COMPONENT_ITEMS = 'comp_id atom_id type_symbol model_Cartn_x model_Cartn_y model_Cartn_z'.split(' ');

/** The formats that are timed without a peer. */
const OTHER_WRITERS = {
  poscar: {
    extension: 'vasp',
    before: atStart((count) => `bench\n1\n400 0 0\n0 400 0\n0 0 400\nSi\n${count}\nCartesian\n`),
    ball: (_, position) => `${fixed(position, 10, 16).join(' ')}\n`,
  },
  'lammps-data': {
    extension: 'data',
    before: atStart(
      (count) =>
        `bench\n\n${count} atoms\n3 atom types\n${[...'xyz'].map((axis) => `-200 200 ${axis}lo ${axis}hi\n`).join('')}\nAtoms # full\n\n`,
    ),
    ball: (index, position) =>
      `${index + 1} ${index >> 3} ${(index % 3) + 1} -0.25 ${fixed(position, 6).join(' ')}\n`,
  },
  mol2: {
    extension: 'mol2',
    before: atStart(
      (count) => `@<TRIPOS>MOLECULE\nbench\n${count} 0\nPROTEIN\nUSER_CHARGES\n\n@<TRIPOS>ATOM\n`,
    ),
    ball(index, position) {
      const { atom, residue, number } = atomAt(index);
      return `${index + 1} ${atom} ${fixed(position, 4).join(' ')} ${atom[0]}.3 ${number} ${residue} -0.25\n`;
    },
  },
  pqr: {
    extension: 'pqr',
    before: () => '',
    ball(index, position) {
      const { atom, residue, number, chain } = atomAt(index);
      return `ATOM ${index + 1} ${atom} ${residue} ${chain} ${number} ${fixed(position, 3).join(' ')} -0.2500 1.7000\n`;
    },
  },
  pdbqt: {
    extension: 'pdbqt',
    before: () => '',
    ball: (index, position, random) =>
      `${WRITERS.pdb.ball(index, position, random).slice(0, 66)}    -0.250 ${atomAt(index).atom[0]} \n`,
  },
  'component-cif': {
    extension: 'cif',
    before: atStart(
      () => `data_LIG\nloop_\n${COMPONENT_ITEMS.map((item) => `_chem_comp_atom.${item}\n`).join('')}`,
    ),
    ball: (index, position) => `LIG C${index} C ${fixed(position, 3).join(' ')}\n`,
  },
  trr: {
    extension: 'trr',
    before: atStart((count) =>
      Buffer.concat([
        bigEndian(Int32Array.of(1993, 13, 12)),
        Buffer.from('GMX_trn_file'),
        bigEndian(Int32Array.of(0, 0, 0, 0, 0, 0, 0, 12 * count, 0, 0, count, 0, 0, 0, 0)),
      ]),
    ),
    ball: (_, position) => bigEndian(Float32Array.from(position, (value) => value / 10)),
  },
  obj: { extension: 'obj', before: () => '', ball: (_, position) => `v ${fixed(position, 6).join(' ')}\n` },
  colmap: {
    extension: 'txt',
    before: atStart(() => '# 3D point list with one line of data per point:\n'),
    ball: (index, position, random) =>
      `${[index, ...fixed(position, 6), ...colour(random)].join(' ')} 0.5 1 20 2 31 3 7\n`,
  },
} satisfies Record<string, Writer>;

export const FILE_KINDS = Object.keys(WRITERS) as FileKind[];
export const OTHER_KINDS = Object.keys(OTHER_WRITERS) as OtherKind[];
export const TABLE_KINDS = ['parquet', 'feather', 'xlsx'] as const;

/** Writes the file unless it is there already, and says what reading it must give. */
export function benchFile(kind: FileKind | OtherKind, count: number): { path: string; proof: Proof } {
  const writer: Writer = { ...WRITERS, ...OTHER_WRITERS }[kind];
  const path = join(CACHE, `${kind}-${count}.${writer.extension}`);
  mkdirSync(CACHE, { recursive: true });
  const file = existsSync(path) ? undefined : openSync(`${path}.part`, 'w');
  const [place, random] = [seededRandom(1), seededRandom(2)];
  let sum = 0;
  for (let first = 0; first < count; first += BATCH) {
    const pieces: Buffer[] = [];
    for (let index = first; index < first + BATCH; index++) {
      const position = [place(), place(), place()].map((share) => share * 400 - 190);
      sum += position[0] + position[1] + position[2];
      if (file)
        pieces.push(
          Buffer.from(writer.before(index, count)),
          Buffer.from(writer.ball(index, position, random)),
        );
    }
    if (file) writeSync(file, Buffer.concat(pieces));
  }
  if (file) {
    closeSync(file);
    renameSync(`${path}.part`, path);
  }
  return { path, proof: { balls: count, sum } };
}

/** The CSV's table as pandas saves it. */
export function tableFile(kind: (typeof TABLE_KINDS)[number], count: number): { path: string; proof: Proof } {
  const { path: csv, proof } = benchFile('csv', count);
  const [path, part] = ['table', 'part'].map((name) => join(CACHE, `${name}-${count}.${kind}`));
  if (!existsSync(path)) {
    const save = kind === 'xlsx' ? 'to_excel(sys.argv[2], index=False)' : `to_${kind}(sys.argv[2])`;
    const script = `import sys, pandas; pandas.read_csv(sys.argv[1]).${save}`;
    execFileSync(process.env.PANDAS_PYTHON ?? 'python3', ['-c', script, csv, part]);
    renameSync(part, path);
  }
  return { path, proof };
}
