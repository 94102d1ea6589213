import type { VNode } from 'preact';
import { readMeasurement } from '#shared/room/geometry';
import { classes } from '../../widgets/button.tsx';
import { ballKey, track } from '../common/balls.ts';
import { declutter } from '../common/declutter.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { pictureOf, placed } from '../common/picture.ts';
import { Ring } from '../common/ring.tsx';
import { inspectorOf } from '../inspect/inspector.ts';
import { labelSpot, readingPath } from './lines.ts';
import { isOpenEnded, measuringOf } from './measuring.ts';

const LABEL_ROOM = { width: 76, height: 26, limit: 16 };

function Line({ path, colour }: { path: string; colour: string }): VNode {
  return (
    <>
      <path class="line-casing" d={path} />
      <path class="line" d={path} stroke={colour} />
    </>
  );
}

/** Where measurements crowd, the newest are drawn and the rest appear as the camera comes closer. */
export function Measurements({ workspace, labelled }: ToolProps & { labelled: boolean }): VNode | null {
  const { readings, chosen } = measuringOf(workspace);
  if (readings.value.length === 0) return null;
  const view = pictureOf(workspace).view.value;
  const { styles } = workspace.document.value;
  const present = readings.value.flatMap(({ id, author, balls, reading }) =>
    typeof reading === 'object' && !balls.some(({ layer }) => styles[layer]?.hidden)
      ? [{ id, colour: author.colour, reading, spot: labelSpot(view, reading) }]
      : [],
  );
  present.sort((a, b) => Number(b.id === chosen.value) - Number(a.id === chosen.value));
  const labels = declutter(
    present.flatMap((entry) => (entry.spot ? [{ entry, x: entry.spot.x, y: entry.spot.y }] : [])),
    LABEL_ROOM,
  );
  const lines = present.length > LABEL_ROOM.limit ? labels.map(({ entry }) => entry) : present;
  return (
    <>
      <svg class="drawing" aria-hidden="true">
        {lines.map(({ id, colour, reading }) => (
          <Line key={id} path={readingPath(view, reading)} colour={colour} />
        ))}
      </svg>
      {labelled &&
        labels.map(({ entry: { id, colour, reading }, ...spot }) => (
          <div
            key={id}
            class={classes('mark measurement numeric', id === chosen.value && 'chosen')}
            style={{ ...placed(spot), '--colour': colour }}
          >
            {reading.text}
          </div>
        ))}
    </>
  );
}

/** The balls picked so far, and the value that the ball under the pointer would give. */
export function MeasurementUnderWay({ workspace }: ToolProps): VNode | null {
  const picks = measuringOf(workspace).picks.value;
  if (picks.length === 0) return null;
  const view = pictureOf(workspace).view.value;
  const next = inspectorOf(workspace).hovered.value?.details.ball;
  const balls = next && !picks.some((ball) => ballKey(ball) === ballKey(next)) ? [...picks, next] : picks;
  const found = balls.every((ball) => typeof track(workspace, ball) === 'object');
  const kind = measuringOf(workspace).kind.value;
  const shown = isOpenEnded(kind) && balls.length > 2 ? kind : undefined;
  const reading = found && balls.length > 1 && readMeasurement(balls, workspace.scene, shown);
  const spot = typeof reading === 'object' && labelSpot(view, reading);
  const { colour } = workspace.author.value;
  return (
    <>
      {typeof reading === 'object' && (
        <>
          <svg class="drawing" aria-hidden="true">
            <Line path={readingPath(view, reading)} colour={colour} />
          </svg>
          {spot && (
            <div class="mark trial numeric" style={placed(spot)}>
              {reading.text}
            </div>
          )}
        </>
      )}
      {picks.map((ball) => (
        <Ring key={ballKey(ball)} workspace={workspace} ball={ball} />
      ))}
    </>
  );
}
