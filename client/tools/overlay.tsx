import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { askingOf } from './ask/asking.ts';
import { Tally } from './ask/tally.tsx';
import type { ToolProps } from './common/per-workspace.ts';
import { prefetchDetails } from './common/targets.ts';
import { listenToGestures } from './gestures.ts';
import { BallCards } from './inspect/details-card.tsx';
import { Measurements, MeasurementUnderWay } from './measure/measurements.tsx';
import { Pins } from './notes/pins.tsx';
import { NoteCards } from './notes/thread.tsx';
import { Pointers } from './point/pointers.tsx';
import { LassoOutline } from './select/select-bar.tsx';
import { listenToShortcuts } from './shortcuts.ts';

/** All that the tools draw over the picture. While it is mounted they hear gestures and keys. */
export function ToolOverlay({ workspace }: ToolProps): VNode {
  useEffect(() => listenToGestures(workspace), [workspace]);
  useEffect(() => listenToShortcuts(workspace), [workspace]);
  useEffect(() => prefetchDetails(workspace), [workspace]);
  const { onShow, tally } = askingOf(workspace);
  return (
    <>
      <div class="tool-marks stacked" data-tool={workspace.tool.value}>
        {/* Pins would cover the balls that are to be tapped, and then the tally. */}
        {!onShow.value && <Pins workspace={workspace} />}
        <Measurements workspace={workspace} labelled={!onShow.value || tally.value.length === 0} />
        <MeasurementUnderWay workspace={workspace} />
        <Tally workspace={workspace} />
        <LassoOutline workspace={workspace} />
        <Pointers workspace={workspace} />
      </div>
      <div class="tool-marks">
        <BallCards workspace={workspace} />
        <NoteCards workspace={workspace} />
      </div>
    </>
  );
}
