import { measurementKind } from '#shared/room/geometry';
import type { Measurement } from '#shared/room/records';
import type { ChartOf } from '#shared/style/charts';
import type { Workspace } from '../../state/workspace.ts';
import { capitalised } from '../../widgets/counts.ts';
import { nameOf } from '../common/balls.ts';

export function titleOf({ title, quantity }: ChartOf<'series'>): string {
  if (title) return title;
  if (quantity.of === 'value') return quantity.name;
  if (quantity.of === 'drawn') return capitalised(quantity.kind ?? measurementKind(quantity.balls.length));
  if ('at' in quantity) {
    const kind = quantity.of === 'measurement' ? measurementKind(quantity.at.length) : quantity.of;
    return `${capitalised(kind)} ${quantity.at.map((place) => (typeof place === 'string' ? place : place.id)).join(' – ')}`;
  }
  const subject =
    quantity.of === 'mean' ? `Mean ${quantity.column}` : quantity.of === 'rmsd' ? 'RMSD' : 'Count';
  return quantity.where ? `${subject} of ${quantity.where}` : subject;
}

export function measurementTitle(
  workspace: Workspace,
  { balls, kind }: Pick<Measurement, 'balls' | 'kind'>,
): string {
  const names = balls.slice(0, 4).map((ball) => nameOf(workspace, ball));
  return `${capitalised(kind ?? measurementKind(balls.length))} ${names.join(' – ')}`.slice(0, 200);
}
