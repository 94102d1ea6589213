import { Rotate3d, RotateCcw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { boxSize } from '#shared/projection/box';
import type { Vector } from '#shared/projection/camera';
import { length, mapAxes, ZERO } from '#shared/projection/vector';
import type { Layer } from '#shared/room/records';
import { isTrueToScale, stretchOf } from '#shared/style/stretch';
import { Button } from '../../widgets/button.tsx';
import { Checkbox, Field, Segments, TextInput } from '../../widgets/fields.tsx';
import { Fold } from '../../widgets/section.tsx';
import type { LayerProps } from './layer-props.ts';
import { DEGREE, gentleSpin, layerChange, spinningAt } from './motion.ts';
import { NumberSlider } from './number-slider.tsx';

const MODES = [
  ['move', 'Move'],
  ['rotate', 'Rotate'],
  ['spin', 'Spin'],
] as const;

interface Mode {
  label(axis: string): string;
  vector: Vector;
  /** What 1 on the slider stands for, and how far it goes each way. */
  unit: number;
  reach: number;
  fields(vector: Vector): Partial<Layer>;
}

export function PlacementSection({ room, layer }: LayerProps): VNode | null {
  const [name, setMode] = useState<(typeof MODES)[number][0]>('move');
  const { id, frame, dataset, transform } = layer;
  const record = room.document.value.layers[id];
  if (!record) return null;
  const size = mapAxes((axis) => boxSize(frame.core)[axis] * transform.stretch[axis]);
  const modes: Record<typeof name, Mode> = {
    move: {
      label: (axis) => `Move ${axis}`,
      vector: record.translation,
      unit: 1,
      reach: 1.5 * length(size) || 1,
      fields: (translation) => ({ translation }),
    },
    rotate: {
      label: (axis) => `About ${axis} (°)`,
      vector: mapAxes((axis) => Math.atan2(Math.sin(record.rotation[axis]), Math.cos(record.rotation[axis]))),
      unit: DEGREE,
      reach: 180,
      fields: (rotation) => ({ rotation }),
    },
    spin: {
      label: (axis) => `Spin ${axis} (°/s)`,
      vector: record.spin?.rate ?? ZERO,
      unit: DEGREE,
      reach: 180,
      fields: (rate) => spinningAt(record, rate, room.client.now()),
    },
  };
  const { label, vector, unit, reach, fields } = modes[name];
  const along = (axis: number, value: number): ReturnType<typeof layerChange> =>
    layerChange(id, fields(mapAxes((own) => (own === axis ? value * unit : vector[own]))));
  const set = (next: Partial<Layer>): void => room.change(layerChange(id, next));
  const isMoved = record.spin !== null || [...record.translation, ...record.rotation].some(Boolean);
  const reset = (): void => set({ translation: ZERO, rotation: ZERO, spin: null });
  const toggleSpin = (): void =>
    set(spinningAt(record, record.spin ? ZERO : gentleSpin(room.shown.up.value), room.client.now()));
  return (
    <Fold title="Name and placement" summary={record.spin ? 'Spinning' : isMoved && 'Moved'}>
      <Field label="Name">
        <TextInput
          label="Layer name"
          value={record.name}
          maxLength={256}
          onChange={(text) => text.trim() && set({ name: text.trim() })}
        />
      </Field>
      <Segments label="Placement" value={name} options={MODES} onChange={setMode} />
      {['X', 'Y', 'Z'].map((axis, at) => (
        <NumberSlider
          key={name + axis}
          label={label(axis)}
          value={vector[at] / unit}
          min={-reach}
          max={reach}
          onDrag={(value) => room.preview(along(at, value))}
          onChange={(value) => room.change(along(at, value))}
        />
      ))}
      {dataset.description.kind === 'table' && (
        <Checkbox
          label="Stretch the axes to a cube"
          value={!isTrueToScale(dataset.description, record.stretch ?? transform.stretch)}
          onChange={(stretched) => set({ stretch: stretchOf(dataset.description, frame, stretched) })}
        />
      )}
      <div class="row">
        <Button
          class="grow"
          label="Spin gently"
          icon={Rotate3d}
          kind="outline"
          pressed={record.spin !== null}
          onClick={toggleSpin}
        />
        <Button
          class="grow"
          label="Put back"
          icon={RotateCcw}
          kind="outline"
          disabled={!isMoved}
          onClick={reset}
        />
      </div>
    </Fold>
  );
}
