import type { VNode } from 'preact';
import { formatTick } from '#shared/scene/axes';
import type { OpenRoom } from '../../state/open-room.ts';
import { pictureOf } from '../../tools/common/picture.ts';

const LONGEST = 110;

/** A round length at the pivot's depth. Stretched axes have no one scale, and a flier has no pivot. */
export function ScaleBar({ room }: { room: OpenRoom }): VNode | null {
  const layers = room.shown.layers.value.filter(({ style }) => !style.hidden);
  const stretched = layers.some(({ transform }) => transform.stretch.some((factor) => factor !== 1));
  if (layers.length === 0 || stretched || room.viewpoint.handling.value === 'fly') return null;
  const units = new Set(layers.map(({ dataset }) => dataset.description.unit));
  const { zoom } = pictureOf(room).view.value;
  const decade = 10 ** Math.floor(Math.log10(LONGEST / zoom));
  const span = decade * ([5, 2].find((step) => step * decade * zoom <= LONGEST) ?? 1);
  return (
    <p class="scale-bar haloed numeric" style={{ width: `${span * zoom}px` }}>
      {formatTick(span, decade)} {units.size === 1 && [...units][0]}
    </p>
  );
}
