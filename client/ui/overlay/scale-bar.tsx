import type { VNode } from 'preact';
import { scaleBarFor } from '#shared/picture/scale-bar';
import type { OpenRoom } from '../../state/open-room.ts';
import { pictureOf } from '../../tools/common/picture.ts';

/** A flier has no pivot for it to hold at. */
export function ScaleBar({ room }: { room: OpenRoom }): VNode | null {
  const bar = scaleBarFor(room.shown.layers.value, pictureOf(room).view.value.zoom);
  if (!bar || room.viewpoint.handling.value === 'fly') return null;
  return (
    <p class="scale-bar haloed numeric" style={{ width: `${bar.width}px` }}>
      {bar.text}
    </p>
  );
}
