import { useComputed } from '@preact/signals';
import { CircleAlert, Focus, WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { boxCorners } from '#shared/projection/box';
import type { Box } from '#shared/projection/camera';
import { projectPoint, type View } from '#shared/projection/view';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { pictureOf } from '../../tools/common/picture.ts';
import { Button } from '../../widgets/button.tsx';
import { chooseFiles, FORMATS } from '../file-drop.tsx';
import { Notice, Waiting } from '../notice.tsx';

/** Stands in for the picture while there is none. */
export function EmptyState({ room, importer }: { room: OpenRoom; importer: Importer }): VNode | null {
  const stored = Object.keys(room.document.value.layers).length;
  if (room.shown.layers.value.length > 0 || room.shown.errors.value.size > 0) return null;
  if (stored > 0) return <Waiting text="Loading the data…" />;
  if (importer.jobs.value.length > 0) return null;
  if (!room.canEdit.value)
    return <Notice title="Nothing here yet" text="Data shows as soon as an editor adds it." />;
  return (
    <Notice title="Drop a file here" text={`${FORMATS}, gzipped or not.`}>
      <Button label="Choose a file" kind="primary" onClick={() => chooseFiles(importer.addFiles)} />
    </Notice>
  );
}

/** What a file leaves out. It cannot be closed, since every count and statistic is of what is left. */
export function Thinned({ room }: { room: OpenRoom }): VNode | null {
  return room.file?.thinned ? (
    <p class="thinned card small" role="note">
      To fit in this file, {room.file.thinned}
    </p>
  ) : null;
}

/** What is wrong for now: the connection, or a layer's data. */
export function Troubles({ room }: { room: OpenRoom }): VNode {
  if (room.away.value) {
    return (
      <div class="toast trouble card row" role="status">
        <WifiOff size={16} aria-hidden="true" />
        <p>
          {room.status.value === 'silent'
            ? 'The server does not answer.'
            : 'Offline, and trying to reconnect.'}{' '}
          {room.canComment.value ? 'Your changes wait in this page.' : 'You can still look around.'}
        </p>
      </div>
    );
  }
  return (
    <>
      {[...room.shown.errors.value].map(([layer, error]) => (
        <div key={layer} class="toast card row" role="alert">
          <CircleAlert class="problem" size={16} aria-hidden="true" />
          <p>
            {room.document.value.layers[layer]?.name} cannot be shown. {error}
          </p>
          <Button label="Try again" kind="outline" onClick={() => room.scene.retry()} />
        </div>
      ))}
    </>
  );
}

/** Whether a box is behind the eye, or wholly beyond one edge of the picture. */
function isOutOfSight(box: Box, view: View): boolean {
  const corners = boxCorners(box).map((corner) => projectPoint(view, corner));
  if (corners.some(({ visible }) => !visible)) return corners.every(({ visible }) => !visible);
  const beyond = corners.map(({ x, y }) => [x < 0, y < 0, x > view.width, y > view.height]);
  return [0, 1, 2, 3].some((edge) => beyond.every((edges) => edges[edge]));
}

export function BackToData({ room }: { room: OpenRoom }): VNode | null {
  const lost = useComputed(() => {
    void room.sceneVersion.value;
    const view = pictureOf(room).view.value;
    const { layers, bounds } = room.scene.drawable;
    return (
      room.pictured.value && !room.following.leader.value && layers.length > 0 && isOutOfSight(bounds, view)
    );
  });
  if (!lost.value) return null;
  return (
    <div class="bar card">
      <Button label="Back to the data" shortcut="F" icon={Focus} onClick={room.viewpoint.fit} />
    </div>
  );
}
