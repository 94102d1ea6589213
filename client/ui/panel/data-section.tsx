import { dequal } from 'dequal/lite';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { NO_AXIS } from '#shared/data/description';
import type { Columns } from '#shared/protocol/imports';
import { ballWord } from '#shared/style/ball-words';
import type { Importer } from '../../state/importer.ts';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { Choice, Field } from '../../widgets/fields.tsx';
import { Remark } from '../../widgets/section.tsx';
import type { LayerProps } from './layer-props.ts';

type DataProps = LayerProps & { importer: Importer };

/** Taking a column that another axis has swaps the two. Only Z can be left with none. */
function withColumn(columns: Columns, axis: number, name: string): Columns {
  const [x, y, z] = columns.map((own, at) =>
    at === axis ? name : own === name && columns[axis] !== NO_AXIS ? columns[axis] : own,
  );
  return [x, y, z];
}

function isLocked({ layer, importer }: DataProps): boolean {
  return importer.jobs.value.some((job) => job.layer === layer.id);
}

/** Where in its file the table is. Either choice reads it again at once, since the columns follow from it. */
function TableChooser(props: DataProps): VNode {
  const { layer, importer } = props;
  const { header, sheet } = layer.dataset.description;
  const rows = (header?.choices ?? []).map(({ line, text }) => [String(line), `${line}: ${text}`] as const);
  return (
    <fieldset class="stack" aria-label="Place of the table" disabled={isLocked(props)}>
      {sheet && sheet.choices.length > 1 && (
        <Field label="Sheet">
          <Choice
            label="Sheet"
            value={sheet.name}
            options={sheet.choices.map((name) => [name, name] as const)}
            onChange={(name) => importer.changeTable(layer.id, { sheet: name })}
          />
        </Field>
      )}
      <Field label="Header">
        <Choice
          label="Header row"
          value={String(header?.line)}
          options={[['0', 'None'], ...rows]}
          onChange={(line) => importer.changeTable(layer.id, { header: Number(line) })}
        />
      </Field>
    </fieldset>
  );
}

function ColumnChooser({ choices, ...props }: DataProps & { choices: string[] }): VNode {
  const { layer, importer } = props;
  const { axes } = layer.dataset.description;
  const [draft, setDraft] = useState<Columns | null>(null);
  const columns = draft ?? axes;
  const named = [...new Set([...choices, ...axes])].filter((name) => name !== NO_AXIS);
  const options = named.map((name) => [name, name] as const);
  return (
    <fieldset class="stack" aria-label="Coordinate columns" disabled={isLocked(props)}>
      <div class="columns">
        {['X', 'Y', 'Z'].map((axis, at) => (
          <div key={axis}>
            <span class="muted small">{axis} column</span>
            <Choice
              label={`${axis} column`}
              value={columns[at]}
              options={at === 2 ? [...options, [NO_AXIS, 'none']] : options}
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
            onClick={() => importer.changeTable(layer.id, { columns: draft })}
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
  const { kind, notices, axes, axisChoices, header } = dataset.description;
  const choices = props.room.canEdit.value && axisChoices;
  const skipped = frame.skipped > 0 && !notices.some((notice) => /skipped/i.test(notice));
  const remarks = skipped
    ? [...notices, `${countOf(frame.skipped, 'row', true)} without coordinates skipped.`]
    : notices;
  return (
    <>
      {remarks.map((remark) => (
        <Remark key={remark}>{remark}</Remark>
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
      {choices && header && <TableChooser {...props} />}
      {choices && <ColumnChooser key={`${axes}`} {...props} choices={choices} />}
    </>
  );
}
