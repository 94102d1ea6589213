import type { VNode } from 'preact';
import { findColumn } from '#shared/data/fields';
import type { SceneLayer } from '#shared/scene/scene';
import { fileSizeColumn } from '#shared/style/defaults';
import type { Size } from '#shared/style/style';
import { restyle } from '../../state/restyle.ts';
import { Choice, Field, NumberInput, type Options, Slider } from '../../widgets/fields.tsx';
import { type AppearanceProps, appearanceSlider, INHERITED, nameFor } from './appearance.ts';
import { chosenColumn, columnChoice } from './layer-props.ts';

/** The size slider runs this many doublings down and up. */
const DOUBLINGS = { down: 4, up: 3 };

function sourcesOf({ frame, dataset: { description }, fields }: SceneLayer): Options<string> {
  return [
    ...(findColumn(frame, description.roles.element) ? [['element', 'Element'] as const] : []),
    ...(fileSizeColumn(frame, description) ? [['file', "The file's sizes"] as const] : []),
    ['fixed', 'One size'],
    ...fields.filter(({ kind }) => kind !== 'text').map(({ name }) => [columnChoice(name), name] as const),
  ];
}

function sizeFor(choice: string, { calibration }: SceneLayer): Size | null {
  const column = chosenColumn(choice);
  if (column !== undefined) return { by: 'value', column };
  if (choice === 'element' || choice === 'file') return { by: choice };
  return choice === 'fixed' ? { by: 'fixed', radius: calibration.radius } : null;
}

export function SizeSource(props: AppearanceProps): VNode {
  const { room, layer, shown, asked, isPart, styleWith } = props;
  const size = isPart && !asked.size ? undefined : shown.size;
  const set = (next: Size | null): void => restyle(room, layer.id, styleWith({ size: next }));
  return (
    <Field label="Size by">
      <Choice
        label={nameFor(props, 'Size by')}
        value={size?.by === 'value' ? columnChoice(size.column) : (size?.by ?? INHERITED[0])}
        options={[...(isPart ? [INHERITED] : []), ...sourcesOf(layer)]}
        onChange={(choice) => set(sizeFor(choice, layer))}
      />
      {size?.by === 'fixed' && (
        <NumberInput
          label={nameFor(props, 'Radius')}
          positive
          value={size.radius}
          onChange={(radius) => set({ by: 'fixed', radius })}
        />
      )}
    </Field>
  );
}

export function ScaleField(props: AppearanceProps): VNode {
  const scale = props.asked.scale ?? props.shown.scale;
  return (
    <Field label="Size">
      <Slider
        label={nameFor(props, 'Size')}
        min={-DOUBLINGS.down}
        max={DOUBLINGS.up}
        value={Math.log2(scale)}
        {...appearanceSlider(props, (doublings: number) => ({ scale: 2 ** doublings }))}
      />
      <output class="reading muted numeric">{scale.toFixed(2)}×</output>
    </Field>
  );
}

export function OpacityField(props: AppearanceProps): VNode {
  const opacity = props.asked.opacity ?? props.shown.opacity;
  return (
    <Field label="Opacity">
      <Slider
        label={nameFor(props, 'Opacity')}
        min={0.02}
        max={1}
        step={0.01}
        value={opacity}
        {...appearanceSlider(props, (opacity: number) => ({ opacity }))}
      />
      <output class="reading muted numeric">{Math.round(opacity * 100)}%</output>
    </Field>
  );
}
