import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { capitalised } from '../../widgets/counts.ts';
import { NumberInput, Segments } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { removeRecords } from '../common/records.ts';
import { wordFor } from '../common/words.ts';
import { gradientText } from './gradient-text.ts';
import { BALLS_NEEDED, isOpenEnded, measuringOf } from './measuring.ts';

const ORDINALS = ['first', 'second', 'third', 'fourth'];

export function MeasureBar({ workspace }: ToolProps): VNode {
  const { kind, kinds, picks, readings, width, typedWidth, finish } = measuringOf(workspace);
  const picked = picks.value.length;
  const last = readings.value.find(({ author }) => author.viewer === workspace.author.value.viewer);
  const which = kind.value === 'angle' && picked === 1 ? 'corner' : (ORDINALS[picked] ?? 'next');
  const gradient = kind.value === 'distance' && picked === 0 && gradientText(workspace, last?.reading);
  return (
    <div class="card tool-options measuring">
      {gradient && <p class="gradient small numeric">{gradient}</p>}
      <Segments
        label="What to measure"
        options={kinds.value.map((name) => [name, capitalised(name)] as const)}
        value={kind.value}
        onChange={(chosen) => {
          kind.value = chosen;
          if (!isOpenEnded(chosen)) picks.value = picks.value.slice(0, BALLS_NEEDED[chosen] - 1);
        }}
      />
      <p class="hint" role="status">
        Pick the {which} {wordFor(workspace, 1)}
      </p>
      {isOpenEnded(kind.value) && (
        <Button
          label="Finish"
          kind="primary"
          disabled={picked < BALLS_NEEDED[kind.value]}
          onClick={() => finish()}
        />
      )}
      {kind.value === 'section' && (
        <div class="row section-width">
          Width
          <NumberInput
            label="Width of the next section"
            value={width.value}
            positive
            onChange={(typed) => {
              typedWidth.value = typed;
            }}
          />
        </div>
      )}
      <Button
        label="Delete my last measurement"
        icon={Trash2}
        iconOnly
        disabled={!last}
        onClick={() => last && removeRecords(workspace, 'measurements', [last.id])}
      />
    </div>
  );
}
