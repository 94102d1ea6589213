// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers
import { extensionOf } from '#shared/sync/pair-files';

/** A format that Ballroom does not read: how it starts as Latin-1, its name, and what to do. */
type Foreign = [start: RegExp, name: string, advice: string];

const AS_TABLE = 'export its rows as CSV or Parquet';
const AS_POINTS = 'export its points as PLY, LAS or CSV';
const AS_ATOMS = 'convert it to PDB or extended XYZ';
const AS_TRAJECTORY = 'convert it to DCD, XTC or extended XYZ';
const NO_BALLS = 'it holds no coordinates';
const A_GRID = 'it holds a grid of values, not points';

/** Known from the first bytes, whatever the file's name promises. */
const BY_START: Foreign[] = [
  [
    /^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|\x04"M\x18|7z\xbc\xaf|Rar!\x1a|[\s\S]{257}ustar[\0 ])/,
    'an archive',
    'only gzip is unpacked; unpack this file first',
  ],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'fetch the file with git lfs pull'],
  [/^\s*<(\?xml[^>]*>\s*<)?VTKFile/, 'VTK', AS_POINTS],
  [/^\s*<(!doctype|html|\?xml)/i, 'a web page or XML', 'it is no file of balls'],
  [/^\xff\xd8\xff/, 'a JPEG photo', NO_BALLS],
  [/^\x89PNG/, 'a PNG picture', NO_BALLS],
  [/^GIF8[79]a/, 'a GIF picture', NO_BALLS],
  [/^RIFF.{4}WEBP/s, 'a WebP picture', NO_BALLS],
  [/^BM.{4}\0{4}/s, 'a BMP picture', NO_BALLS],
  [/^(II[*+]\0|MM\0[*+])/, 'a TIFF picture', A_GRID],
  [/^\0\0\0.ftyp(hei|mif|avi)/s, 'a HEIC or AVIF photo', NO_BALLS],
  [/^(\0\0\0.ftyp|\x1aE\xdf\xa3)/s, 'a video', NO_BALLS],
  [/^%PDF-/, 'a PDF', 'save its table as CSV'],
  [/^\xd0\xcf\x11\xe0/, 'XLS, or an Office file with a password', 'save it as XLSX without one'],
  [/^FEA1/, 'Feather 1', 'save it as Feather 2 or Parquet'],
  [/^\x89HDF/, 'HDF5, as H5AD and H5MD are', AS_TABLE],
  [/^CDF[\x01\x02\x05]/, 'NetCDF', AS_TRAJECTORY],
  [/^\xdfe\xdfe\xdfe\xdfe/, 'GSD', AS_TRAJECTORY],
  [/^(- of Ulm|AFFormat)ASE/, 'an ASE trajectory', AS_TRAJECTORY],
  [/^\0\0\0.\0\0\0.VERSION/s, 'a GROMACS run input (TPR)', 'convert it to GRO or PDB'],
  [/^P\0\0\0[ -~]{80}P\0\0\0/, 'TRZ', AS_TRAJECTORY],
  [/^ASTM-E57/, 'E57', AS_POINTS],
  [/^glTF/, 'glTF', AS_POINTS],
  [/^DRACO/, 'Draco', AS_POINTS],
  [/^Kaydara FBX/, 'FBX', AS_POINTS],
  [/^\0\0'\n/, 'a shapefile', AS_TABLE],
  [/^SQLite format/, 'SQLite or GeoPackage', AS_TABLE],
  [/^MATLAB \d\.\d MAT/, 'a MATLAB file', AS_TABLE],
  [/^(RD[AX]\d\n)?X\n\0\0\0/, 'R data', AS_TABLE],
  [/^\x80[\x02-\x05][\x95c(}\]]/, 'a Python pickle', AS_TABLE],
  [/^SIMPLE {2}=/, 'FITS', AS_TABLE],
  [/^(#ROSBAG|\x89MCAP)/, 'a ROS bag', AS_POINTS],
  [/^.{208}MAP [DA\x11]/s, 'an MRC or CCP4 map', A_GRID],
  [/^.{128}DICM/s, 'DICOM', A_GRID],
  [/^.{344}n[i+]1\0/s, 'NIfTI', A_GRID],
];

/**
 * Text that has rows of numbers, and would otherwise pass for a table. Every table is tried against these, so a
 * repeated part must match a line in one way only: the tries would multiply from line to line.
 */
const BY_TEXT: Foreign[] = [
  [/^# vtk DataFile/, 'VTK', AS_POINTS],
  [/^\s*solid\b[^\n]*\s+facet /, 'STL', AS_POINTS],
  [/^(#.*\r?\n)*(ST)?C?N?OFF\s+[\d#]/, 'OFF', AS_POINTS],
  [/^\$MeshFormat/, 'a Gmsh mesh', AS_POINTS],
  [/^\*(NODE|Node)\b/m, 'an Abaqus or LS-DYNA mesh', AS_POINTS],
  [/^\s*(999\s.*\s+)?0\s+SECTION\s/, 'DXF', AS_POINTS],
  [/^ISO-10303-21/, 'STEP or IFC', AS_POINTS],
  [/^#(VRML|usda)/, 'VRML or USD', AS_POINTS],
  [/^\d+\s*\n\d+\s*\n(\S+( +\S+){2}[ \r]*\n){4}(\S+( +\S+){3}[ \r]*\n){4}/, 'PTX', AS_POINTS],
  [/^(# Bundle file|NVM_V3)/, 'a Bundler or NVM reconstruction', AS_POINTS],
  [/^# (Image|Camera) list with/, "COLMAP's list of images or cameras", 'open points3D.txt'],
  [/^\s*ncols\s+\d+\s+nrows/i, 'an ESRI grid', A_GRID],
  [/^P[1-6]\s+[#\d]/, 'a Netpbm picture', NO_BALLS],
  [/^%%MatrixMarket/, 'a Matrix Market matrix', NO_BALLS],
  [/^object 1 class gridpositions/m, 'an OpenDX map', A_GRID],
  [/^\s*(\{\s*"|\[\s*[[{])/, 'JSON', AS_TABLE],
  [
    /^[^\n]*\n[^\n]*\n( *-?\d+( +-?\d+\.\S+){3}( +1)?[ \r]*\n){4} *\d+( +-?\d+\.\S+){4}/,
    'a Gaussian cube',
    AS_ATOMS,
  ],
  [/^ *(PRIMVEC|PRIMCOORD|ANIMSTEPS)\b|^ *ATOMS[ \r]*\n *\w{1,3} +-?\d+\./m, 'XSF', AS_ATOMS],
  [/^begin\b.*\r?\n(comment|lattice|atom) /, 'a RuNNer or n2p2 data set', AS_TRAJECTORY],
  [/^ vasp\.\d/, "VASP's OUTCAR", 'open CONTCAR'],
  [
    /Entering Gaussian System|\* O {3}R {3}C {3}A \*|Program PWSCF/,
    "a quantum chemistry program's log",
    AS_ATOMS,
  ],
  [/^ *ATOMIC_POSITIONS/m, 'a Quantum ESPRESSO input', AS_ATOMS],
  [/^\$coordinates/m, 'a DMol3 geometry', AS_ATOMS],
  [/^\$coord/m, 'a Turbomole file', AS_ATOMS],
  [
    /^(%.*\r?\n)*#.*\r?\n( *\S.*\r?\n)* *\r?\n( *\S.*\r?\n)+ *\r?\n *-?\d +\d\b.*\r?\n *[A-Z]/,
    'a Gaussian input',
    AS_ATOMS,
  ],
  [/^\* *xyz +-?\d+ +\d/im, 'an ORCA input', AS_ATOMS],
  [/^ *&(FORCE_EVAL|COORD)\b/im, 'a CP2K input', AS_ATOMS],
  [/^ ?\$(CONTRL|DATA)\b/im, 'a GAMESS input', AS_ATOMS],
  [
    /^ *geometry\b.*\r?\n( *[a-z].*\r?\n)*? *[A-Z][a-z]?\d*( +-?\d+\.\S+){3}|^(permanent|scratch)_dir /m,
    'an NWChem input',
    AS_ATOMS,
  ],
  [/^\$molecule\b/im, 'a Q-Chem input', AS_ATOMS],
  [/^\[Molden Format\]/im, 'a Molden file', AS_ATOMS],
  [/^%block +AtomicCoordinates/im, 'a SIESTA input', AS_ATOMS],
  [
    /^(#.*\r?\n)* *\d+ +[CSFH][ \r]*\n( *[A-Z][a-z]?\b)+[ \r]*\n *1 +\d+ /,
    'a DFTB+ geometry (gen)',
    AS_ATOMS,
  ],
  [/^.*\r?\n *[012] +[0-7]\b[-+.\dEe \r]*\ntimestep /, 'a DL_POLY HISTORY', AS_TRAJECTORY],
  [
    /^.*\r?\n *[012] +[0-7]\b[-+.\dEe \r]*\n([-+.\dEe \r]+\n){0,3} *[A-Za-z]\S*( +\d+)?[ \r]*\n *-?\d*\.\d/,
    'a DL_POLY CONFIG',
    AS_ATOMS,
  ],
  [
    /^ *\d+\b.*\r?\n([-.\d \r]+\n)? *1 +[A-Za-z]\S*( +-?\d+\.\d+){3}( +\d+)+[ \r]*\n( *2 |$)/,
    'a Tinker XYZ or ARC',
    AS_ATOMS,
  ],
  [/^ *\(Version 6f format/, 'an RMCProfile configuration', AS_ATOMS],
  [
    /^ *[0-3] +\d +\d\b.*\r?\n(( *-?\d*\.\S+ +\S+ +\S+)[ \r]*\n){3} *\d+[ \r]*\n *-?[01]?\./,
    'a CRYSTAL geometry (fort.34)',
    AS_ATOMS,
  ],
  [/^\d+ \d+ \d+\.\d+ [01] [01] \d+[ \r]*\n[01] [01] [01] /, 'a GPUMD model (xyz.in)', AS_ATOMS],
  [/^ *BEGIN header\b[\s\S]*<-- [A-Za-z]/, 'a CASTEP trajectory', AS_TRAJECTORY],
  [/^ *avec[ \r]*$/m, 'an Elk input', AS_ATOMS],
  [/^\d +vectors in cartesian|^\S+ +accuracy[ \r]*$/m, 'a FINDSYM input', AS_ATOMS],
  [/^asymmetric_unit_cell/, 'a JSV structure', AS_ATOMS],
  [/^set cell +[-\d]/m, 'a Qbox input', AS_ATOMS],
  [/^=+ v_sim |^[#!]keyword: /m, 'a V_Sim structure', AS_ATOMS],
  [/^(from \S+ )?import [a-z_]+( as \w+)?\r?$/m, 'a Python script', NO_BALLS],
  [/^\[ \S+ \][ \r]*\n *\d+\s/, 'a GROMACS index', NO_BALLS],
  [
    /^(select \w+,|atomselect macro |DEFINE \w+ SELE|@~\w+ \(\{)/m,
    'a selection for PyMOL, VMD, CHARMM or Jmol',
    NO_BALLS,
  ],
  [/^ *natom +\d+[ \r]*$/m, 'an ABINIT input', AS_ATOMS],
  [
    /^ *(lattice_vector|atom_frac) +[-\d]|^ *atom( +-?\d+\.\d+){3} +[A-Z][a-z]?[ \r]*$/m,
    'an FHI-aims geometry',
    AS_ATOMS,
  ],
  [/^%BLOCK +(LATTICE|POSITIONS)_/im, 'a CASTEP cell', AS_ATOMS],
  [/^#\$magres/, 'a magres file', AS_ATOMS],
  [/^!BIOSYM archive/, 'a BIOSYM archive', AS_ATOMS],
  [/^Number of particles *=/, 'an AtomEye CFG', AS_ATOMS],
  [/^Coordinates of Component +1/m, 'an EON configuration', AS_ATOMS],
  [/^MODE OF CALC=/m, 'a WIEN2k structure', AS_ATOMS],
  [/^TITL\b[\s\S]*\nCELL /, 'a SHELX file', 'convert it to CIF'],
  [/^TITLE\s[\s\S]*\nPOSITION(RED)?\s/, 'a GROMOS-96 file', 'convert it to GRO or PDB'],
  [/^%VERSION.*\s+%FLAG/, 'an Amber topology', AS_ATOMS],
  [/^[^\n]*\n *\d+( +\S+){0,2}[ \r]*\n([ \-\d]{4}\.\d{7}){6}\r?\n/, 'an Amber restart', AS_ATOMS],
  [/^(\*.*\r?\n)+ *\d+( +EXT)?[ \r]*\n +1 +1 /, 'a CHARMM coordinate file', AS_ATOMS],
  [/^\[ *(moleculetype|defaults) *\]/m, 'a GROMACS topology', NO_BALLS],
  [/^LAMMPS \(\d+ \w+ \d{4}/, 'a LAMMPS log', 'open its dump'],
  [/^>.*\s+[A-Z*-]{20}/, 'FASTA', NO_BALLS],
];

/** Formats that have no mark of their own. */
const BY_EXTENSION: Record<string, [name: string, advice: string] | undefined> = {
  stl: ['STL', AS_POINTS],
  ptx: ['PTX', AS_POINTS],
  splat: ['a SPLAT file', AS_POINTS],
  bin: ['a binary dump, of COLMAP, KITTI or LAMMPS perhaps', 'save it as text or PLY'],
  bcif: ['BinaryCIF', 'download the entry as mmCIF'],
  mmtf: ['MMTF', 'download the entry as mmCIF'],
  swc: ["a neuron's SWC", 'save it as CSV, under the header id,type,x,y,z,radius,parent'],
  gjf: ['a Gaussian input', AS_ATOMS],
  coor: ['a binary NAMD restart', AS_ATOMS],
  namdbin: ['a binary NAMD restart', AS_ATOMS],
  mdcrd: ['an Amber trajectory', AS_TRAJECTORY],
};

function refusal(name: string, advice: string): string {
  return `this is ${name}; ${advice}`;
}

/** Why a file that starts so is refused, if it is. */
export function refusalByStart(head: string): string | undefined {
  const found = BY_START.find(([start]) => start.test(head));
  return found && refusal(found[1], found[2]);
}

/** Why a file of no format that Ballroom reads is no table either, if it is known to be something else. */
export function refusalAsTable(file: string, head: string, isBinary: boolean): string | undefined {
  const extension = extensionOf(file);
  const named = Object.hasOwn(BY_EXTENSION, extension) && (isBinary || !['bin', 'coor'].includes(extension));
  const found =
    BY_TEXT.find(([start]) => start.test(head.slice(0, 4096)))?.slice(1) ??
    (named ? BY_EXTENSION[extension] : undefined);
  return found && refusal(String(found[0]), String(found[1]));
}
