import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatRange } from '#shared/picture/legends';
import type { Legend } from '#shared/scene/scene';
import { isNarrow, isTouchScreen } from '../../state/layout.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { Button } from '../../widgets/button.tsx';
import { AudienceBadge } from '../../widgets/section.tsx';
import { ClassList } from '../class-list.tsx';
import { restyle, withHidden } from '../restyle.ts';

type ColourLegend = Extract<Legend, { kind: 'classes' | 'ramp' }>;

/** On a small screen a longer list starts folded. */
const SHORT_LIST = 5;

function Ramp({ colours, range }: Extract<Legend, { kind: 'ramp' }>): VNode {
  const [low, high] = formatRange(range);
  return (
    <div class="ramp">
      <div style={{ background: `linear-gradient(to right, ${colours})` }} />
      <p class="row small numeric">
        <span class="grow">{low}</span>
        {high}
      </p>
    </div>
  );
}

function LegendCard({
  room,
  legend,
  caption,
}: {
  room: OpenRoom;
  legend: ColourLegend;
  caption?: string;
}): VNode {
  const { layer, column } = legend;
  const cramped = isNarrow(innerWidth);
  const touch = isTouchScreen();
  const [open, setOpen] = useState(
    !cramped || legend.kind === 'ramp' || (!touch && legend.classes.length <= SHORT_LIST),
  );
  const hide = (labels: string[]): void => {
    const filters = room.scene.layers.find(({ id }) => id === layer)?.style.filters ?? [];
    restyle(room, layer, { filters: withHidden(filters, column, labels) });
  };
  return (
    <section class="legend card" aria-label={`Legend of ${caption ?? legend.title}`}>
      <div class="row">
        <Button
          label={legend.title}
          title={caption}
          icon={open ? ChevronDown : ChevronRight}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        />
        {open && legend.kind === 'classes' && room.canEdit.value && (
          <AudienceBadge audience={room.audience.value} />
        )}
      </div>
      {open && caption && <p class="legend-caption muted small clip">{caption}</p>}
      {open &&
        (legend.kind === 'ramp' ? (
          <Ramp {...legend} />
        ) : (
          <ClassList classes={legend.classes} onHide={hide} />
        ))}
    </section>
  );
}

export function Legends({ room }: { room: OpenRoom }): VNode {
  const layers = room.shown.layers.value;
  const records = room.document.value.layers;
  const legends = layers
    .flatMap(({ legends }) => legends)
    .filter((legend) => legend.kind === 'classes' || legend.kind === 'ramp');
  return (
    <div class="legends">
      {legends.map((legend) => (
        <LegendCard
          key={`${legend.layer}/${legend.column}`}
          room={room}
          legend={legend}
          caption={layers.length > 1 ? records[legend.layer]?.name : undefined}
        />
      ))}
    </div>
  );
}
