const COORDINATES_ONLY = /\.(dcd|xtc)(\.gz)?$/i;
const NAMES_ATOMS = /\.(pdb|ent|gro|cif|mmcif|xyz|extxyz|sdf|mol|dump|lammpstrj)(\.gz)?$/i;

export interface Pair<File> {
  file: File;
  topology?: File;
}

function stemOf({ name }: { name: string }): string {
  return name.replace(/\.[^.]*?(\.gz)?$/i, '').toLowerCase();
}

/**
 * One pair a layer. A trajectory of bare coordinates takes its atoms from the structure of the same name,
 * or else from the last one before it, or else from the first one after it.
 */
export function pairFiles<File extends { name: string }>(files: readonly File[]): Pair<File>[] {
  const structures = files.filter(({ name }) => NAMES_ATOMS.test(name));
  const pairs = files.map((file, at): Pair<File> => {
    if (!COORDINATES_ONLY.test(file.name)) return { file };
    const topology =
      structures.find((structure) => stemOf(structure) === stemOf(file)) ??
      structures.findLast((structure) => files.indexOf(structure) < at) ??
      structures.at(0);
    return { file, topology };
  });
  return pairs.filter(({ file }) => !pairs.some(({ topology }) => topology === file));
}
