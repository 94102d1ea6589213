import { ChartColumn, Crosshair, type LucideIcon, MessageCircle, MousePointer2, Ruler } from 'lucide-preact';
import type { ComponentChildren, FunctionComponent, VNode } from 'preact';
import type { ToolName } from '../state/workspace.ts';
import { Button } from '../widgets/button.tsx';
import { toggleTool } from './actions.ts';
import { QuestionCard } from './ask/question-card.tsx';
import { chartingOf } from './charts/charting.ts';
import type { ToolProps } from './common/per-workspace.ts';
import { MeasureBar } from './measure/measure-bar.tsx';
import { NoteBar } from './notes/thread.tsx';
import { PointBar } from './point/pointers.tsx';
import { MissingBalls } from './select/missing-balls.tsx';
import { SelectBar } from './select/select-bar.tsx';
import { LiveBar } from './time/live-bar.tsx';
import { Timeline } from './time/timeline.tsx';
import { Caption, ViewsButton } from './views/caption.tsx';

interface Tool {
  name: ToolName;
  label: string;
  icon: LucideIcon;
  shortcut: string;
  /** Its options and what to do next, shown while it is in hand. */
  Bar: FunctionComponent<ToolProps>;
}

const TOOLS: Tool[] = [
  { name: 'select', label: 'Select', icon: MousePointer2, shortcut: 'V', Bar: SelectBar },
  { name: 'point', label: 'Point', icon: Crosshair, shortcut: 'hold L', Bar: PointBar },
  { name: 'measure', label: 'Measure', icon: Ruler, shortcut: 'M', Bar: MeasureBar },
  { name: 'note', label: 'Note', icon: MessageCircle, shortcut: 'N', Bar: NoteBar },
];

/** The bars at the foot of the picture, top to bottom. `children` come just above the tools. */
export function ToolDock({ workspace, children }: ToolProps & { children?: ComponentChildren }): VNode {
  const { choosing } = chartingOf(workspace);
  const tools = TOOLS.filter(({ name }) =>
    name === 'note' ? workspace.canComment.value : name !== 'point' || !workspace.file,
  );
  const inHand = tools.find(({ name }) => name === workspace.tool.value);
  return (
    <div class="tool-dock">
      <Caption workspace={workspace} />
      <QuestionCard workspace={workspace} />
      <MissingBalls workspace={workspace} />
      <LiveBar workspace={workspace} />
      <Timeline workspace={workspace} />
      {inHand && <inHand.Bar workspace={workspace} />}
      {children}
      <fieldset class="card toolbar" aria-label="Tools">
        {tools.map(({ name, label, icon, shortcut }) => (
          <Button
            key={name}
            label={label}
            icon={icon}
            shortcut={shortcut}
            pressed={name === inHand?.name}
            onClick={({ detail, currentTarget }) => {
              toggleTool(workspace, name);
              // After a click, Space and Enter belong to the picture and must not press this again.
              if (detail > 0) currentTarget.blur();
            }}
          />
        ))}
        <Button
          label="Chart"
          icon={ChartColumn}
          pressed={choosing.value}
          onClick={({ detail, currentTarget }) => {
            choosing.value = !choosing.value;
            if (detail > 0) currentTarget.blur();
          }}
        />
        <ViewsButton workspace={workspace} />
      </fieldset>
    </div>
  );
}
