import type { VNode } from 'preact';
import { withTitlesClear } from '#shared/picture/titles';
import { projectPoint } from '#shared/projection/view';
import type { Label } from '#shared/scene/scene';
import type { OpenRoom } from '../../state/open-room.ts';
import { declutter, type LabelSpace } from '../../tools/common/declutter.ts';
import { pictureOf, placed } from '../../tools/common/picture.ts';
import './overlay.css';

/** In pixels. */
const SIGN_WIDTH = 7.5;
const WIDEST = 200;
const TICK_HEIGHT = 14;
const PART_LABEL_HEIGHT = 16;
/** More labels than this keep a line apart if they would cover such a share of their box, and so pave over what they name. */
const CROWD = { count: 16, share: 0.12 };

/** A title whose middle is on the picture moves in until all of it is. Percentages are of its own width. */
function keptWhole({ x, y }: { x: number; y: number }, width: number): { translate: string } {
  if (x < 0 || x > width) return placed({ x, y });
  return { translate: `clamp(50%, ${Math.round(x)}px, ${width}px - 50%) ${Math.round(y)}px` };
}

function roomFor(labels: readonly Label[], height: number): LabelSpace {
  const longest = Math.max(2, ...labels.map(({ text }) => text.length));
  return { width: Math.min(WIDEST, longest * SIGN_WIDTH), height, limit: 100 };
}

function roomForParts(labels: readonly (Label & { x: number; y: number })[]): LabelSpace {
  const room = roomFor(labels, PART_LABEL_HEIGHT);
  const [width, height] = (['x', 'y'] as const).map((axis) => {
    const places = labels.map((label) => label[axis]);
    return Math.max(...places) - Math.min(...places);
  });
  const covered = labels.length * room.width * room.height;
  const isCrowd = labels.length > CROWD.count && covered > CROWD.share * width * height;
  return isCrowd ? { ...room, height: 2 * room.height } : room;
}

/** The text in the scene: axis titles, ticks, and the labels of parts. */
export function AxisLabels({ room }: { room: OpenRoom }): VNode | null {
  const labels = room.shown.labels.value;
  if (labels.length === 0) return null;
  const view = pictureOf(room).view.value;
  const visibleSpots = labels
    .map((label, key) => ({ ...label, key, ...projectPoint(view, label.place) }))
    .filter(({ visible }) => visible);
  const tickRoom = roomFor(
    visibleSpots.filter(({ kind }) => kind === 'tick'),
    TICK_HEIGHT,
  );
  const widthOf = (text: string): number => Math.max(tickRoom.width, text.length * SIGN_WIDTH);
  const spots = withTitlesClear(visibleSpots, widthOf, TICK_HEIGHT + 1);
  const ofKind = (kind: Label['kind']): typeof spots => spots.filter((spot) => spot.kind === kind);
  // Of a part's labels that overlap, the nearest shows.
  const parts = ofKind('part')
    .filter(({ x, y }) => x >= 0 && y >= 0 && x <= view.width && y <= view.height)
    .map((spot) => ({ ...spot, ownWidth: Math.min(WIDEST, (spot.text.length + 1) * SIGN_WIDTH) }))
    .sort((a, b) => a.depth - b.depth);
  const fitting = [
    ...declutter([...ofKind('axis'), ...ofKind('tick')], tickRoom),
    ...declutter(parts, roomForParts(parts)),
  ];
  return (
    <div class="cover" aria-hidden="true">
      {fitting.map((spot) => (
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
