import { Eye, EyeOff, Focus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Layer } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import type { OpenRoom } from '../../state/open-room.ts';
import { restyle } from '../../state/restyle.ts';
import { countBalls } from '../../tools/common/words.ts';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';

interface LayerRowProps {
  room: OpenRoom;
  id: string;
  record: Layer;
  /** Absent until its data has arrived. */
  layer?: SceneLayer;
  chosen: boolean;
  onChoose(): void;
}

function summaryOf({ room, id, layer }: LayerRowProps): string {
  if (!layer) return room.shown.errors.value.has(id) ? 'Cannot be shown' : 'Loading…';
  const { frameCount } = layer.dataset;
  const parts = [
    countBalls(room, layer.frame.count, [id]),
    frameCount > 1 && countOf(frameCount, 'frame', true),
    room.feed.datasets.has(id) && 'from a script',
  ];
  return parts.filter(Boolean).join(' · ');
}

export function LayerRow(props: LayerRowProps): VNode {
  const { room, id, record, layer, chosen, onChoose } = props;
  const { name } = record;
  const hidden = Boolean(room.document.value.styles[id]?.hidden);
  const isStored = id in room.shared.value.layers;
  const remove = (): void => {
    room.change([{ type: 'remove', collection: 'layers', id }], { audience: 'everyone' });
    room.offerUndo(`${name} was deleted for everyone.`);
  };
  const goTo = (): void => {
    onChoose();
    room.viewpoint.fitLayer(id);
  };
  return (
    <li class="layer-row row" aria-current={chosen}>
      <button type="button" class="layer-name grow" title={name} onClick={onChoose}>
        <span class="clip">{name}</span>
        <span class="clip muted small numeric">{summaryOf(props)}</span>
      </button>
      {layer && !hidden && room.shown.layers.value.length > 1 && (
        <Button label={`Go to ${name}`} icon={Focus} iconOnly onClick={goTo} />
      )}
      {isStored && (
        <Button
          label={`${hidden ? 'Show' : 'Hide'} ${name}`}
          icon={hidden ? EyeOff : Eye}
          iconOnly
          onClick={() => restyle(room, id, { hidden: !hidden })}
        />
      )}
      {isStored && room.canEdit.value && (
        <Button
          label={`Delete ${name}`}
          title={`Delete ${name} for everyone`}
          icon={Trash2}
          iconOnly
          onClick={remove}
        />
      )}
    </li>
  );
}
