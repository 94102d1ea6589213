import type { VNode } from 'preact';
import type { UpAxis, Vector } from '#shared/projection/camera';
import { applyMatrix, type Matrix } from '#shared/projection/matrix';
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
/** The width of an axis' button. */
const BUTTON = 20;

function anglesLookingAlong(forward: Vector, up: UpAxis): Angles {
  const [x, y, z] = applyMatrix(cameraRotation({ pan: 0, pitch: 0, tilt: 0 }, up), forward);
  const level = Math.hypot(x, z);
  return { pan: level > 0 ? Math.atan2(x, z) : 0, pitch: Math.atan2(y, level), tilt: 0 };
}

interface AxisEnd {
  name: string;
  colour: string;
  index: number;
  /** 1 for the positive end, and -1 for the other. */
  side: number;
  x: number;
  y: number;
  depth: number;
}

/** Where each axis has its button: at the positive end, or at the other where a nearer axis would cover that. */
function axisEnds(rotation: Matrix): AxisEnd[] {
  const endOf = (index: number, side: number): AxisEnd => {
    const [x, y, depth] = applyMatrix(
      rotation,
      mapAxes((own) => (own === index ? side * LENGTH : 0)),
    );
    return { ...AXES[index], index, side, x, y, depth };
  };
  const positive = AXES.map((_, index) => endOf(index, 1));
  const nearestFirst = positive.toSorted((a, b) => a.depth - b.depth);
  return positive.map((end) => {
    const nearer = nearestFirst.slice(0, nearestFirst.indexOf(end));
    return nearer.some(({ x, y }) => Math.hypot(x - end.x, y - end.y) < BUTTON) ? endOf(end.index, -1) : end;
  });
}

/** Shows the world's axes. Pressing one looks from its end, and pressing it again from the other. */
export function Gizmo({ room }: { room: OpenRoom }): VNode | null {
  if (!room.pictured.value || room.viewpoint.handling.value === 'flat') return null;
  const up = room.shown.up.value;
  const ends = axisEnds(cameraRotation(room.camera.value, up));
  const snap = ({ index, side, depth }: AxisEnd): void => {
    const sign = depth < -0.999 * LENGTH ? side : -side;
    const forward = mapAxes((own) => (own === index ? sign : 0));
    room.flyTo({ ...room.viewpoint.easing.goal, ...anglesLookingAlong(forward, up) });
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
          style={{ margin: `${end.y}px 0 0 ${end.x}px`, background: end.colour }}
          onClick={() => snap(end)}
        >
          {end.side < 0 ? `−${end.name}` : end.name}
        </button>
      ))}
    </div>
  );
}
