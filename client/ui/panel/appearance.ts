import type { FullPart } from '#shared/shapes/parts';
import type { Part, Style } from '#shared/style/style';
import { styleSlider } from '../../state/restyle.ts';
import type { LayerProps } from './layer-props.ts';

type Aspect = 'colour' | 'size' | 'scale' | 'opacity';
export type Appearance = Pick<Part, Aspect>;

/** What the colour, size and opacity fields edit: a layer, or one of its parts. */
export interface AppearanceProps extends LayerProps {
  /** With every default filled in. */
  shown: Pick<FullPart, Aspect>;
  /** As the style has it. The scene takes up a change with its next picture, and a slider would spring back meanwhile. */
  asked: Appearance;
  /** A part can leave a choice to its layer. */
  isPart?: boolean;
  styleWith(fields: Appearance): Style;
}

/** The choice that leaves it to the layer, or to the part's shape. */
export const INHERITED = ['inherited', 'Automatic'] as const;

/** A control's accessible name, which tells a part's from the layer's. */
export function nameFor({ isPart }: AppearanceProps, name: string): string {
  return isPart ? `Part ${name.toLowerCase()}` : name;
}

export function appearanceSlider<Value>(
  { room, layer, styleWith }: AppearanceProps,
  fieldsAt: (value: Value) => Appearance,
): ReturnType<typeof styleSlider<Value>> {
  return styleSlider(room, layer.id, (value: Value) => styleWith(fieldsAt(value)));
}
