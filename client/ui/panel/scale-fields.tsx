import { RotateCcw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Range } from '#shared/data/fields';
import { namesClusters } from '#shared/style/classes';
import { rampShare } from '#shared/style/painters';
import { COLOUR_MAPS, type Colour } from '#shared/style/style';
import { restyle } from '../../state/restyle.ts';
import { RangeHistogram } from '../../tools/charts/range-histogram.tsx';
import { Button } from '../../widgets/button.tsx';
import { capitalised } from '../../widgets/counts.ts';
import { Checkbox, Choice, Field } from '../../widgets/fields.tsx';
import { type AppearanceProps, nameFor } from './appearance.ts';
import { ColourWell } from './colour-well.tsx';
import { RangeNumbers } from './range-fields.tsx';

type ScaleProps<Kind> = AppearanceProps & { colour: Extract<Colour, { by: Kind }> };

const MAPS = COLOUR_MAPS.map((map) => [map, capitalised(map)] as const);

/** How a column's values become colours. */
export function RampFields(props: ScaleProps<'value'>): VNode {
  const { room, layer, colour, styleWith } = props;
  const { column, log } = colour;
  const set = (fields: Partial<typeof colour>): void =>
    restyle(room, layer.id, styleWith({ colour: { ...colour, ...fields } }));
  const legend = layer.legends
    .filter((legend) => legend.kind === 'ramp')
    .find((ramp) => ramp.column === column);
  const stored = layer.fields.find(({ name }) => name === column)?.range;
  const limitsOf = (range: Range): Range => {
    const ends = [...range, ...(stored ? [stored.min, stored.max] : [])].filter((end) => !log || end > 0);
    return [Math.min(...ends), Math.max(...ends)];
  };
  return (
    <>
      <Field label="Colour map">
        <Choice
          label={nameFor(props, 'Colour map')}
          value={colour.map ?? 'viridis'}
          options={MAPS}
          onChange={(map) => set({ map })}
        />
        <Button
          label="Log"
          title="Logarithmic colours"
          kind="outline"
          pressed={log ?? false}
          onClick={() => set({ log: !log || undefined, range: undefined })}
        />
      </Field>
      {legend && (
        <>
          <Field label="">
            <RangeHistogram
              workspace={room}
              layer={layer}
              column={column}
              limits={limitsOf(legend.range)}
              log={legend.log}
              fillAt={(value) =>
                legend.colours[
                  Math.round(rampShare(value, legend.range, legend.log) * (legend.colours.length - 1))
                ]
              }
            />
          </Field>
          <Field label="Range">
            <RangeNumbers
              label={nameFor(props, 'Colour range')}
              value={legend.range}
              onChange={(range) => set({ range })}
            />
            {colour.range && (
              <Button
                label="Automatic range"
                icon={RotateCcw}
                iconOnly
                onClick={() => set({ range: undefined })}
              />
            )}
          </Field>
        </>
      )}
    </>
  );
}

/** The colour of each class, and whether its name stands on it. */
export function ClassFields(props: ScaleProps<'class'>): VNode {
  const { room, layer, colour, styleWith } = props;
  const [wanted, setWanted] = useState<string>();
  const classes =
    layer.legends.filter((legend) => legend.kind === 'classes').find(({ column }) => column === colour.column)
      ?.classes ?? [];
  const chosen = classes.find(({ label }) => label === wanted) ?? classes[0];
  const set = (fields: Partial<typeof colour>): void =>
    restyle(room, layer.id, styleWith({ colour: { ...colour, ...fields } }));

  return (
    <>
      {chosen && (
        <Field label="Class colour">
          <Choice
            label={nameFor(props, 'Class to colour')}
            value={chosen.label}
            options={classes.map(({ label, name }) => [label, name || '(empty)'] as const)}
            onChange={setWanted}
          />
          <ColourWell
            {...props}
            label="Class colour"
            value={chosen.colour}
            colourWith={(hex) => ({ ...colour, colours: { ...colour.colours, [chosen.label]: hex } })}
          />
          {colour.colours && (
            <Button
              label="Automatic class colours"
              icon={RotateCcw}
              iconOnly
              onClick={() => set({ colours: undefined })}
            />
          )}
        </Field>
      )}
      {layer.dataset.description.kind !== 'molecule' && (
        <Field label="">
          <Checkbox
            label="Names on clusters"
            value={namesClusters(colour, layer.dataset.description)}
            onChange={(names) => set({ names })}
          />
        </Field>
      )}
    </>
  );
}
