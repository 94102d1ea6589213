import { range } from 'd3-array';
import { csvFile } from '#shared/query/csv';
import { measurementKind, readMeasurement } from '#shared/room/geometry';
import type { Workspace } from '../../state/workspace.ts';
import { ballCells, layerOf } from '../common/balls.ts';
import { newestFirst } from '../common/records.ts';
import { saveCsv } from '../common/save-file.ts';

/** A row for each, with its balls and their coordinates as the file has them. */
export async function saveMeasurements(workspace: Workspace): Promise<void> {
  await workspace.scene.settled();
  const measurements = newestFirst(workspace.document.value.measurements).reverse();
  const places = range(Math.max(4, ...measurements.map(({ balls }) => balls.length)));
  const rows = measurements.map(async ({ author, createdAt, balls, kind }) => {
    const reading = readMeasurement(balls, workspace.scene, kind);
    const { value, unit, gradient, direct } = typeof reading === 'object' ? reading : {};
    const about = await Promise.all(places.map((at) => ballCells(workspace, balls[at])));
    return [
      kind ?? measurementKind(balls.length),
      value,
      unit,
      layerOf(workspace, balls[0].layer)?.frameIndex,
      author.name,
      new Date(createdAt).toISOString(),
      ...about.flatMap(({ cells }) => cells),
      ...about.flatMap(({ position }, at) => balls[at]?.position ?? position ?? [null, null, null]),
      gradient?.horizontal,
      gradient?.height,
      gradient?.slope,
      direct,
    ];
  });
  const numbered = (...names: string[]): string[] =>
    places.flatMap((at) => names.map((name) => `${name}_${at + 1}`));
  const header = [
    ...['kind', 'value', 'unit', 'frame', 'author', 'created'],
    ...numbered('layer', 'id', 'name'),
    ...numbered('x', 'y', 'z'),
    ...['horizontal', 'height_difference', 'slope_degrees', 'direct'],
  ];
  saveCsv(workspace, 'measurements', [csvFile([header, ...(await Promise.all(rows))])]);
}
