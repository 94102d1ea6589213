import { ChartLine, Download, Trash2 } from 'lucide-preact';
import { Fragment, type VNode } from 'preact';
import { measurementKind } from '#shared/room/geometry';
import { Button } from '../../widgets/button.tsx';
import { AudienceBadge, Section } from '../../widgets/section.tsx';
import { chartingOf, seriesOf } from '../charts/charting.ts';
import { measurementTitle } from '../charts/titles.ts';
import { ballKey, nameOf } from '../common/balls.ts';
import { LongList } from '../common/long-list.tsx';
import { lookAt } from '../common/look-at.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { audienceOf, removeRecords } from '../common/records.ts';
import { reporting } from '../common/tasks.ts';
import { wordFor } from '../common/words.ts';
import { gradientText } from './gradient-text.ts';
import { measuringOf } from './measuring.ts';
import { saveMeasurements } from './save-measurements.ts';

const NAMED_BALLS = 4;

export function MeasurementList({ workspace }: ToolProps): VNode {
  const { readings, chosen } = measuringOf(workspace);

  function row(index: number): VNode {
    const measurement = readings.value[index];
    const { id, author, balls, reading, kind = measurementKind(balls.length) } = measurement;
    const series = seriesOf(workspace, measurement);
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
            <span class="muted small">{kind}</span>
            {audience === 'me' && <AudienceBadge audience="me" />}
          </span>
          <span class="small numeric">{gradientText(workspace, reading)}</span>
          <span class="muted small">
            {balls.slice(0, NAMED_BALLS).map((ball, at) => (
              <Fragment key={`${at} ${ballKey(ball)}`}>
                {at > 0 && ' – '}
                {nameOf(workspace, ball)}
              </Fragment>
            ))}
            {balls.length > NAMED_BALLS && ` and ${balls.length - NAMED_BALLS} more`}
          </span>
        </button>
        {series && (
          <Button
            label={`Chart the ${kind} over time`}
            icon={ChartLine}
            iconOnly
            onClick={() =>
              chartingOf(workspace).add(series.layer.id, {
                kind: 'series',
                quantity: series.quantity,
                title: measurementTitle(workspace, measurement),
              })
            }
          />
        )}
        {(audience === 'me' || workspace.audience.value === 'everyone' || isOwnComment) && (
          <Button
            label={`Delete ${kind}`}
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
