import { formatMeasurement, type readMeasurement } from '#shared/room/geometry';
import type { Workspace } from '../../state/workspace.ts';
import { measuringOf } from './measuring.ts';

/** The parts of a distance on a scan, or nothing. */
export function gradientText(workspace: Workspace, reading: ReturnType<typeof readMeasurement>): string {
  if (typeof reading !== 'object' || !reading.gradient || !measuringOf(workspace).isUpright.value) return '';
  const { horizontal, height, slope } = reading.gradient;
  const [level, rise] = [horizontal, Math.abs(height)].map((length) =>
    formatMeasurement(length, reading.unit),
  );
  const grade = Math.abs(slope) < 89 ? ` (${((100 * Math.abs(height)) / horizontal).toFixed(1)}%)` : '';
  return `${level} horizontal · ${rise} ${height < 0 ? 'down' : 'up'} · slope ${formatMeasurement(Math.abs(slope), '°')}${grade}`;
}
