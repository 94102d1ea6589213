import { Download, EyeOff, Focus, Lasso, Plus, Search, Shapes, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { countBalls, wordFor } from '../common/words.ts';
import { saveSelections } from './save-balls.ts';
import { ballCountOf, selectingOf } from './selecting.ts';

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
  const { current, apply, makePart, clear } = selectingOf(workspace);
  return (
    <>
      <Button label="Isolate" icon={Focus} kind={kind} onClick={() => apply('isolate')} />
      <Button label="Hide" icon={EyeOff} kind={kind} onClick={() => apply('hide')} />
      {!workspace.compact && (
        <Button label="Make a part of the selection" icon={Shapes} iconOnly onClick={makePart} />
      )}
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
  const { current, busy, lassoing, adding, openSearch } = selectingOf(workspace);
  const count = ballCountOf(current.value);
  return (
    <div class="card tool-options" aria-busy={busy.value}>
      {count > 0 && (
        <div class="tool-group selected selection-actions">
          <strong class="hint numeric" role="status">
            {countBalls(
              workspace,
              count,
              current.value.map(({ layer }) => layer),
            )}
          </strong>
          <SelectionActions workspace={workspace} />
        </div>
      )}
      <div class="tool-group">
        <Button
          label="Lasso"
          icon={Lasso}
          title={`Drag around ${wordFor(workspace, 2)} to select them`}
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
        {!workspace.compact && <Button label="Search" icon={Search} shortcut="/" onClick={openSearch} />}
      </div>
    </div>
  );
}
