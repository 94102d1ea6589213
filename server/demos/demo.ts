import type { Description } from '#shared/data/description';
import type { Column, Frame } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import type { Settings } from '#shared/room/records';
import type { Style } from '#shared/style/style';

/** A generated room of one layer. It comes out the same every time. */
export interface Demo {
  /** Names the room and the layer. */
  title: string;
  /** One line for the home page. */
  summary: string;
  description: Description;
  frames(): Iterable<Frame>;
  style: Style;
  settings: Partial<Pick<Settings, 'up' | 'shading' | 'camera' | 'navigation'>>;
  /** Radians a second about x, y and z. */
  spin?: Vector;
  /** Frames a second, if the room starts playing. */
  playbackRate?: number;
}

export function pointsToFrame(points: readonly Vector[], columns: Record<string, Column>): Frame {
  const [x, y, z] = [0, 1, 2].map((axis) => Float32Array.from(points, (point) => point[axis]));
  return { x, y, z, columns: new Map(Object.entries(columns)) };
}
