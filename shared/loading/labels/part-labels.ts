import { inTurn } from '../../async/time-slices.ts';
import { columnValue } from '../../data/columns.ts';
import { type Field, findColumn, IDS, listFields } from '../../data/fields.ts';
import type { Column } from '../../data/frame.ts';
import type { Operator } from '../../projection/camera.ts';
import { loadField } from '../../query/data-source.ts';
import { markedBalls } from '../../query/masks.ts';
import { inAll, maskOf } from '../../style/ball-marks.ts';
import type { PartLabels } from '../../style/style.ts';
import type { DrawnPart } from '../drawings.ts';
import type { FramePlan } from '../plan.ts';

/** Text on a ball, which is named by its chunk and its place there. */
export interface BallLabel {
  text: string;
  chunk: number;
  ball: number;
  /** Of the copy that it is on. */
  operator?: Operator;
}

/** For one part. No screen holds more, and a larger part gets an even sample. */
const MOST_LABELS = 500;
const ATOMS_PER_RESIDUE = 10;
/** A residue's label goes on the atom that its trace passes through. */
const CENTRAL_ATOMS = new Set(['CA', 'P']);

function fieldsOf(labels: PartLabels, { frame, recipe }: FramePlan): Field[] {
  const { description } = recipe.source.dataset;
  const { roles } = description;
  if (labels.by === 'id') return [IDS];
  const names =
    labels.by === 'value' ? [labels.column] : [roles.residueName, roles.residueNumber, roles.chain];
  return names.flatMap(
    (name) => listFields(frame, description).find((field) => field.name === name)?.name ?? [],
  );
}

/** Without the digits that only the way of storing it gave. */
function textOf(column: Column, ball: number): string {
  const value = columnValue(column, ball);
  if (typeof value !== 'number' || Number.isInteger(value)) return String(value);
  if (Number.isNaN(value)) return '';
  return String(Number(value.toPrecision(column.values instanceof Float32Array ? 6 : 12)));
}

/** A ball that is in none of the named copies keeps its label where the file has it. */
function inCopies(label: BallLabel, names: readonly string[], { frame, copies }: FramePlan): BallLabel[] {
  const index = frame.chunks[label.chunk].first + label.ball;
  const named = copies?.groups
    .flatMap((group) => (group.has(index) ? group.copies : []))
    .filter(({ name = '' }) => names.includes(name));
  return named?.length ? named.map(({ operator }) => ({ ...label, operator })) : [label];
}

export async function labelPart(
  plan: FramePlan,
  part: DrawnPart,
  labels: PartLabels,
  chunks: readonly number[],
): Promise<BallLabel[]> {
  const { frame, recipe, membership } = plan;
  const { source } = recipe;
  const marks = inAll(part.marks, membership.passing());
  const byResidue = labels.by === 'residue';
  const atomName = byResidue ? findColumn(frame, source.dataset.description.roles.atomName)?.name : undefined;
  const found = new Map<string, BallLabel>();
  for (const chunk of chunks) {
    if (found.size >= MOST_LABELS) break;
    const balls = marks && markedBalls(maskOf(await marks(chunk).load()));
    const count = balls?.length ?? frame.chunks[chunk].count;
    if (count === 0) continue;
    const [names, columns] = await Promise.all([
      atomName === undefined ? undefined : loadField(source, frame, atomName, chunk),
      Promise.all(fieldsOf(labels, plan).map((field) => loadField(source, frame, field, chunk))),
    ]);
    const stride = Math.max(1, count / ((MOST_LABELS - found.size) * (byResidue ? ATOMS_PER_RESIDUE : 1)));
    await inTurn(() => {
      for (let at = 0; at < count; at += stride) {
        const ball = balls ? balls[Math.floor(at)] : Math.floor(at);
        const text = columns
          .map((column) => textOf(column, ball))
          .join(' ')
          .trim();
        const key = byResidue ? text : `${chunk}/${ball}`;
        const wanted = found.has(key)
          ? names && CENTRAL_ATOMS.has(textOf(names, ball))
          : found.size < MOST_LABELS;
        if (text && wanted) found.set(key, { text, chunk, ball });
      }
    });
  }
  const copies = byResidue && labels.copies;
  return [...found.values()].flatMap((label) => (copies ? inCopies(label, copies, plan) : label));
}
