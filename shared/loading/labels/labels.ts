import { namesClusters } from '../../style/classes.ts';
import type { FramePlan } from '../plan.ts';
import type { BallLabel } from './part-labels.ts';

/** The labels of the parts' shown balls, among some chunks. */
export async function buildLabels(plan: FramePlan, chunks: readonly number[]): Promise<BallLabel[]> {
  const lists = plan.listed.map(async (part) =>
    part.labels ? (await import('./part-labels.ts')).labelPart(plan, part, part.labels, chunks) : [],
  );
  const names = plan.listed.map(async ({ colour, marks }) => {
    if (colour.by !== 'class' || !namesClusters(colour, plan.recipe.source.dataset.description)) return [];
    return (await import('./class-labels.ts')).labelClasses(plan, colour.column, marks);
  });
  return (await Promise.all([...lists, ...names])).flat();
}
