import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { findColumn } from '#shared/data/fields';
import type { SceneLayer } from '#shared/scene/scene';
import { SHAPES, shapesFor } from '#shared/shapes/shapes';
import type { Part, PartLabels, Style } from '#shared/style/style';
import { editedPart } from '../../state/panel-focus.ts';
import { restyle } from '../../state/restyle.ts';
import { wordFor } from '../../tools/common/words.ts';
import { nameForQuery } from '../../tools/select/parts.ts';
import { RuleField } from '../../tools/select/rule-field.tsx';
import { Button } from '../../widgets/button.tsx';
import { Choice, Field, type Options, TextInput } from '../../widgets/fields.tsx';
import { ColourFields } from './colour-fields.tsx';
import { chosenColumn, columnChoice, type LayerProps } from './layer-props.ts';
import { OpacityField, ScaleField, SizeSource } from './size-fields.tsx';

function labelSources({ frame, dataset, fields }: SceneLayer): Options<string> {
  const { roles } = dataset.description;
  return [
    ['none', 'None'],
    ...(findColumn(frame, roles.residueName) ? [['residue', 'One for each residue'] as const] : []),
    ...(findColumn(frame, roles.id) ? [] : [['id', 'Row number'] as const]),
    ...fields.map(({ name }) => [name === roles.id ? 'id' : columnChoice(name), name] as const),
  ];
}

function labelsFor(choice: string): PartLabels | null {
  const column = chosenColumn(choice);
  if (column !== undefined) return { by: 'value', column };
  return choice === 'residue' || choice === 'id' ? { by: choice } : null;
}

export function PartFields({
  room,
  layer,
  parts,
  place,
}: LayerProps & { parts: Part[]; place: number }): VNode {
  const part = parts[place];
  const { name, query, ids, labels } = part;
  const styleWith = (fields: Partial<Part>): Style => ({ parts: parts.with(place, { ...part, ...fields }) });
  const set = (fields: Partial<Part>): void => restyle(room, layer.id, styleWith(fields));
  const appearance = { room, layer, shown: layer.parts[place], asked: part, isPart: true, styleWith };
  const shapes = shapesFor(layer.frame, layer.dataset.description);
  const balls = wordFor(room, 2, [layer.id]);

  function remove(): void {
    editedPart.value = null;
    restyle(room, layer.id, { parts: parts.toSpliced(place, 1) });
    room.offerUndo(`The part ${name} was deleted.`);
  }

  return (
    <fieldset class="part-fields stack" aria-label={`Part ${name}`}>
      <RuleField
        workspace={room}
        layer={layer}
        label="Part query"
        placeholder={ids ? `The ${balls} that were selected` : `All ${balls}`}
        value={query ?? ''}
        // A name that only repeats the query goes on doing so.
        onChange={(next) =>
          set({
            query: next || null,
            name: next && name === nameForQuery(query ?? '') ? nameForQuery(next) : name,
          })
        }
      />
      {shapes.length > 1 && (
        <Field label="Shape">
          <Choice
            label="Part shape"
            value={appearance.shown.shape}
            options={shapes.map((shape) => [shape, SHAPES[shape].label] as const)}
            // Each shape has a scale that suits it.
            onChange={(shape) => set({ shape, scale: null })}
          />
        </Field>
      )}
      <ColourFields {...appearance} />
      <SizeSource {...appearance} />
      <ScaleField {...appearance} />
      <OpacityField {...appearance} />
      <Field label="Labels">
        <Choice
          label="Part labels"
          value={labels?.by === 'value' ? columnChoice(labels.column) : (labels?.by ?? 'none')}
          options={labelSources(layer)}
          onChange={(choice) => set({ labels: labelsFor(choice) })}
        />
      </Field>
      <Field label="Name">
        <TextInput
          label="Part name"
          value={name}
          maxLength={256}
          onChange={(text) => text.trim() && set({ name: text.trim() })}
        />
        <Button label={`Delete the part ${name}`} icon={Trash2} iconOnly onClick={remove} />
      </Field>
    </fieldset>
  );
}
