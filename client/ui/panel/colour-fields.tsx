import { RotateCcw } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ColumnSummary } from '#shared/data/dataset';
import { findColumn } from '#shared/data/fields';
import { type FullStyle, fileColourColumns } from '#shared/style/defaults';
import { COLOUR_MAPS } from '#shared/style/style';
import { Button } from '../../widgets/button.tsx';
import { Choice, Field, type Options, Segments } from '../../widgets/fields.tsx';
import { restyle, styleSlider } from '../restyle.ts';
import { chosenColumn, columnChoice, type LayerProps } from './layer-props.ts';
import { RangeNumbers } from './range-fields.tsx';

type Colour = FullStyle['colour'];

/** Whole numbers with no more values than this are most likely types, and not amounts. */
const FEW_CLASSES = 20;
const FIRST_FIXED = '#5b9bea';
const MAPS = COLOUR_MAPS.map((map) => [map, map[0].toUpperCase() + map.slice(1)] as const);
const READINGS = [
  ['class', 'Classes'],
  ['value', 'Values'],
] as const;

export function isClassLike({ kind, classes }: ColumnSummary): boolean {
  return kind === 'text' || (classes !== undefined && classes.length <= FEW_CLASSES);
}

function sourcesOf({ frame, dataset: { description }, fields }: LayerProps['layer']): Options<string> {
  return [
    ...(findColumn(frame, description.roles.element) ? [['element', 'Element'] as const] : []),
    ...(fileColourColumns(frame, description) ? [['file', "The file's colours"] as const] : []),
    ['fixed', 'One colour'],
    ...fields.map(({ name }) => [columnChoice(name), name] as const),
  ];
}

export function ColourFields({ room, layer }: LayerProps): VNode {
  const {
    id,
    style,
    fields,
    legends: [legend],
  } = layer;
  const { colour } = style;
  const field = 'column' in colour ? fields.find(({ name }) => name === colour.column) : undefined;
  const set = (next: Colour): void => restyle(room, id, { colour: next });
  const fixed = styleSlider(room, id, (hex: string) => ({ colour: { by: 'fixed', colour: hex } }));

  function choose(choice: string): void {
    const chosen = fields.find(({ name }) => name === chosenColumn(choice));
    if (chosen && isClassLike(chosen)) set({ by: 'class', column: chosen.name });
    else if (chosen)
      set({ by: 'value', column: chosen.name, map: colour.by === 'value' ? colour.map : undefined });
    else if (choice === 'element' || choice === 'file') set({ by: choice });
    else set({ by: 'fixed', colour: FIRST_FIXED });
  }

  return (
    <>
      <Field label="Colour by">
        <Choice
          label="Colour by"
          value={field ? columnChoice(field.name) : colour.by}
          options={sourcesOf(layer)}
          onChange={choose}
        />
        {colour.by === 'fixed' && (
          <input
            type="color"
            class="colour-well"
            aria-label="Colour"
            value={colour.colour}
            onInput={(event) => fixed.onDrag(event.currentTarget.value)}
            onChange={(event) => fixed.onChange(event.currentTarget.value)}
            onBlur={() => room.preview(null)}
          />
        )}
      </Field>
      {field?.classes && field.kind !== 'text' && (
        <Field label="Read as">
          <Segments
            label="Read as"
            value={colour.by === 'class' ? 'class' : 'value'}
            options={READINGS}
            onChange={(by) => set({ by, column: field.name })}
          />
        </Field>
      )}
      {colour.by === 'value' && (
        <Field label="Colour map">
          <Choice
            label="Colour map"
            value={colour.map ?? 'viridis'}
            options={MAPS}
            onChange={(map) => set({ ...colour, map })}
          />
        </Field>
      )}
      {colour.by === 'value' && legend?.kind === 'ramp' && (
        <Field label="Range">
          <RangeNumbers
            label="Colour range"
            value={legend.range}
            onChange={(range) => set({ ...colour, range })}
          />
          {colour.range && (
            <Button
              label="Automatic range"
              icon={RotateCcw}
              iconOnly
              onClick={() => set({ ...colour, range: undefined })}
            />
          )}
        </Field>
      )}
    </>
  );
}
