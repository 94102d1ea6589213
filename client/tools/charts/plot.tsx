import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Range } from '#shared/data/fields';
import { theme } from '../../state/browser/theme.ts';
import { createCanvas, type Drawing, dataOf, layoutKey } from './canvas.ts';

/** A stretch of the x axis, which may be a single value, or with `y` a point. */
export interface Spot {
  x: Range;
  y?: number;
}

/** What can be picked in a chart, in order from left to right: its bars, frames or points. */
export interface Stops {
  count: number;
  spotOf(stop: number): Spot;
  describe(stop: number): string;
  /** `isDone` is false while a drag lasts. `adds` is Shift. */
  pick(swept: { from: number; to: number; isDone: boolean; adds: boolean }): void;
}

interface PlotProps {
  label: string;
  drawing: Drawing;
  stops: Stops;
  /** The playhead, the brush or a picked point. */
  marked?: Spot;
  /** Shown while no stop is pointed at. `aspect` is as in a `Drawing`. */
  caption: string | ((aspect: number) => string);
}

/** Pixels that a press may move and still be a tap. */
const TAP_SLACK = 5;

function boxOf(plot: UPlot, { x, y }: Spot): Record<string, number> {
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = plot.over;
  const [left, right] = x.map((end) => Math.max(0, Math.min(offsetWidth, plot.valToPos(end, 'x'))));
  if (y !== undefined) return { left: offsetLeft + left, top: offsetTop + plot.valToPos(y, 'y') };
  return { left: offsetLeft + left, top: offsetTop, width: right - left, height: offsetHeight };
}

function aspectOf(plot: UPlot): number {
  const [across, down] = ['x', 'y'].map((scale) => plot.valToPos(1, scale) - plot.valToPos(0, scale));
  return -down / across;
}

/** The stop nearest to a pointer. A drag goes by x alone. */
function stopAt(plot: UPlot, stops: Stops, { clientX, clientY }: PointerEvent, byX = false): number {
  const { left, top } = plot.over.getBoundingClientRect();
  let [nearest, least] = [0, Infinity];
  for (let stop = 0; stop < stops.count; stop++) {
    const { x, y } = stops.spotOf(stop);
    const across = Math.max(
      0,
      left + plot.valToPos(x[0], 'x') - clientX,
      clientX - left - plot.valToPos(x[1], 'x'),
    );
    const gap = across ** 2 + (y === undefined || byX ? 0 : (top + plot.valToPos(y, 'y') - clientY) ** 2);
    if (gap < least) [nearest, least] = [stop, gap];
  }
  return nearest;
}

function useCanvas(drawing: Drawing): { parent: { current: HTMLDivElement | null }; plot?: UPlot } {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(drawing);
  latest.current = drawing;
  // A new object after each drawing, since the marks over the canvas go by its scales.
  const [{ plot }, setDrawn] = useState<{ plot?: UPlot }>({});
  useLayoutEffect(() => {
    const element = parent.current;
    if (!element) return;
    const made = createCanvas(element, () => latest.current);
    made.hooks.draw = [...(made.hooks.draw ?? []), () => setDrawn({ plot: made })];
    // A fixed aspect depends on the room that the axes leave.
    made.hooks.setSize = [
      () => latest.current.aspect && queueMicrotask(() => made.setData(dataOf(latest.current))),
    ];
    const sizes = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [layoutKey(drawing), theme.value]);
  useLayoutEffect(() => plot?.setData(dataOf(drawing)), [plot, drawing]);
  return { parent, plot };
}

/** The one chart component. A tap or Enter picks a stop, and a drag or Shift with the arrow keys sweeps over several. */
export function Plot({ label, drawing, stops, marked, caption }: PlotProps): VNode {
  const { parent, plot } = useCanvas(drawing);
  const [pointed, setPointed] = useState<{ from: number; to: number } | null>(null);
  const press = useRef<{ x: number; stop: number; from: number; to?: number } | null>(null);
  const last = stops.count - 1;
  const cursor = pointed && Math.max(pointed.from, pointed.to) <= last ? pointed : null;

  function move(event: PointerEvent): void {
    if (!plot || last < 0) return;
    const held = press.current;
    if (held && held.to === undefined && Math.abs(event.clientX - held.x) < TAP_SLACK) return;
    const to = stopAt(plot, stops, event, held !== null);
    if (held?.to === to) return;
    setPointed({ from: held?.from ?? to, to });
    if (!held) return;
    held.to = to;
    stops.pick({ from: held.from, to, isDone: false, adds: event.shiftKey });
  }

  function release({ type, shiftKey: adds }: PointerEvent): void {
    const held = press.current;
    press.current = null;
    if (held?.to !== undefined) stops.pick({ from: held.from, to: held.to, isDone: true, adds });
    else if (held && type === 'pointerup') stops.pick({ from: held.stop, to: held.stop, isDone: true, adds });
    setPointed(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = cursor?.to ?? -1;
    const leap = Math.ceil(stops.count / 20);
    const wanted = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at - leap,
      ArrowUp: at + leap,
      Home: 0,
      End: last,
    }[event.key];
    if (wanted !== undefined && last >= 0) {
      const to = Math.max(0, Math.min(last, wanted));
      setPointed({ from: event.shiftKey && cursor ? cursor.from : to, to });
    } else if (event.key === 'Enter' && cursor) stops.pick({ ...cursor, isDone: true, adds: event.shiftKey });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function mark(name: string, spot?: Spot): VNode | undefined {
    return (
      plot &&
      spot && (
        <div
          class={`${name} ${spot.y === undefined ? 'band' : 'point'}`}
          style={Object.entries(boxOf(plot, spot))
            .map(([side, pixels]) => `${side}:${pixels}px`)
            .join(';')}
        />
      )
    );
  }

  const ends = cursor && [cursor.from, cursor.to].flatMap((stop) => stops.spotOf(stop).x);
  const swept: Spot | null =
    cursor &&
    ends &&
    (cursor.from === cursor.to ? stops.spotOf(cursor.to) : { x: [Math.min(...ends), Math.max(...ends)] });
  const text = cursor
    ? stops.describe(cursor.to)
    : typeof caption === 'string'
      ? caption
      : plot && caption(aspectOf(plot));
  return (
    <>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-description="Arrow keys move, Shift extends, and Enter picks."
        aria-valuemin={0}
        aria-valuemax={Math.max(0, last)}
        aria-valuenow={cursor?.to ?? 0}
        aria-valuetext={text}
        onKeyDown={onKeyDown}
        onBlur={() => setPointed(null)}
        onPointerDown={(event) => {
          if (!plot || last < 0 || event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = {
            x: event.clientX,
            stop: stopAt(plot, stops, event),
            from: stopAt(plot, stops, event, true),
          };
        }}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onPointerLeave={() => setPointed(null)}
      >
        <div ref={parent} />
        {mark('marked', marked)}
        {mark('pointed', swept ?? undefined)}
      </div>
      <p class="chart-caption small muted numeric clip" title={text}>
        {text}
      </p>
    </>
  );
}
