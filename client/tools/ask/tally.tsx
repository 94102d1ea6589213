import type { VNode } from 'preact';
import { ballKey, track } from '../common/balls.ts';
import { declutter } from '../common/declutter.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { onScreen, pictureOf, placed } from '../common/picture.ts';
import { Ring } from '../common/ring.tsx';
import { askingOf } from './asking.ts';

const COUNT_ROOM = { width: 34, height: 34, limit: 24 };

/** Every ball that was given gets a dot, and the most popular their count. */
export function Tally({ workspace }: ToolProps): VNode | null {
  const { onShow, tally, myAnswer, answerCount } = askingOf(workspace);
  if (!onShow.value) return null;
  const view = pictureOf(workspace).view.value;
  const spots = tally.value.flatMap(({ ball, count }) => {
    const place = track(workspace, ball);
    const spot = typeof place === 'object' && onScreen(view, place.world);
    return spot ? [{ key: ballKey(ball), count, x: spot.x, y: spot.y }] : [];
  });
  const dots = spots.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join('');
  return (
    <>
      {dots && (
        <svg class="drawing" aria-hidden="true">
          <path class="dots-casing" d={dots} />
          <path class="dots" d={dots} />
        </svg>
      )}
      {declutter(spots, COUNT_ROOM)
        .reverse()
        .map(({ key, count, ...spot }) => (
          <div
            key={key}
            class="mark tally numeric"
            style={{ ...placed(spot), '--weight': Math.sqrt(count / answerCount.value) }}
          >
            {count}
          </div>
        ))}
      {myAnswer.value && spots.length === 0 && (
        <Ring workspace={workspace} ball={myAnswer.value} text="Your answer" />
      )}
    </>
  );
}
