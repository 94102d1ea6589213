import { createRequire } from 'node:module';

/** The path of a built file, such as a worker's script or the page, whether this runs built or from source. */
export function builtPath(file: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${file}`);
}
