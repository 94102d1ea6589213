import { extensionOf } from '#shared/sync/pair-files';
import type { Reader } from './reader.ts';
import { ARRAYS_MAGIC, readArrays } from './readers/arrays.ts';
import { readArrow } from './readers/arrow/arrow.ts';
import { readCif, resemblesCif } from './readers/cif/cif.ts';
import { readColmap, resemblesColmap } from './readers/colmap.ts';
import { readDcd } from './readers/dcd.ts';
import { readGro, resemblesGro } from './readers/gro.ts';
import { readLammpsData, resemblesLammpsData } from './readers/lammps/data.ts';
import { readLammps } from './readers/lammps/dump.ts';
import { readLas } from './readers/las/las.ts';
import { readMol2, resemblesMol2 } from './readers/mol2.ts';
import { readNpy } from './readers/npy.ts';
import { readObj, resemblesObj } from './readers/obj.ts';
import { readParquet } from './readers/parquet.ts';
import { readPcd, resemblesPcd } from './readers/pcd.ts';
import {
  readPdb,
  readPdbqt,
  readPqr,
  resemblesPdb,
  resemblesPdbqt,
  resemblesPqr,
} from './readers/pdb/pdb.ts';
import { readPly } from './readers/ply.ts';
import { readPoscar, resemblesPoscar } from './readers/poscar.ts';
import { readPsf } from './readers/psf.ts';
import { readSdf, resemblesSdf } from './readers/sdf.ts';
import { readTable } from './readers/table.ts';
import { readTrr } from './readers/trr.ts';
import { readXlsx } from './readers/xlsx/xlsx.ts';
import { readXtc } from './readers/xtc.ts';
import { readXyz, resemblesXyz } from './readers/xyz.ts';

export interface Format {
  name: string;
  extensions: string[];
  read: Reader;
  /** How every file of the format starts, as Latin-1. It counts for more than the file's name. */
  signature?: RegExp;
  /** Whether a file's first whole lines look like this format, for a name that does not say. */
  resembles?: (lines: readonly string[]) => boolean;
  /** A trajectory may take a topology. A topology has no coordinates of its own. */
  part?: 'trajectory' | 'topology';
}

export const TABLE: Format = { name: 'CSV', extensions: ['csv', 'tsv', 'pts'], read: readTable };

export const FORMATS: readonly Format[] = [
  TABLE,
  { name: 'POSCAR', extensions: ['vasp', 'poscar', 'contcar'], read: readPoscar, resembles: resemblesPoscar },
  // Tables are also named .data.
  { name: 'LAMMPS data', extensions: [], read: readLammpsData, resembles: resemblesLammpsData },
  { name: 'MOL2', extensions: ['mol2', 'ml2'], read: readMol2, resembles: resemblesMol2 },
  // Point text is also named .xyz, so that name settles nothing.
  { name: 'XYZ', extensions: ['extxyz', 'exyz'], read: readXyz, resembles: resemblesXyz },
  { name: 'PDBQT', extensions: ['pdbqt'], read: readPdbqt, resembles: resemblesPdbqt },
  { name: 'PQR', extensions: ['pqr'], read: readPqr, resembles: resemblesPqr },
  { name: 'PDB', extensions: ['pdb', 'ent'], read: readPdb, resembles: resemblesPdb },
  { name: 'CIF', extensions: ['cif', 'mmcif'], read: readCif, resembles: resemblesCif },
  {
    name: 'SDF',
    extensions: ['sdf', 'sd', 'mol'],
    read: readSdf,
    resembles: resemblesSdf,
  },
  { name: 'GRO', extensions: ['gro'], read: readGro, resembles: resemblesGro },
  {
    name: 'PSF',
    extensions: ['psf'],
    read: readPsf,
    signature: /^\s*PSF( +[A-Z]+)* *[\r\n]/,
    part: 'topology',
  },
  {
    name: 'LAMMPS dump',
    extensions: ['lammpstrj', 'lammpsdump'],
    read: readLammps,
    signature: /^\s*ITEM:/,
  },
  {
    name: 'DCD',
    extensions: ['dcd'],
    read: readDcd,
    signature: /^(T\0{3}|\0{3}T|T\0{7}|\0{7}T)CORD/,
    part: 'trajectory',
  },
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the magic numbers are 1995 and 2023
  { name: 'XTC', extensions: ['xtc'], read: readXtc, signature: /^\0\0\x07[\xcb\xe7]/, part: 'trajectory' },
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the magic number is 1993
  { name: 'TRR', extensions: ['trr'], read: readTrr, signature: /^\0\0\x07\xc9/, part: 'trajectory' },
  { name: 'PLY', extensions: ['ply'], read: readPly, signature: /^\s*ply\s*[\r\n]/i },
  { name: 'PCD', extensions: ['pcd'], read: readPcd, resembles: resemblesPcd },
  { name: 'LAS', extensions: ['las', 'laz'], read: readLas, signature: /^LASF/ },
  { name: 'OBJ', extensions: ['obj'], read: readObj, resembles: resemblesObj },
  { name: 'COLMAP', extensions: [], read: readColmap, resembles: resemblesColmap },
  { name: 'Parquet', extensions: ['parquet', 'pq'], read: readParquet, signature: /^PAR1[^\w,;\t ]/ },
  {
    name: 'Arrow',
    extensions: ['arrow', 'arrows', 'feather'],
    read: readArrow,
    signature: /^(ARROW1\0|\xff{4}...\0)/s,
  },
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a zip's magic number
  { name: 'XLSX', extensions: ['xlsx', 'xlsm'], read: readXlsx, signature: /^PK\x03\x04/ },
  { name: 'NPY', extensions: ['npy'], read: readNpy, signature: /^\x93NUMPY/, part: 'trajectory' },
  { name: 'Arrays', extensions: ['arrays'], read: readArrays, signature: new RegExp(`^${ARRAYS_MAGIC}`) },
];

export function formatNamed(name: string): Format | undefined {
  // COLMAP's and VASP's files have names in place of extensions.
  if (/^points3D\.txt(\.gz)?$/.test(name)) return FORMATS.find(({ read }) => read === readColmap);
  const extension = extensionOf(name) || (/^(POSCAR|CONTCAR|XDATCAR)/.test(name) ? 'vasp' : '');
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}
