// What styles ask about atoms. A calibration loads it where a layer has elements or residues.
export { HALOGENS, residueKind } from './atom-classes.ts';
export { findElement } from './elements.ts';
