import { extensionOf, formatNamed } from './formats.ts';

/** An NPY may take a topology too, but is as often a layer of its own. */
const COORDINATES_ONLY = ['dcd', 'xtc'];

function stemOf(name: string): string {
  return name.toLowerCase().replace(/\.[a-z\d]+(\.gz)?$/, '');
}

/**
 * Groups files into layers. Each DCD or XTC takes the structure with its own name, or else the nearest one
 * before it, or else after it. A structure that serves as a topology is no layer of its own.
 */
export function pairFiles<File extends { name: string }>(
  files: readonly File[],
): { file: File; topology?: File }[] {
  const isTopology = ({ name }: File): boolean =>
    extensionOf(name) === 'xyz' || ['structure', 'topology'].includes(formatNamed(name)?.part ?? '');
  const layers = files.map((file, index) => {
    if (!COORDINATES_ONLY.includes(extensionOf(file.name))) return { file };
    const topology =
      files.find((other) => extensionOf(other.name) === 'psf' && stemOf(other.name) === stemOf(file.name)) ??
      files.find((other) => isTopology(other) && stemOf(other.name) === stemOf(file.name)) ??
      files.slice(0, index).findLast(isTopology) ??
      files.find(isTopology);
    return topology ? { file, topology } : { file };
  });
  return layers.filter(({ file }) => !layers.some(({ topology }) => topology === file));
}
