import { List, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { Segments } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { removeRecords } from '../common/records.ts';
import { wordFor } from '../common/words.ts';
import { measuringOf } from './measuring.ts';

const KINDS = [
  ['2', 'Distance'],
  ['3', 'Angle'],
  ['4', 'Dihedral'],
] as const;

const ORDINALS = ['first', 'second', 'third', 'fourth'];

export function MeasureBar({ workspace }: ToolProps): VNode {
  const { ballCount, mostBalls, picks, readings } = measuringOf(workspace);
  const picked = picks.value.length;
  const last = readings.value.find(({ author }) => author.viewer === workspace.author.value.viewer);
  return (
    <div class="card tool-options measuring">
      <Segments
        label="What to measure"
        options={KINDS.filter(([count]) => Number(count) <= mostBalls.value)}
        value={String(ballCount.value)}
        onChange={(count) => {
          ballCount.value = Number(count);
          picks.value = picks.value.slice(0, ballCount.value - 1);
        }}
      />
      <p class="hint" role="status">
        Pick the {ballCount.value === 3 && picked === 1 ? 'corner' : ORDINALS[picked]} {wordFor(workspace, 1)}
      </p>
      <Button
        label="Delete my last measurement"
        icon={Trash2}
        iconOnly
        disabled={!last}
        onClick={() => last && removeRecords(workspace, 'measurements', [last.id])}
      />
      {!workspace.compact && (
        <Button
          label="List measurements"
          class="wide-only"
          icon={List}
          iconOnly
          onClick={() => {
            workspace.panel.value = 'measure';
          }}
        />
      )}
    </div>
  );
}
