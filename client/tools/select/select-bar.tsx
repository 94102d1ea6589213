import { Download, Eye, EyeOff, Focus, Lasso, Plus, Search, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { removeRecords } from '../common/records.ts';
import { Whom } from '../common/whom.tsx';
import { countBalls } from '../common/words.ts';
import { ballCountOf, saveSelections, selectingOf } from './selecting.ts';

export function LassoOutline({ workspace }: ToolProps): VNode | null {
  const outline = selectingOf(workspace).outline.value;
  if (outline.length === 0) return null;
  return (
    <svg class="drawing" aria-hidden="true">
      <polygon class="lasso" points={outline.join(' ')} style={{ color: workspace.author.value.colour }} />
    </svg>
  );
}

export function SelectionActions({ workspace, kind }: ToolProps & { kind?: 'outline' }): VNode {
  const { current, apply, clear } = selectingOf(workspace);
  return (
    <>
      <Button label="Isolate" icon={Focus} kind={kind} onClick={() => apply('isolate')} />
      <Button label="Hide" icon={EyeOff} kind={kind} onClick={() => apply('hide')} />
      <Button
        label="Save selection as CSV"
        icon={Download}
        iconOnly
        onClick={() => saveSelections(workspace, current.value)}
      />
      <Button label="Clear selection" icon={X} iconOnly shortcut="Esc" onClick={clear} />
    </>
  );
}

export function SelectBar({ workspace }: ToolProps): VNode {
  const { current, busy, lassoing, adding } = selectingOf(workspace);
  const count = ballCountOf(current.value);
  return (
    <div class="card tool-options" aria-busy={busy.value}>
      {count > 0 && (
        <div class="tool-group selected">
          <strong class="hint numeric" role="status">
            {countBalls(workspace, count)}
          </strong>
          <SelectionActions workspace={workspace} />
        </div>
      )}
      <div class="tool-group">
        {' '}
        <Button
          label="Lasso"
          icon={Lasso}
          title="Drag around balls to select them"
          pressed={lassoing.value}
          onClick={() => {
            lassoing.value = !lassoing.value;
          }}
        />
        <Button
          label="Add"
          icon={Plus}
          title="Add to the selection (hold Shift)"
          pressed={adding.value}
          onClick={() => {
            adding.value = !adding.value;
          }}
        />
        {!workspace.compact && (
          <Button
            label="Search"
            icon={Search}
            onClick={() => {
              workspace.panel.value = 'select';
              requestAnimationFrame(() => document.querySelector<HTMLElement>('.ball-search input')?.focus());
            }}
          />
        )}
        <Whom workspace={workspace} />{' '}
      </div>{' '}
    </div>
  );
}

/** Says why balls are missing from the picture, and brings them back. */
export function MissingBalls({ workspace }: ToolProps): VNode | null {
  const cutting = selectingOf(workspace).all.value.filter(({ effect }) => effect !== 'highlight');
  void workspace.viewersVersion.value;
  // What a leader leaves out is part of what they show.
  if (cutting.length === 0 || workspace.client.leader) return null;
  const [isolated, hidden] = ['isolate', 'hide'].map((effect) =>
    ballCountOf(cutting.filter((entry) => entry.effect === effect)),
  );
  const parts = [
    isolated && `${countBalls(workspace, isolated)} isolated`,
    hidden && `${countBalls(workspace, hidden)} hidden`,
  ];
  return (
    <div class="card tool-options">
      <p class="hint">{parts.filter(Boolean).join(', ')}</p>
      <Button
        label="Show all"
        icon={Eye}
        title={workspace.audience.value === 'me' ? 'For just me' : 'For everyone'}
        onClick={() =>
          removeRecords(
            workspace,
            'selections',
            cutting.map(({ id }) => id),
          )
        }
      />
    </div>
  );
}
