import { inTurns } from '#shared/async/time-slices';
import { findContacts } from '#shared/chemistry/find-contacts';
import { INSERTION_CODE, SEGMENT } from '#shared/chemistry/names';
import { columnValue, textColumn } from '#shared/data/columns';
import type { Roles } from '#shared/data/description';
import type { Column } from '#shared/data/frame';
import { boxAround, growBox } from '#shared/projection/box';
import { undoOperator, untransformPoint } from '#shared/projection/transform';
import { distance } from '#shared/projection/vector';
import { quoteName, quoteValue, tidyValue } from '#shared/query/quote';
import type { BallRef } from '#shared/room/records';
import type { BallDetails, SceneLayer } from '#shared/scene/scene';
import { POCKET_REACH } from '#shared/shapes/pocket';
import type { Workspace } from '../../state/workspace.ts';
import { describeBall, fieldText, layerOf } from '../common/balls.ts';

/** Far more than any ligand has, or any pocket's walls. */
const MOST_ATOMS = 2000;

export function roleOf(workspace: Workspace, atom: BallDetails, role: keyof Roles): string {
  return fieldText(atom.fields, layerOf(workspace, atom.ball.layer)?.dataset.description.roles[role]);
}

/** The atoms that a query matches. `like` gives their layer and copy. */
export async function atomsMatching(
  workspace: Workspace,
  like: Omit<BallRef, 'id'>,
  query: string,
): Promise<BallDetails[]> {
  const found = await workspace.scene.search(like.layer, null, query);
  if (found.count > MOST_ATOMS) throw new Error(`it would have over ${MOST_ATOMS} atoms.`);
  const ids = await found.ids();
  const atoms = await Promise.all(
    Array.from({ length: found.count }, (_, at) =>
      describeBall(workspace, { ...like, id: columnValue(ids, at) }),
    ),
  );
  return atoms.filter((atom) => atom !== null);
}

/** The query for the residues of some atoms, as people would write it. Without residues, it is the whole molecule. */
export function residuesQuery({ dataset }: SceneLayer, atoms: readonly BallDetails[]): string {
  const { chain, residueName, residueNumber } = dataset.description.roles;
  if (residueNumber === undefined) return 'all';
  const numbers = new Map<string, Set<string>>();
  for (const atom of atoms) {
    const names = [SEGMENT, chain, ...(atoms.length === 1 ? [residueName] : [])];
    const tests = names.flatMap((name) =>
      name && fieldText(atom.fields, name)
        ? `${quoteName(name)} == ${quoteValue(fieldText(atom.fields, name))} and `
        : [],
    );
    const number = fieldText(atom.fields, residueNumber) + fieldText(atom.fields, INSERTION_CODE);
    numbers.set(
      tests.join(''),
      (numbers.get(tests.join('')) ?? new Set()).add(/^-\d+$/.test(number) ? number : tidyValue(number)),
    );
  }
  return [...numbers].map(([tests, own]) => `${tests}resid ${[...own].join(' ')}`).join(' or ') || 'none';
}

/** The atoms of a layer's chains that lie within reach of some atoms, in each copy of it but their own. */
export async function atomsNear(
  workspace: Workspace,
  layer: SceneLayer,
  centre: readonly BallDetails[],
): Promise<BallDetails[]> {
  const drawn = workspace.scene.drawable.layers.filter(({ id, owner = id }) => owner === layer.id);
  const operators = new Map(drawn.map(({ copy, transform }) => [copy, transform.operator]));
  for (const { ball } of centre) if (ball.layer === layer.id) operators.delete(ball.copy);
  const places = centre.map(({ world }) => untransformPoint(layer.transform, world));
  const near: BallDetails[] = [];
  for (const [copy, operator] of operators) {
    const { min, max } = growBox(
      boxAround(places.map((place) => undoOperator(operator, place))),
      POCKET_REACH,
    );
    const { bounds } = layer.frame;
    if (min.some((low, axis) => low > bounds.max[axis] || max[axis] < bounds.min[axis])) continue;
    const inBox = layer.dataset.description.axes.map(
      (name, axis) => `${quoteName(name)} ${min[axis]} to ${max[axis]}`,
    );
    const like = { layer: layer.id, ...(copy && { copy }) };
    near.push(...(await atomsMatching(workspace, like, ['(protein or nucleic)', ...inBox].join(' and '))));
  }
  return near.filter(({ position, moved = position }) =>
    places.some((place) => distance(place, moved) <= POCKET_REACH),
  );
}

/** The hydrogen bonds and metal contacts that join one set of atoms to another. */
export async function contactsBetween(
  workspace: Workspace,
  ours: readonly BallDetails[],
  theirs: readonly BallDetails[],
): Promise<BallRef[][]> {
  const atoms = [...ours, ...theirs];
  const column = (role: keyof Roles): Column =>
    textColumn(atoms.length, (at) => roleOf(workspace, atoms[at], role));
  const pairs = await inTurns(
    findContacts({
      positions: Float32Array.from(atoms.flatMap(({ world }) => world)),
      elements: column('element'),
      atomNames: column('atomName'),
      residueNames: column('residueName'),
    }),
  );
  return Array.from({ length: pairs.length / 2 }, (_, at) => [pairs[2 * at], pairs[2 * at + 1]])
    .filter(([first, second]) => first < ours.length && second >= ours.length)
    .map((pair) => pair.map((atom) => atoms[atom].ball));
}
