import type { VNode } from 'preact';
import type { UpAxis, Vector } from '#shared/projection/camera';
import { applyMatrix } from '#shared/projection/matrix';
import { type Angles, cameraRotation } from '#shared/projection/orientation';
import { mapAxes } from '#shared/projection/vector';
import type { OpenRoom } from '../../state/open-room.ts';

const AXES = [
  { name: 'X', colour: '#d13438' },
  { name: 'Y', colour: '#2b8340' },
  { name: 'Z', colour: '#3563e9' },
];
/** Of an axis, in pixels. */
const LENGTH = 28;

function anglesLookingAlong(forward: Vector, up: UpAxis): Angles {
  const [x, y, z] = applyMatrix(cameraRotation({ pan: 0, pitch: 0, tilt: 0 }, up), forward);
  const level = Math.hypot(x, z);
  return { pan: level > 0 ? Math.atan2(x, z) : 0, pitch: Math.atan2(y, level), tilt: 0 };
}

/** Shows the world's axes. Pressing one looks from its end, and pressing it again from the other. */
export function Gizmo({ room }: { room: OpenRoom }): VNode | null {
  if (!room.pictured.value) return null;
  const up = room.shown.up.value;
  const rotation = cameraRotation(room.camera.value, up);
  const ends = AXES.map((axis, index) => {
    const [x, y, depth] = applyMatrix(
      rotation,
      mapAxes((own) => (own === index ? LENGTH : 0)),
    );
    return { ...axis, index, x, y, depth };
  });
  const snap = ({ index, depth }: (typeof ends)[number]): void => {
    const sign = depth < -0.999 * LENGTH ? 1 : -1;
    const forward = mapAxes((own) => (own === index ? sign : 0));
    room.flyTo({ ...room.viewpoint.glide.goal, ...anglesLookingAlong(forward, up) });
  };
  return (
    <div class="gizmo">
      <svg viewBox="-40 -40 80 80" aria-hidden="true">
        {ends.map(({ name, colour, x, y }) => (
          <g key={name} style={{ color: colour }}>
            <line x2={x} y2={y} />
            <circle cx={-x} cy={-y} r="3.5" />
          </g>
        ))}
      </svg>
      {ends.map((end) => (
        <button
          key={end.name}
          type="button"
          aria-label={`Look along ${end.name}`}
          title={`Look along ${end.name}`}
          style={{
            translate: `${end.x}px ${end.y}px`,
            zIndex: Math.round(LENGTH - end.depth),
            background: end.colour,
          }}
          onClick={() => snap(end)}
        >
          {end.name}
        </button>
      ))}
    </div>
  );
}
