import type { VNode } from 'preact';
import type { Colour } from '#shared/style/style';
import { type AppearanceProps, appearanceSlider, nameFor } from './appearance.ts';

interface ColourWellProps extends AppearanceProps {
  label: string;
  /** As `#rrggbb`. */
  value: string;
  colourWith(hex: string): Colour;
}

/** The system's colour picker. The picture follows it while it is open. */
export function ColourWell({ label, value, colourWith, ...props }: ColourWellProps): VNode {
  const { onDrag, onChange } = appearanceSlider(props, (hex: string) => ({ colour: colourWith(hex) }));
  return (
    <input
      type="color"
      class="colour-well"
      aria-label={nameFor(props, label)}
      value={value}
      onInput={(event) => onDrag(event.currentTarget.value)}
      onChange={(event) => onChange(event.currentTarget.value)}
      onBlur={() => props.room.preview(null)}
    />
  );
}
