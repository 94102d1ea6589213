import type { BallRef } from '#shared/room/records';
import type { ToolName, Workspace } from '../state/workspace.ts';
import { askingOf } from './ask/asking.ts';
import { chartingOf } from './charts/charting.ts';
import { describeBall, lastingRef } from './common/balls.ts';
import { lookAt } from './common/look-at.ts';
import type { Target } from './common/targets.ts';
import { reporting } from './common/tasks.ts';
import { inspectorOf } from './inspect/inspector.ts';
import { measuringOf } from './measure/measuring.ts';
import { notingOf } from './notes/noting.ts';
import { selectingOf } from './select/selecting.ts';
import { viewingOf } from './views/viewing.ts';

export function toggleTool(workspace: Workspace, tool: ToolName): void {
  if (tool === 'note' && !workspace.canComment.value)
    workspace.say('Writing a note takes a comment or edit link.');
  else workspace.tool.value = workspace.tool.value === tool ? null : tool;
}

/** What a tap does, with a tool or with none. */
export function act(workspace: Workspace, tool: ToolName | null, target: Target, adds: boolean): void {
  const ball = target.details?.ball ?? null;
  if (tool === 'note') {
    notingOf(workspace).start(target);
  } else if (target.unread) {
    workspace.say('Picking here needs the server, which is out of reach. Try again once it is back.');
  } else if (tool === 'measure') {
    if (target.details) measuringOf(workspace).pick(lastingRef(workspace, target.details));
  } else if (tool === 'select') {
    if (ball) void selectingOf(workspace).pick(ball, adds);
    else if (!adds) void selectingOf(workspace).clear();
  } else if (askingOf(workspace).answering.value) {
    if (ball) askingOf(workspace).answer(ball);
  } else {
    notingOf(workspace).opened.value = null;
    measuringOf(workspace).chosen.value = null;
    inspectorOf(workspace).pinned.value = ball;
  }
}

/** A ball chosen from a list is measured, noted or given as an answer like one that was tapped. Else it is shown. */
export function actOnBall(workspace: Workspace, ball: BallRef): Promise<void> {
  async function run(): Promise<void> {
    const details = await describeBall(workspace, ball);
    if (!details) return workspace.say('That ball is not in this frame.');
    const tool =
      workspace.tool.value === 'measure' || workspace.tool.value === 'note' ? workspace.tool.value : null;
    if (tool !== 'measure') lookAt(workspace, [details.world]);
    act(workspace, tool, { place: details.world, details }, false);
  }
  return reporting(workspace, 'That ball could not be read', run());
}

/** Takes back one thing: what is under way first, and the tool itself last. */
export function cancel(workspace: Workspace): void {
  const [{ outline, current, clear }, { picks }] = [selectingOf(workspace), measuringOf(workspace)];
  const [{ draft, opened }, { pinned }] = [notingOf(workspace), inspectorOf(workspace)];
  const { touring, stopTour } = viewingOf(workspace);
  const { tool } = workspace;
  const { choosing } = chartingOf(workspace);
  if (choosing.value) choosing.value = false;
  else if (outline.value.length > 0) outline.value = [];
  else if (picks.value.length > 0) picks.value = [];
  else if (draft.value) notingOf(workspace).cancel();
  else if (opened.value) opened.value = null;
  else if (pinned.value) pinned.value = null;
  else if (touring.value) stopTour();
  else if (tool.value && tool.value !== 'select') tool.value = null;
  else if (current.value.length > 0) void clear();
  else tool.value = null;
}
