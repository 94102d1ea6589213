// What styles and queries ask about atoms. They load it where a layer has elements or residues.
export { classTests, HALOGENS, residueKind } from './atom-classes.ts';
export { findElement } from './elements.ts';
