import { type Signal, signal } from '@preact/signals';
import type { Description, Roles } from '#shared/data/description';
import type { BallId } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import { mapAxes } from '#shared/projection/vector';
import type { CsvCell } from '#shared/query/csv';
import { hasLastingIds, placeOf } from '#shared/room/geometry';
import type { BallRef } from '#shared/room/records';
import type { BallDetails, SceneLayer } from '#shared/scene/scene';
import { ballWord } from '#shared/style/ball-words';
import type { Workspace } from '../../state/workspace.ts';
import { capitalised } from '../../widgets/counts.ts';
import { perWorkspace } from './per-workspace.ts';
import { pictureOf } from './picture.ts';

type Fields = BallDetails['fields'];

/** More would show only the rounding of the operator that placed it. */
const COPY_DECIMALS = 4;

export const ballKey = ({ layer, id, copy }: BallRef): string => `${layer} ${copy ?? ''}/${id}`;

export function layerOf({ scene }: Workspace, layer: string): SceneLayer | undefined {
  return scene.layers.find(({ id }) => id === layer);
}

/** Those that are not hidden. Whatever reads this is run again when the scene changes. */
export function shownLayers({ scene, sceneVersion }: Workspace): SceneLayer[] {
  void sceneVersion.value;
  return scene.layers.filter(({ style }) => !style.hidden);
}

/** Where a ball is. Whatever reads this is run again when the ball moves. */
export function track(workspace: Workspace, ball: BallRef): ReturnType<typeof placeOf> {
  void pictureOf(workspace).balls.value;
  return placeOf(ball, workspace.scene);
}

/** A reference that stays with this very point, also when its layer goes on to other frames. */
export function lastingRef(workspace: Workspace, { ball, position }: BallDetails): BallRef {
  const description = layerOf(workspace, ball.layer)?.dataset.description;
  return !description || hasLastingIds(description) ? ball : { ...ball, position };
}

/** In the file's coordinates: the file's own, or those of a copy. */
export function positionOf({
  ball,
  position,
  moved,
}: Pick<BallDetails, 'ball' | 'position' | 'moved'>): Vector {
  return ball.copy && moved ? mapAxes((axis) => Number(moved[axis].toFixed(COPY_DECIMALS))) : position;
}

export function fieldText(fields: Fields, column: string | undefined): string {
  return String(fields.find(([name]) => name === column)?.[1] ?? '');
}

/** Such as `HEM 142 A`. */
export function residueLabel(fields: Fields, { residueName, residueNumber, chain }: Roles): string {
  const texts = [residueName, residueNumber, chain].map((column) => fieldText(fields, column));
  return texts.filter(Boolean).join(' ');
}

/** What people call a ball: `FE · HEM 142 A` in a protein, else its element or kind and its id. */
function ballName(id: BallId, fields: Fields, description?: Description): string {
  const { roles = {}, kind = [] } = description ?? {};
  const word = ballWord(kind, 1);
  const field = (role: keyof Roles): string => fieldText(fields, roles[role]);
  if (field('atomName') && field('residueName'))
    return `${field('atomName')} · ${residueLabel(fields, roles)}`;
  return typeof id === 'string' && !field('element') ? id : `${field('element') || capitalised(word)} ${id}`;
}

export function nameFrom(
  workspace: Workspace,
  { ball, fields }: Pick<BallDetails, 'ball' | 'fields'>,
): string {
  const name = ballName(ball.id, fields, layerOf(workspace, ball.layer)?.dataset.description);
  return ball.copy ? `${name} · copy ${ball.copy}` : name;
}

/** A ball's fields in the frame on show, or null when it is not in it. */
export async function describeBall({ scene }: Workspace, ball: BallRef): Promise<BallDetails | null> {
  if (!scene.locate(ball)) await scene.settled();
  const place = scene.locate(ball);
  return typeof place === 'object'
    ? scene.describe({ layer: ball.layer, index: place.index, copy: ball.copy })
    : null;
}

const knownFieldsOf = perWorkspace(() => new Map<string, Signal<Fields>>());

/** None until they have arrived. Whatever reads this is then run again. */
export function fieldsOf(workspace: Workspace, ball: BallRef): Fields {
  const known = knownFieldsOf(workspace);
  const key = `${workspace.document.value.layers[ball.layer]?.manifest} ${ballKey(ball)}`;
  if (!known.has(key) && typeof track(workspace, ball) === 'object') {
    const fields = signal<Fields>([]);
    known.set(key, fields);
    describeBall(workspace, ball).then(
      (details) => {
        if (details) fields.value = details.fields;
      },
      () => known.delete(key),
    );
  }
  return known.get(key)?.value ?? [];
}

/** A ball's name for lists. It is the bare id until the fields have arrived. */
export function nameOf(workspace: Workspace, ball: BallRef): string {
  return nameFrom(workspace, { ball, fields: fieldsOf(workspace, ball) });
}

/** Whether a layer plays or is live. */
export function hasFrames({ feed }: Workspace, { id, dataset }: SceneLayer): boolean {
  return dataset.frameCount > 1 || feed.datasets.has(id);
}

/** A ball's layer, id and name as cells of a table, and its position. By default in the frame on show. */
export async function ballCells(
  workspace: Workspace,
  ball: BallRef | null | undefined,
  frame?: number,
): Promise<{ cells: CsvCell[]; position?: Vector }> {
  if (!ball) return { cells: [null, null, null] };
  const layer = layerOf(workspace, ball.layer);
  const elsewhere =
    frame !== undefined && layer && layer.dataset.frameCount > 1 && layer.frameIndex !== frame;
  const facts = await (elsewhere ? workspace.scene.describeIn(ball, frame) : describeBall(workspace, ball));
  const name = facts && nameFrom(workspace, { ball, fields: facts.fields });
  return {
    cells: [workspace.document.value.layers[ball.layer]?.name, ball.id, name],
    position: facts ? positionOf({ ...facts, ball }) : undefined,
  };
}
