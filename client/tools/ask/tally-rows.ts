import type { BallRef } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { ballKey, fieldsOf, fieldText, layerOf, nameOf, residueLabel } from '../common/balls.ts';
import { askingOf } from './asking.ts';

export interface TallyRow {
  /** The most popular first. */
  balls: BallRef[];
  count: number;
  residue?: string;
}

function chainResidueOf(workspace: Workspace, ball: BallRef): string | undefined {
  const { chemistry, description } = layerOf(workspace, ball.layer)?.calibration ?? {};
  const roles = description?.roles;
  if (!chemistry || !roles?.residueName) return undefined;
  const fields = fieldsOf(workspace, ball);
  const kind = chemistry.residueKind(fieldText(fields, roles.residueName));
  return kind === 'protein' || kind === 'nucleic' ? residueLabel(fields, roles) : undefined;
}

/** Those who mean one residue of a chain tap different atoms of it, so they share a row. */
export function tallyRows(workspace: Workspace): TallyRow[] {
  const rows = new Map<string, TallyRow>();
  for (const { ball, count } of askingOf(workspace).tally.value) {
    const residue = chainResidueOf(workspace, ball);
    const key = residue ? `${ball.layer} ${residue}` : ballKey(ball);
    const row = rows.get(key) ?? { balls: [], count: 0, residue };
    rows.set(key, { residue, balls: [...row.balls, ball], count: row.count + count });
  }
  return [...rows.values()].sort((a, b) => b.count - a.count);
}

export function rowName(workspace: Workspace, { balls, residue }: TallyRow): string {
  return residue && balls.length > 1 ? residue : nameOf(workspace, balls[0]);
}
