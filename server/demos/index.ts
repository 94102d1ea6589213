import { cube } from './cube.ts';
import type { Demo } from './demo.ts';
import { field } from './field.ts';
import { galaxy } from './galaxy.ts';
import { molecule } from './molecule.ts';

export type { Demo };

/** By name, in the order that the home page offers them. */
export const DEMOS: ReadonlyMap<string, Demo> = new Map(Object.entries({ field, cube, molecule, galaxy }));
