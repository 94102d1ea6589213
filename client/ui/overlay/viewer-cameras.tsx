import type { VNode } from 'preact';
import { useEffect, useReducer } from 'preact/hooks';
import type { UpAxis, ViewCamera } from '#shared/projection/camera';
import { applyMatrix } from '#shared/projection/matrix';
import { cameraAxes, eyePosition } from '#shared/projection/orientation';
import { add, length, scale } from '#shared/projection/vector';
import { pixelsPerUnit, toEyeSpace, type View } from '#shared/projection/view';
import type { OpenRoom } from '../../state/open-room.ts';
import { declutter } from '../../tools/common/declutter.ts';
import { pictureOf, placed } from '../../tools/common/picture.ts';
import { inkOn } from '../../widgets/avatar.tsx';

const MOST_CAMERAS = 8;
/** In pixels: a camera's length, and how far from the picture's edges one out of sight is shown. */
const LENGTH = 26;
const INSET = { x: 52, y: 130 };
/** As a share of the focal length, and as the cosine between two lines of sight. */
const NEAR = 0.03;
const ALONG = 0.999;

/** Where an eye shows. One out of sight is held at the edge, on the side where it is. */
function locateEye(view: View, camera: ViewCamera, up: UpAxis): { x: number; y: number } | null {
  const point = toEyeSpace(view, eyePosition(camera, up));
  // Someone who stands where this viewer does is in no direction. One who sees the same from nearer would cover it.
  const looksAlong = applyMatrix(view.rotation, cameraAxes(camera, up).forward)[2] > ALONG;
  if (length(looksAlong ? [point[0], point[1], 0] : point) < view.focalLength * NEAR) return null;
  const reach = [Math.max(40, view.centreX - INSET.x), Math.max(40, view.centreY - INSET.y)];
  const [x, y] = point[0] || point[1] ? point : [0, 1];
  const toEdge = 1 / Math.max(Math.abs(x) / reach[0], Math.abs(y) / reach[1]);
  const pixels = point[2] > view.nearest ? pixelsPerUnit(view, point[2]) : Infinity;
  const [dx, dy] = pixels > toEdge ? [x * toEdge, y * toEdge] : [point[0] * pixels, point[1] * pixels];
  return { x: view.centreX + dx, y: view.centreY + dy };
}

/** A pyramid from the eye to the picture's corners, turned as this viewer sees it. */
function outline(camera: ViewCamera, view: View, up: UpAxis): { rays: string; frame: string } {
  const { right, down, forward } = cameraAxes(camera, up);
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([x, y]) => {
    const corner = add(forward, add(scale(right, x * 0.5), scale(down, y * 0.36)));
    const [left, top] = applyMatrix(view.rotation, scale(corner, LENGTH));
    return `${left.toFixed(1)} ${top.toFixed(1)}`;
  });
  return { rays: corners.map((corner) => `M0 0L${corner}`).join(''), frame: `M${corners.join('L')}Z` };
}

/** Those who steer their own camera; in a lecture, only the presenter. */
export function ViewerCameras({ room }: { room: OpenRoom }): VNode | null {
  const { following, client } = room;
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const lecturer = room.shared.value.settings.presenter?.viewer;
  const viewers = room.others.value.filter(
    ({ id, following: followed }) =>
      !followed && id !== following.leader.value?.id && (!lecturer || id === lecturer),
  );
  const cameras = viewers.flatMap((viewer) => {
    const seen = client.cameraOf(viewer.id);
    return seen ? [{ viewer, ...seen }] : [];
  });
  useEffect(() => {
    if (!cameras.some(({ moving }) => moving)) return;
    const frame = requestAnimationFrame(() => redraw(undefined));
    return () => cancelAnimationFrame(frame);
  });
  // Over a flat plot every eye is straight above, and its place says nothing.
  if (viewers.length === 0 || room.viewpoint.handling.value === 'flat') return null;
  void room.motionVersion.value;
  const up = room.shown.up.value;
  const view = pictureOf(room).view.value;
  const spots = cameras.flatMap((seen) => {
    const spot = locateEye(view, seen.camera, up);
    return spot ? [{ ...seen, ...spot }] : [];
  });
  return (
    <div class="cover" aria-hidden="true">
      {declutter(spots, { width: 90, height: 50, limit: MOST_CAMERAS }).map(
        ({ viewer, camera, covered, ...spot }) => {
          const { rays, frame } = outline(camera, view, up);
          return (
            <div key={viewer.id} class="viewer-camera" style={{ ...placed(spot), color: viewer.colour }}>
              <svg viewBox="-36 -36 72 72" aria-hidden="true">
                <path d={rays} />
                <path d={frame} class="frame" />
                <circle r="3" />
              </svg>
              <span class="clip" style={{ background: viewer.colour, color: inkOn(viewer.colour) }}>
                {covered > 0 ? `${viewer.name} +${covered}` : viewer.name}
              </span>
            </div>
          );
        },
      )}
    </div>
  );
}
