import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { NumberInput, Slider } from '../../widgets/fields.tsx';

export type Span = [low: number, high: number];

interface RangeProps {
  label: string;
  value: readonly [number, number];
  onChange(value: Span): void;
}

/** A typed end that passes the other takes it along. */
export function RangeNumbers({ label, value: [low, high], onChange }: RangeProps): VNode {
  return (
    <>
      <NumberInput
        label={`${label} from`}
        value={low}
        span={high - low}
        onChange={(end) => onChange([end, Math.max(end, high)])}
      />
      <NumberInput
        label={`${label} to`}
        value={high}
        span={high - low}
        onChange={(end) => onChange([Math.min(end, low), end])}
      />
    </>
  );
}

interface RangeSliderProps extends RangeProps {
  limits: readonly [number, number];
  onDrag(value: Span): void;
}

/** Two thumbs on one track. Dragging the band between them moves both. */
export function RangeSlider({ label, value, limits: [min, max], onChange, onDrag }: RangeSliderProps): VNode {
  const [low, high] = value;
  const grip = useRef<{ x: number; from: RangeProps['value']; reached?: Span } | null>(null);
  const shareOf = (end: number): number => Math.max(0, Math.min(1, (end - min) / (max - min || 1)));
  const valueAt = (share: number): number => (share >= 1 ? max : min + share * (max - min));
  const thumb = (name: string, end: number, spanAt: (end: number) => Span): VNode => (
    <Slider
      label={`${label}, ${name} end`}
      min={0}
      max={1}
      value={shareOf(end)}
      onDrag={(share) => onDrag(spanAt(valueAt(share)))}
      onChange={(share) => onChange(spanAt(valueAt(share)))}
    />
  );

  function slide({ clientX, currentTarget }: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!grip.current) return;
    const { x, from } = grip.current;
    const wanted = ((clientX - x) / currentTarget.clientWidth) * (max - min);
    const step = Math.max(Math.min(0, min - from[0]), Math.min(Math.max(0, max - from[1]), wanted));
    grip.current.reached = [from[0] + step, from[1] + step];
    onDrag(grip.current.reached);
  }

  return (
    <div class="range" style={{ '--low': shareOf(low), '--high': shareOf(high) }}>
      <div
        class="range-track"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          grip.current = { x: event.clientX, from: value };
        }}
        onPointerMove={slide}
        onLostPointerCapture={() => {
          if (grip.current?.reached) onChange(grip.current.reached);
          grip.current = null;
        }}
      />
      {thumb('lower', low, (end) => [end, Math.max(end, high)])}
      {thumb('upper', high, (end) => [Math.min(end, low), end])}
    </div>
  );
}
