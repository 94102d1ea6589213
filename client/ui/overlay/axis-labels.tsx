import type { VNode } from 'preact';
import { projectPoint } from '#shared/projection/view';
import type { OpenRoom } from '../../state/open-room.ts';
import { declutter } from '../../tools/common/declutter.ts';
import { pictureOf, placed } from '../../tools/common/picture.ts';
import './overlay.css';

/** A title whose middle is on the picture moves in until all of it is. Percentages are of its own width. */
function keptWhole({ x, y }: { x: number; y: number }, width: number): { translate: string } {
  if (x < 0 || x > width) return placed({ x, y });
  return { translate: `clamp(50%, ${Math.round(x)}px, ${width}px - 50%) ${Math.round(y)}px` };
}

export function AxisLabels({ room }: { room: OpenRoom }): VNode | null {
  const labels = room.shown.labels.value;
  if (labels.length === 0) return null;
  const view = pictureOf(room).view.value;
  const spots = labels
    .map((label, key) => ({ ...label, key, ...projectPoint(view, label.place) }))
    .filter(({ visible }) => visible)
    .sort((a, b) => Number(b.kind === 'axis') - Number(a.kind === 'axis'));
  const longestTick = Math.max(2, ...labels.map(({ text, kind }) => (kind === 'tick' ? text.length : 0)));
  return (
    <div class="cover" aria-hidden="true">
      {declutter(spots, { width: longestTick * 7, height: 14, limit: 100 }).map((spot) => (
        <span
          key={spot.key}
          class={`axis-label haloed numeric ${spot.kind}`}
          style={spot.kind === 'axis' ? keptWhole(spot, view.width) : placed(spot)}
        >
          {spot.text}
        </span>
      ))}
    </div>
  );
}
