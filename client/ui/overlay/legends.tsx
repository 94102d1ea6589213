import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatRange } from '#shared/picture/legends';
import type { Legend } from '#shared/scene/scene';
import { isNarrow, isTouchScreen } from '../../state/layout.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { filtersOf, restyle, withHidden } from '../../state/restyle.ts';
import { Button } from '../../widgets/button.tsx';
import { formatNumber } from '../../widgets/numbers.ts';
import { ClassList } from '../class-list.tsx';
import { lazy } from '../lazy.tsx';

type LegendOf<Kind> = Extract<Legend, { kind: Kind }>;

/** On a small screen a longer list starts folded. */
const SHORT_LIST = 5;
/** Up to this height, a touch screen is a phone on its side. */
const LOW = 520;
/** The width of the largest ball in a legend of sizes, in pixels. */
const LARGEST_BALL = 22;

const CountedClasses = lazy(async () => (await import('./counted-classes.tsx')).CountedClasses);

function Ramp({ colours, range }: LegendOf<'ramp'>): VNode {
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

function Sizes({ steps }: LegendOf<'sizes'>): VNode {
  const span = Math.abs(steps[steps.length - 1].value - steps[0].value);
  return (
    <ul class="sizes small numeric" style={{ '--largest': `${LARGEST_BALL}px` }}>
      {steps.map(({ value, share }) => (
        <li key={value} style={{ '--width': `${Math.max(2, share * LARGEST_BALL)}px` }}>
          {formatNumber(value, span)}
        </li>
      ))}
    </ul>
  );
}

function Contents({ room, legend }: { room: OpenRoom; legend: Legend }): VNode {
  if (legend.kind === 'ramp') return <Ramp {...legend} />;
  if (legend.kind === 'sizes') return <Sizes {...legend} />;
  if (legend.kind === 'classes') {
    const { layer, column, classes } = legend;
    const hide = (labels: string[]): void =>
      restyle(room, layer, {
        filters: withHidden(filtersOf(room, layer), column, labels),
      });
    const large =
      legend.tallied &&
      room.shown.layers.value.find(({ id, followsCamera }) => id === layer && followsCamera);
    if (large) return <CountedClasses workspace={room} layer={large} legend={legend} onHide={hide} />;
    return <ClassList classes={classes} onHide={hide} />;
  }
  return (
    <div class="class-list">
      <ul>
        {legend.parts.map(({ place, name, colour }) => (
          <li key={place} class="class swatched row" title={name} style={{ '--swatch': colour }}>
            <span class="clip">{name}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** On a small screen only a lone legend starts open, and only if it takes little room. */
function startsOpen(legend: Legend, isAlone: boolean): boolean {
  if (!isNarrow(innerWidth) && !(isTouchScreen() && innerHeight <= LOW)) return true;
  if (legend.kind === 'ramp' || legend.kind === 'sizes') return isAlone;
  const rows = legend.kind === 'classes' ? legend.classes : legend.parts;
  return isAlone && !isTouchScreen() && rows.length <= SHORT_LIST;
}

function LegendCard({ room, legend, isAlone }: { room: OpenRoom; legend: Legend; isAlone: boolean }): VNode {
  const [open, setOpen] = useState(() => startsOpen(legend, isAlone));
  const title = legend.kind === 'sizes' ? `Size: ${legend.title}` : legend.title;
  const caption = room.shown.layers.value.length > 1 ? legend.layerName : undefined;
  return (
    <section
      class={`legend card of-${legend.kind}`}
      aria-label={`Legend of ${title}${caption ? ` in ${caption}` : ''}`}
    >
      <Button
        label={title}
        title={caption}
        icon={open ? ChevronDown : ChevronRight}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && caption && <p class="legend-caption muted small clip">{caption}</p>}
      {open && <Contents room={room} legend={legend} />}
    </section>
  );
}

export function Legends({ room }: { room: OpenRoom }): VNode {
  return (
    <div class="legends">
      {room.shown.layers.value
        .flatMap(({ legends }) => legends)
        .map((legend, _, all) => (
          <LegendCard key={legend.key} room={room} legend={legend} isAlone={all.length === 1} />
        ))}
    </div>
  );
}
