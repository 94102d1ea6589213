import type { SceneLayer } from '#shared/scene/scene';
import type { OpenRoom } from '../../state/open-room.ts';

/** What every section of a layer's settings is given. */
export interface LayerProps {
  room: OpenRoom;
  layer: SceneLayer;
}

const COLUMN = 'column:';

/** A column as a choice beside others, such as `fixed`, that a column could also be called. */
export function columnChoice(name: string): string {
  return COLUMN + name;
}

export function chosenColumn(choice: string): string | undefined {
  return choice.startsWith(COLUMN) ? choice.slice(COLUMN.length) : undefined;
}
