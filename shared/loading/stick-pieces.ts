import type { Piece } from '../data/dataset.ts';
import { findColumn } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { QueryScope } from '../query/evaluate.ts';
import type { FullPart } from '../shapes/parts.ts';
import { SHAPES } from '../shapes/shapes.ts';

/** A chunk's pieces of the columns that a part's shape reads. */
export function piecesRead(
  { source, frame }: QueryScope,
  { shape }: Pick<FullPart, 'shape'>,
  chunk: number,
): Piece<Column>[] {
  const { roles } = source.dataset.description;
  return (SHAPES[shape].reads ?? []).flatMap((role) => {
    if (role === 'rows') return frame.rows(chunk);
    const column = findColumn(frame, roles[role]);
    return column ? frame.column(column.name, chunk) : [];
  });
}

export function bondsPiece({ frame: { bonds } }: QueryScope): Piece<Uint32Array> | undefined {
  return bonds && { ...bonds, key: `bonds:${bonds.key}` };
}

/** A frame of one chunk shows only with its sticks, so what they need is fetched along with its balls. */
export function prefetchForSticks(
  scope: QueryScope,
  parts: readonly Pick<FullPart, 'shape' | 'hidden'>[],
): void {
  const { source, frame } = scope;
  const linked = parts.filter(({ shape, hidden }) => !hidden && SHAPES[shape].link);
  if (source.live || frame.chunks.length !== 1 || linked.length === 0) return;
  const bonds = bondsPiece(scope);
  void Promise.allSettled([
    ...linked.map(({ shape }) => SHAPES[shape].prefetch?.(scope)),
    source.load(frame.positions(0)),
    bonds && source.load(bonds),
    ...linked.flatMap((part) => piecesRead(scope, part, 0).map(source.load)),
  ]);
}

/** A molecule's parts are known only once its code is there, so what the usual ones need travels with that. */
export function prefetchForMolecule(scope: QueryScope): void {
  const { description } = scope.source.dataset;
  if (description.kind !== 'molecule') return;
  const usual = (['ball-and-stick', 'cartoon'] as const).filter((shape) =>
    SHAPES[shape].suits(scope.frame, description),
  );
  prefetchForSticks(
    scope,
    usual.map((shape) => ({ shape, hidden: false })),
  );
}
