const COORDINATES_ONLY = ['dcd', 'xtc'];
const TOPOLOGIES = ['pdb', 'ent', 'gro', 'psf', 'cif', 'mmcif', 'xyz', 'extxyz', 'sdf', 'mol'];

export interface Pair<File> {
  file: File;
  topology?: File;
}

/** In lower case, and before any `.gz`. */
export function extensionOf(name: string): string {
  return /\.([a-z\d]+)$/.exec(name.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}

function stemOf(name: string): string {
  return name.toLowerCase().replace(/\.[a-z\d]+(\.gz)?$/, '');
}

/**
 * Groups files into layers. Each DCD or XTC takes the structure with its own name, or else the nearest one
 * before it, or else after it. A structure that serves as a topology is no layer of its own.
 */
export function pairFiles<File extends { name: string }>(files: readonly File[]): Pair<File>[] {
  const isTopology = ({ name }: File): boolean => TOPOLOGIES.includes(extensionOf(name));
  const layers = files.map((file, index) => {
    if (!COORDINATES_ONLY.includes(extensionOf(file.name))) return { file };
    const topology =
      // A PSF cannot be a layer, and the PDB that usually comes with it can.
      files.find((other) => extensionOf(other.name) === 'psf' && stemOf(other.name) === stemOf(file.name)) ??
      files.find((other) => isTopology(other) && stemOf(other.name) === stemOf(file.name)) ??
      files.slice(0, index).findLast(isTopology) ??
      files.find(isTopology);
    return topology ? { file, topology } : { file };
  });
  return layers.filter(({ file }) => !layers.some(({ topology }) => topology === file));
}
