import { naturalOrder } from '../data/summary.ts';

export const COORDINATES_ONLY = ['dcd', 'xtc', 'trr'];
const TOPOLOGIES = 'pdb ent gro psf cif mmcif xyz extxyz sdf mol mol2 pqr pdbqt data lmp vasp'.split(' ');
const NUMBERED_STRUCTURE = /\d[^.]*\.(xyz|extxyz|pdb|gro)$/;
/** A few numbered structures are as often different molecules, so their names must say that they are moments. */
const MOMENT =
  /^(.*[^a-z])?(frame|step|snap|snapshot|traj|md|conf|image|iter|time|t)[^a-z]*\.(xyz|extxyz|pdb|gro)$/;
/** Predictions come as five models to compare. More are of no use on top of each other. */
const FEWEST_IN_RUN = 6;
/** Dumps are named `dump.100` as often as `melt.100.dump`. */
const DUMP =
  /\.(dump|lammpstrj|lammpsdump|liggghts)(\.\d+)?$|^dump[^a-z](?!.*\.(csv|tsv|vtk|ply|pcd|la[sz]|npy)$)/;
/** Replicas run side by side, and not one after another. */
const REPLICA = /(^|[^a-z])rep(lica)?[^a-z]?\d+\D*$/;

/** The files of one layer. */
export interface Pair<File> {
  file: File;
  /** The files that go on from `file`, in order. */
  parts?: File[];
  topology?: File;
}

export function filesOf<File>({ file, parts = [], topology }: Pair<File>): File[] {
  return [...(topology ? [topology] : []), file, ...parts];
}

function plainName(name: string): string {
  return name.toLowerCase().replace(/\.gz$/, '');
}

/** In lower case, and before any `.gz`. */
export function extensionOf(name: string): string {
  return /\.([a-z\d]+)$/.exec(plainName(name))?.[1] ?? '';
}

/** GROMACS names what a restart writes `md.part0002.xtc`, after a first `md.xtc`. */
function stemOf(name: string): string {
  return plainName(name).replace(/(\.part\d+)?\.[a-z\d]+$/, '');
}

/** LAS and LAZ files that are opened together are the tiles of one scan. */
export function isTile(name: string): boolean {
  return ['las', 'laz'].includes(extensionOf(name));
}

/** Numbered `.xyz` files are frames if they hold atoms, and tiles if they hold a scan's points. */
export function mayBeTile(name: string): boolean {
  return extensionOf(name) === 'xyz' && !MOMENT.test(plainName(name));
}

function withoutNumber(name: string): string {
  return plainName(name).replace(/\.part\d+(?=\.\w+$)|[._-]?\d+(?=\D*$)/, '');
}

/** The names, without their numbers, that many structures share. */
function longRuns(files: readonly { name: string }[]): Set<string> {
  const counts = new Map<string, number>();
  for (const name of files.map((file) => plainName(file.name))) {
    if (NUMBERED_STRUCTURE.test(name) && !REPLICA.test(name))
      counts.set(withoutNumber(name), (counts.get(withoutNumber(name)) ?? 0) + 1);
  }
  return new Set([...counts].filter(([, count]) => count >= FEWEST_IN_RUN).map(([name]) => name));
}

/** What the names of a trajectory's files have in common: all but their last number. */
function seriesOf(fileName: string, runs: ReadonlySet<string>): string | undefined {
  if (isTile(fileName)) return 'tiles';
  const name = plainName(fileName);
  const isTrajectory = COORDINATES_ONLY.includes(extensionOf(name)) && !REPLICA.test(name);
  const series = withoutNumber(name);
  return isTrajectory || DUMP.test(name) || MOMENT.test(name) || runs.has(series) ? series : undefined;
}

function topologyOf<File extends { name: string }>(file: File, files: readonly File[]): File | undefined {
  if (!COORDINATES_ONLY.includes(extensionOf(file.name))) return undefined;
  const isTopology = ({ name }: File): boolean =>
    TOPOLOGIES.includes(extensionOf(name)) || /^data\./.test(name);
  const namesakes = files.filter((other) => isTopology(other) && stemOf(other.name) === stemOf(file.name));
  return (
    // A PSF cannot be a layer, and the PDB that usually comes with it can.
    namesakes.find(({ name }) => extensionOf(name) === 'psf') ??
    namesakes[0] ??
    files.slice(0, files.indexOf(file)).findLast(isTopology) ??
    files.find(isTopology)
  );
}

/**
 * Groups files into layers. Each DCD, XTC or TRR takes the structure with its own name, or else the nearest one
 * before it, or else after it. A structure that serves as a topology is no layer of its own. Numbered dumps, and
 * numbered trajectories with one topology, are one layer, and so are tiles.
 */
export function pairFiles<File extends { name: string }>(files: readonly File[]): Pair<File>[] {
  const topologies = files.map((file) => topologyOf(file, files));
  const serving = new Set(topologies);
  const runs = longRuns(files);
  const groups = new Map<string, { members: Map<string, File>; topology?: File }>();
  for (const [index, file] of files.entries()) {
    if (serving.has(file)) continue;
    const [topology, series] = [topologies[index], seriesOf(file.name, runs)];
    const shared = series && `${series}/${topology && files.indexOf(topology)}`;
    // Files of one name are from different folders, and so from different runs.
    const key = shared && !groups.get(shared)?.members.has(file.name) ? shared : String(index);
    const group = groups.get(key) ?? { members: new Map<string, File>(), topology };
    group.members.set(file.name, file);
    groups.set(key, group);
  }
  // Without its extension, `md` comes before `md.part0002`.
  const sortName = ({ name }: File): string => plainName(name).replace(/\.[a-z]+$/, '');
  return [...groups.values()].map(({ members, topology }) => {
    const [file, ...parts] = [...members.values()].sort((a, b) => naturalOrder(sortName(a), sortName(b)));
    return { file, ...(parts.length > 0 && { parts }), ...(topology && { topology }) };
  });
}
