import type { VNode } from 'preact';
import { findColumn } from '#shared/data/fields';
import type { SceneLayer } from '#shared/scene/scene';
import { createCalibration } from '#shared/style/calibration';
import { type FullStyle, fileSizeColumn } from '#shared/style/defaults';
import { Checkbox, Choice, Field, NumberInput, type Options, Slider } from '../../widgets/fields.tsx';
import { restyle, styleSlider } from '../restyle.ts';
import { chosenColumn, columnChoice, type LayerProps } from './layer-props.ts';

type Extra = 'bonds' | 'backbone' | 'cell' | 'axes';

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

function sizeFor(choice: string, { dataset, frame }: SceneLayer): FullStyle['size'] {
  const column = chosenColumn(choice);
  if (column !== undefined) return { by: 'value', column };
  if (choice === 'element' || choice === 'file') return { by: choice };
  return { by: 'fixed', radius: createCalibration(dataset.description, frame).radius };
}

/** What can be drawn beside the balls, for this layer's data. */
function extrasOf({ frame, dataset }: SceneLayer): [Extra, string][] {
  const { roles } = dataset.description;
  const possible: [Extra, string, unknown][] = [
    ['bonds', 'Bonds', frame.bonds ?? findColumn(frame, roles.element)],
    ['backbone', 'Backbone', findColumn(frame, roles.atomName)],
    ['cell', 'Cell', frame.cell],
    ['axes', 'Axes', true],
  ];
  return possible.filter(([, , needed]) => needed).map(([extra, label]) => [extra, label]);
}

export function ShapeFields({ room, layer }: LayerProps): VNode {
  const { id } = layer;
  // The scene takes up a change with its next picture, and a control would spring back meanwhile.
  const asked = room.document.value.styles[id];
  const { size } = layer.style;
  const [scale, opacity] = [asked?.scale ?? layer.style.scale, asked?.opacity ?? layer.style.opacity];
  return (
    <>
      <Field label="Size by">
        <Choice
          label="Size by"
          value={size.by === 'value' ? columnChoice(size.column) : size.by}
          options={sourcesOf(layer)}
          onChange={(choice) => restyle(room, id, { size: sizeFor(choice, layer) })}
        />
        {size.by === 'fixed' && (
          <NumberInput
            label="Radius"
            positive
            value={size.radius}
            onChange={(radius) => restyle(room, id, { size: { by: 'fixed', radius } })}
          />
        )}
      </Field>
      <Field label="Size">
        <Slider
          label="Size"
          min={-DOUBLINGS.down}
          max={DOUBLINGS.up}
          value={Math.log2(scale)}
          {...styleSlider(room, id, (doublings: number) => ({ scale: 2 ** doublings }))}
        />
        <output class="reading muted numeric">{scale.toFixed(2)}×</output>
      </Field>
      <Field label="Opacity">
        <Slider
          label="Opacity"
          min={0.02}
          max={1}
          step={0.01}
          value={opacity}
          {...styleSlider(room, id, (opacity: number) => ({ opacity }))}
        />
        <output class="reading muted numeric">{Math.round(opacity * 100)}%</output>
      </Field>
      <div class="extras row wrap">
        {extrasOf(layer).map(([extra, label]) => (
          <Checkbox
            key={extra}
            label={label}
            value={asked?.[extra] ?? layer.style[extra]}
            onChange={(on) => restyle(room, id, { [extra]: on })}
          />
        ))}
      </div>
    </>
  );
}
