import type { VNode } from 'preact';
import { boxCentre, boxSize } from '#shared/projection/box';
import type { Box } from '#shared/projection/camera';
import { restyle, styleSlider } from '../../state/restyle.ts';
import { Field, Segments } from '../../widgets/fields.tsx';
import { Fold } from '../../widgets/section.tsx';
import { createSlab, firstBox, firstSlab, slabAxis, withSpan } from './cuts.ts';
import type { LayerProps } from './layer-props.ts';
import { NumberSlider } from './number-slider.tsx';
import { RangeNumbers, RangeSlider, type Span } from './range-fields.tsx';

const SHAPES = [
  ['none', 'None'],
  ['slab', 'Slab'],
  ['box', 'Box'],
] as const;

function SlabFields({ room, layer, cut, axis }: LayerProps & { cut: Box; axis: number }): VNode {
  const { id, core, dataset } = layer;
  const [centre, thickness] = [boxCentre(cut)[axis], boxSize(cut)[axis]];
  return (
    <>
      <Field label="Across">
        <Segments
          label="Across"
          value={String(axis)}
          options={dataset.description.axes.map((name, at) => [String(at), name] as const)}
          onChange={(at) => restyle(room, id, { cut: firstSlab(core, Number(at)) })}
        />
      </Field>
      <NumberSlider
        label="Position"
        value={centre}
        min={core.min[axis]}
        max={core.max[axis]}
        {...styleSlider(room, id, (centre: number) => ({ cut: createSlab(axis, centre, thickness) }))}
      />
      <NumberSlider
        label="Thickness"
        value={thickness}
        min={0}
        max={boxSize(core)[axis]}
        {...styleSlider(room, id, (thickness: number) => ({
          cut: createSlab(axis, centre, Math.abs(thickness)),
        }))}
      />
    </>
  );
}

function BoxFields({ room, layer, cut }: LayerProps & { cut: Box }): VNode {
  const { core } = layer;
  return (
    <>
      {layer.dataset.description.axes.map((name, axis) => {
        const range = {
          label: `Box along ${name}`,
          value: [cut.min[axis], cut.max[axis]] as const,
          ...styleSlider(room, layer.id, (span: Span) => ({ cut: withSpan(cut, axis, span) })),
        };
        return (
          <div key={axis}>
            <Field label={name}>
              <RangeSlider {...range} limits={[core.min[axis], core.max[axis]]} />
            </Field>
            <div class="row">
              <RangeNumbers {...range} />
            </div>
          </div>
        );
      })}
    </>
  );
}

export function CutSection(props: LayerProps): VNode {
  const { room, layer } = props;
  const cut = room.document.value.styles[layer.id]?.cut;
  const axis = cut ? slabAxis(cut) : undefined;
  const { core } = layer;
  const cuts = { none: null, slab: firstSlab(core, 2), box: firstBox(core) };
  const shape = !cut ? 'none' : axis === undefined ? 'box' : 'slab';
  return (
    <Fold title="Cut" summary={cut ? SHAPES.find(([name]) => name === shape)?.[1] : false}>
      <Segments
        label="Cut"
        value={shape}
        options={SHAPES}
        onChange={(next) => next !== shape && restyle(room, layer.id, { cut: cuts[next] })}
      />
      {cut &&
        (axis === undefined ? (
          <BoxFields {...props} cut={cut} />
        ) : (
          <SlabFields {...props} cut={cut} axis={axis} />
        ))}
    </Fold>
  );
}
