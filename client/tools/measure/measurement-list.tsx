import { Download, Trash2 } from 'lucide-preact';
import { Fragment, type VNode } from 'preact';
import { csvFile } from '#shared/query/csv';
import { measurementKind, readMeasurement } from '#shared/room/geometry';
import type { Workspace } from '../../state/workspace.ts';
import { Button } from '../../widgets/button.tsx';
import { AudienceBadge, Section } from '../../widgets/section.tsx';
import { ballCells, ballKey, layerOf, nameOf } from '../common/balls.ts';
import { LongList } from '../common/long-list.tsx';
import { lookAt } from '../common/look-at.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { audienceOf, newestFirst, removeRecords } from '../common/records.ts';
import { saveCsv } from '../common/save-csv.ts';
import { reporting } from '../common/tasks.ts';
import { wordFor } from '../common/words.ts';
import { measuringOf } from './measuring.ts';

const BALL_COLUMNS = [1, 2, 3, 4].flatMap((ball) => [`layer_${ball}`, `id_${ball}`, `name_${ball}`]);

async function saveMeasurements(workspace: Workspace): Promise<void> {
  await workspace.scene.settled();
  const rows = newestFirst(workspace.document.value.measurements)
    .reverse()
    .map(async ({ author, createdAt, balls }) => {
      const reading = readMeasurement(balls, workspace.scene);
      const { value = null, unit = null } = typeof reading === 'object' ? reading : {};
      const frame = layerOf(workspace, balls[0].layer)?.frameIndex;
      const about = await Promise.all([0, 1, 2, 3].map((at) => ballCells(workspace, balls[at])));
      const created = new Date(createdAt).toISOString();
      return [
        measurementKind(balls.length),
        value,
        unit,
        frame,
        author.name,
        created,
        ...about.flatMap(({ cells }) => cells),
      ];
    });
  const header = ['kind', 'value', 'unit', 'frame', 'author', 'created', ...BALL_COLUMNS];
  saveCsv(workspace, 'measurements', [csvFile([header, ...(await Promise.all(rows))])]);
}

export function MeasurementList({ workspace }: ToolProps): VNode {
  const { readings, chosen } = measuringOf(workspace);

  function row(index: number): VNode {
    const { id, author, balls, reading } = readings.value[index];
    const text = reading === 'absent' ? 'Not in this frame' : (reading?.text ?? 'Measuring…');
    const audience = audienceOf(workspace, 'measurements', id);
    const { viewer } = workspace.author.value;
    const isOwnComment = workspace.self.value.role === 'comment' && author.viewer === viewer;
    const show = (): void => {
      chosen.value = id;
      if (typeof reading === 'object') lookAt(workspace, reading.points);
    };
    return (
      <li key={id} class="entry" style={{ '--colour': author.colour }}>
        <button type="button" class="entry-main" aria-current={id === chosen.value} onClick={show}>
          <span class="row">
            <span class="dot" title={author.name} />
            <strong class="numeric clip">{text}</strong>
            <span class="muted small">{measurementKind(balls.length)}</span>
            {audience === 'me' && <AudienceBadge audience="me" />}
          </span>
          <span class="muted small">
            {balls.map((ball, at) => (
              <Fragment key={ballKey(ball)}>
                {at > 0 && ' – '}
                {nameOf(workspace, ball)}
              </Fragment>
            ))}
          </span>
        </button>
        {(audience === 'me' || workspace.audience.value === 'everyone' || isOwnComment) && (
          <Button
            label={`Delete ${measurementKind(balls.length)}`}
            icon={Trash2}
            iconOnly
            onClick={() => removeRecords(workspace, 'measurements', [id])}
          />
        )}
      </li>
    );
  }

  const count = readings.value.length;
  const save = (): Promise<void> =>
    reporting(workspace, 'The measurements were not saved', saveMeasurements(workspace));
  return (
    <Section
      title="Measurements"
      actions={
        count > 0 && <Button label="Save measurements as CSV" icon={Download} iconOnly onClick={save} />
      }
    >
      {count === 0 && (
        <p class="muted">Nothing is measured yet. Choose Measure, then pick two {wordFor(workspace, 2)}.</p>
      )}
      <LongList count={count} row={row} />
    </Section>
  );
}
