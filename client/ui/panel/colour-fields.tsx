import type { VNode } from 'preact';
import type { ColumnSummary } from '#shared/data/dataset';
import { findColumn } from '#shared/data/fields';
import { isChain } from '#shared/shapes/parts';
import { chainColour } from '#shared/shapes/trace';
import { fileColourColumns, hasResidues } from '#shared/style/defaults';
import type { Colour } from '#shared/style/style';
import { restyle } from '../../state/restyle.ts';
import { Choice, Field, type Options, Segments } from '../../widgets/fields.tsx';
import { type AppearanceProps, INHERITED, nameFor } from './appearance.ts';
import { ColourWell } from './colour-well.tsx';
import { chosenColumn, columnChoice, type LayerProps } from './layer-props.ts';
import { ClassFields, RampFields } from './scale-fields.tsx';

/** Whole numbers with no more values than this are most likely types, and not amounts. */
const FEW_CLASSES = 20;
const FIRST_FIXED = '#5b9bea';
const RESIDUE_COLOURS = [
  ['structure', 'Helix, strand or coil'],
  ['sequence', 'From end to end'],
] as const;
const READINGS = [
  ['class', 'Classes'],
  ['value', 'Values'],
] as const;

export function isClassLike({ kind, classes }: ColumnSummary): boolean {
  return kind === 'text' || (classes !== undefined && classes.length <= FEW_CLASSES);
}

function sourcesOf(
  { frame, dataset: { description }, fields, parts, calibration }: LayerProps['layer'],
  isPart = false,
): Options<string> {
  // A cartoon has no elements to show, and goes by its chains in their place, or along its only one.
  const cartoon = chainColour(calibration)?.by === 'sequence' ? 'Sequence' : 'Chain';
  const element = !isPart && parts.some(isChain) ? `${cartoon} and element` : 'Element';
  return [
    ...(findColumn(frame, description.roles.element) ? [['element', element] as const] : []),
    ...(hasResidues(frame, description) ? RESIDUE_COLOURS : []),
    ...(fileColourColumns(frame, description) ? [['file', "The file's colours"] as const] : []),
    ['fixed', 'One colour'],
    ...fields.map(({ name }) => [columnChoice(name), name] as const),
  ];
}

export function ColourFields(props: AppearanceProps): VNode {
  const { room, layer, shown, asked, isPart, styleWith } = props;
  const { id, fields } = layer;
  const colour = isPart && !asked.colour ? undefined : shown.colour;
  const field = colour && 'column' in colour ? fields.find(({ name }) => name === colour.column) : undefined;
  const set = (next: Colour | null): void => restyle(room, id, styleWith({ colour: next }));

  function choose(choice: string): void {
    const chosen = fields.find(({ name }) => name === chosenColumn(choice));
    if (chosen && isClassLike(chosen)) set({ by: 'class', column: chosen.name });
    else if (chosen)
      set({ by: 'value', column: chosen.name, map: colour?.by === 'value' ? colour.map : undefined });
    else if (choice === 'element' || choice === 'file' || choice === 'structure' || choice === 'sequence')
      set({ by: choice });
    else set(choice === 'fixed' ? { by: 'fixed', colour: FIRST_FIXED } : null);
  }

  return (
    <>
      <Field label="Colour by">
        <Choice
          label={nameFor(props, 'Colour by')}
          value={field ? columnChoice(field.name) : (colour?.by ?? INHERITED[0])}
          options={[...(isPart ? [INHERITED] : []), ...sourcesOf(layer, isPart)]}
          onChange={choose}
        />
        {colour?.by === 'fixed' && (
          <ColourWell
            {...props}
            label="Colour"
            value={colour.colour}
            colourWith={(hex) => ({ by: 'fixed', colour: hex })}
          />
        )}
      </Field>
      {field?.classes && field.kind !== 'text' && (
        <Field label="Read as">
          <Segments
            label={nameFor(props, 'Read as')}
            value={colour?.by === 'class' ? 'class' : 'value'}
            options={READINGS}
            onChange={(by) => set({ by, column: field.name })}
          />
        </Field>
      )}
      {colour?.by === 'value' && <RampFields {...props} colour={colour} />}
      {colour?.by === 'class' && <ClassFields {...props} colour={colour} />}
    </>
  );
}
