import { dequal } from 'dequal/lite';
import { Info } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Columns } from '#shared/protocol/imports';
import { ballWord } from '#shared/style/ball-words';
import type { Importer } from '../../state/importer.ts';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { Choice } from '../../widgets/fields.tsx';
import type { LayerProps } from './layer-props.ts';

type DataProps = LayerProps & { importer: Importer };

/** Taking a column that another axis has swaps the two. */
function withColumn(columns: Columns, axis: number, name: string): Columns {
  const [x, y, z] = columns.map((own, at) => (at === axis ? name : own === name ? columns[axis] : own));
  return [x, y, z];
}

function ColumnChooser({ room, layer, importer, choices }: DataProps & { choices: string[] }): VNode {
  const { axes } = layer.dataset.description;
  const [draft, setDraft] = useState<Columns | null>(null);
  const columns = draft ?? axes;
  const reading = importer.jobs.value.some((job) => job.layer === layer.id);
  const options = [...new Set([...choices, ...axes])].map((name) => [name, name] as const);
  return (
    <fieldset class="stack" aria-label="Coordinate columns" disabled={!room.canEdit.value || reading}>
      <div class="columns">
        {['X', 'Y', 'Z'].map((axis, at) => (
          <div key={axis}>
            <span class="muted small">{axis} column</span>
            <Choice
              label={`${axis} column`}
              value={columns[at]}
              options={options}
              onChange={(name) => setDraft(withColumn(columns, at, name))}
            />
          </div>
        ))}
      </div>
      {draft && `${draft}` !== `${axes}` && (
        <div class="row">
          <Button
            class="grow"
            label="Use these for everyone"
            kind="primary"
            onClick={() => importer.changeColumns(layer.id, draft)}
          />
          <Button label="Revert" kind="outline" onClick={() => setDraft(null)} />
        </div>
      )}
    </fieldset>
  );
}

/** What the reader of the file wants known, and the columns that it took. */
export function DataSection(props: DataProps): VNode {
  const { dataset, frame } = props.layer;
  const { kind, notices, axes, axisChoices } = dataset.description;
  const skipped = frame.skipped > 0 && !notices.some((notice) => /skipped/i.test(notice));
  const remarks = skipped
    ? [...notices, `${countOf(frame.skipped, 'row', true)} without coordinates skipped.`]
    : notices;
  return (
    <>
      {remarks.map((remark) => (
        <p key={remark} class="remark muted small">
          <Info size={14} aria-hidden="true" />
          <span class="breakable">{remark}</span>
        </p>
      ))}
      {!dequal(frame.core, frame.bounds) && (
        <div class="row">
          <p class="grow muted small">Some {ballWord(kind)} lie far from the rest.</p>
          <Button
            label="Show outliers"
            kind="outline"
            onClick={() => props.room.viewpoint.showStrays(props.layer)}
          />
        </div>
      )}
      {axisChoices && <ColumnChooser key={`${axes}`} {...props} choices={axisChoices} />}
    </>
  );
}
