import { readFileSync } from 'node:fs';
import { parseSync } from '@loaders.gl/core';
import { PLYLoader } from '@loaders.gl/ply';
import type { Read } from '../run.ts';

export const read: Read = async (path) => [
  [parseSync(readFileSync(path).buffer, PLYLoader).attributes.POSITION.value],
];
