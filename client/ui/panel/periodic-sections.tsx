import type { VNode } from 'preact';
import { differsFromFile } from '#shared/chemistry/assembly';
import { isPeriodic } from '#shared/chemistry/cell';
import { findElement } from '#shared/chemistry/elements';
import type { Assembly } from '#shared/data/description';
import { findColumn } from '#shared/data/fields';
import { mapAxes } from '#shared/projection/vector';
import { hasImageFlags, type Periodicity } from '#shared/style/periodicity';
import { MOST_REPEATS, type Style } from '#shared/style/style';
import { restyle } from '../../state/restyle.ts';
import { RuleField } from '../../tools/select/rule-field.tsx';
import { countOf } from '../../widgets/counts.ts';
import { Checkbox, Choice, Field, type Options, TextInput } from '../../widgets/fields.tsx';
import { Fold, Remark } from '../../widgets/section.tsx';
import type { LayerProps } from './layer-props.ts';

const IMAGES: Options<Periodicity['images']> = [
  ['file', 'As in the file'],
  ['wrap', 'Wrapped into the cell'],
  ['flags', 'Unwrapped by image flags'],
  ['continuity', 'Unwrapped by continuity'],
];

/** More types than these are no list of elements. */
const MOST_TYPES = 64;

/** For what changes the layer's size, which would otherwise leave the picture or shrink in it. */
function restyleAndFit({ room, layer }: LayerProps, fields: Style): void {
  restyle(room, layer.id, fields);
  // The scene takes a change up with the next picture.
  requestAnimationFrame(() => room.scene.settled().then(() => room.viewpoint.fitLayer(layer.id)));
}

function WholeNumber(props: {
  label: string;
  value: number;
  least: number;
  most: number;
  onChange(value: number): void;
}): VNode {
  const { label, value, least, most, onChange } = props;
  const check = (text: string): string =>
    /^\s*\d+\s*$/.test(text) && Number(text) >= least && Number(text) <= most
      ? ''
      : `Type a whole number from ${least} to ${most}.`;
  return (
    <TextInput
      class="numeric"
      label={label}
      value={String(value)}
      check={check}
      onChange={(text) => onChange(Number(text))}
    />
  );
}

function describeAssembly({ name, details, groups }: Assembly): string {
  const copies = new Set(groups.flatMap(({ operators }) => operators.map(String))).size;
  return [name, details, copies > 1 && `${copies} copies`].filter(Boolean).join(' · ');
}

export function AssemblyField(props: LayerProps): VNode {
  const { dataset, frame, periodicity, placingProblem } = props.layer;
  const { assemblies = [] } = dataset.description;
  return (
    <>
      {assemblies.some((each) => differsFromFile(each, frame)) && (
        <Field label="Assembly">
          <Choice
            label="Assembly"
            value={String(assemblies.findIndex(({ name }) => name === periodicity.assembly))}
            options={[
              ...assemblies.map((each, at) => [String(at), describeAssembly(each)] as const),
              ['-1', 'Deposited atoms'],
            ]}
            onChange={(at) => restyleAndFit(props, { assembly: assemblies[Number(at)]?.name ?? false })}
          />
        </Field>
      )}
      {placingProblem && (
        <div role="status">
          <Remark>{placingProblem}</Remark>
        </div>
      )}
    </>
  );
}

function CellFields(props: LayerProps): VNode {
  const { room, layer } = props;
  const { id, frame, dataset, periodicity } = layer;
  const { images, whole, faces, repeat } = periodicity;
  const { roles } = dataset.description;
  const offered = {
    file: true,
    wrap: true,
    flags: hasImageFlags(frame, dataset.description),
    continuity: dataset.frameCount > 1,
  };
  const hasMolecules =
    frame.bonds ?? findColumn(frame, roles.element) ?? findColumn(frame, roles.residueNumber);
  return (
    <>
      <Field label="Positions">
        <Choice
          label="Positions"
          value={images}
          options={IMAGES.filter(([name]) => offered[name])}
          onChange={(images) => restyle(room, id, { images })}
        />
      </Field>
      <Field label="Repeat">
        {['a', 'b', 'c'].map(
          (vector, axis) =>
            frame.cell?.periodic[axis] && (
              <WholeNumber
                key={vector}
                label={`Repeats along ${vector}`}
                value={repeat[axis]}
                least={1}
                most={MOST_REPEATS}
                onChange={(count) =>
                  restyleAndFit(props, { repeat: mapAxes((own) => (own === axis ? count : repeat[own])) })
                }
              />
            ),
        )}
      </Field>
      <div class="checks row wrap">
        {hasMolecules && (
          <Checkbox
            label="Whole molecules"
            value={whole}
            onChange={(whole) => restyle(room, id, { whole })}
          />
        )}
        <Checkbox label="Fill the faces" value={faces} onChange={(faces) => restyle(room, id, { faces })} />
      </div>
    </>
  );
}

function SteadyFields({ room, layer }: LayerProps): VNode {
  const { id, dataset, periodicity } = layer;
  const { centre, align } = periodicity;
  const query = { workspace: room, layer };
  return (
    <>
      <span class="field-name">Centre on</span>
      <RuleField
        {...query}
        label="Centre on"
        placeholder="A query, such as protein"
        value={centre ?? ''}
        onChange={(text) => restyle(room, id, { centre: text || null })}
      />
      {dataset.frameCount > 1 && <span class="field-name">Align on</span>}
      {dataset.frameCount > 1 && (
        <RuleField
          {...query}
          label="Align on"
          placeholder="A query, such as backbone"
          value={align?.query ?? ''}
          onChange={(text) =>
            restyle(room, id, {
              align: text ? { query: text, frame: align?.frame ?? layer.frameIndex } : null,
            })
          }
        />
      )}
      {align && (
        <Field label="To frame">
          <WholeNumber
            label="Align to frame"
            value={align.frame}
            least={0}
            most={dataset.frameCount - 1}
            onChange={(frame) => restyle(room, id, { align: { ...align, frame } })}
          />
        </Field>
      )}
    </>
  );
}

function ElementsFold({ room, layer }: LayerProps): VNode | null {
  const { id, frame, dataset } = layer;
  const { kind, roles } = dataset.description;
  const given = room.document.value.styles[id]?.elements;
  const types = findColumn(frame, roles.category)?.classes ?? [];
  const isWanted = given || !findColumn(frame, roles.element);
  if (kind !== 'particles' || !isWanted || types.length === 0 || types.length > MOST_TYPES) return null;
  const symbols = new Map(Object.entries(given ?? {}));
  function give(type: string, text: string): void {
    const entries = [...new Map(symbols).set(type, findElement(text.trim())?.symbol ?? '')].filter(
      ([, symbol]) => symbol,
    );
    restyle(room, id, { elements: entries.length > 0 ? Object.fromEntries(entries) : null });
  }
  return (
    <Fold title="Elements" summary={symbols.size > 0 && countOf(symbols.size, 'type', true)}>
      {types.map(({ label }) => (
        <Field key={label} label={`Type ${label}`}>
          <TextInput
            label={`Element of type ${label}`}
            placeholder="Symbol"
            value={symbols.get(label) ?? ''}
            check={(text) =>
              text.trim() && !findElement(text.trim()) ? "Type an element's symbol, such as Fe." : ''
            }
            onChange={(text) => give(label, text)}
          />
        </Field>
      ))}
      {given && (
        <Checkbox
          label="Bonds"
          value={layer.style.bonds}
          onChange={(bonds) => restyle(room, id, { bonds })}
        />
      )}
    </Fold>
  );
}

/** What moves or repeats a simulation's or a crystal's balls. */
export function PeriodicFolds(props: LayerProps): VNode {
  const { frame, dataset, periodicity } = props.layer;
  const { images, repeat, centre, align } = periodicity;
  const periodic = isPeriodic(frame.cell);
  const summary = [
    repeat.some((count) => count > 1) && repeat.join(' × '),
    (images === 'flags' || images === 'continuity') && 'unwrapped',
    centre && 'centred',
    align && 'aligned',
  ];
  return (
    <>
      <ElementsFold {...props} />
      {(periodic || dataset.frameCount > 1) && (
        <Fold title={periodic ? 'Periodic cell' : 'Alignment'} summary={summary.filter(Boolean).join(', ')}>
          {periodic && <CellFields {...props} />}
          <SteadyFields {...props} />
        </Fold>
      )}
    </>
  );
}
