import type { Suite } from '../suite.ts';
import { cpuRows } from './cpu.ts';
import { movingRows } from './moving.ts';
import { pageRows } from './page.ts';
import { sortRows } from './sort.ts';
import { webglRows } from './webgl.ts';
import { wireRows } from './wire.ts';

export const suite: Suite = async function* (wanted) {
  for (const rows of [sortRows, cpuRows, movingRows, webglRows, wireRows, pageRows]) yield* rows(wanted);
};
