import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { encode } from 'uqr';
import { classes } from '../../widgets/button.tsx';

/** A press fills the screen with it, so that it scans from the back of a hall. */
export function QrCode({ text }: { text: string }): VNode {
  const [large, setLarge] = useState(false);
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.flatMap((dark, x) => (dark ? [`M${x} ${y}h1v1h-1z`] : [])));
  const label = large ? 'Make the QR code small' : 'Make the QR code large';
  return (
    <button
      type="button"
      class={classes('qr', large && 'large')}
      aria-label={label}
      title={label}
      onClick={() => setLarge(!large)}
    >
      <svg viewBox={`0 0 ${size} ${size}`} aria-hidden="true" shape-rendering="crispEdges">
        <path d={squares.join('')} />
      </svg>
    </button>
  );
}
