import { readFileSync } from 'node:fs';
import { PLYLoader } from 'three/examples/jsm/loaders/PLYLoader.js';
import type { Read } from '../run.ts';

export const read: Read = async (path) => [
  [new PLYLoader().parse(readFileSync(path).buffer).attributes.position.array],
];
