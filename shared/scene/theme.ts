import type { Vector } from '../projection/camera.ts';
import { fromHex } from '../style/colour.ts';

export interface Theme {
  background: Vector;
  /** Packed colours for the cell and the axes, and for the grid behind a table. */
  line: number;
  grid: number;
  /** What balls outside a highlight fade towards. It stays apart from the background, so that they still give the shape. */
  dimmed: number;
}

export const THEMES: Record<'light' | 'dark', Theme> = {
  light: {
    background: [248, 249, 251],
    line: fromHex('#6b7482'),
    grid: fromHex('#d5d9e0'),
    dimmed: fromHex('#eceef2'),
  },
  dark: {
    background: [17, 19, 24],
    line: fromHex('#8d96a5'),
    grid: fromHex('#30353f'),
    dimmed: fromHex('#23272f'),
  },
};
