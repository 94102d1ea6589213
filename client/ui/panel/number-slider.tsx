import type { VNode } from 'preact';
import { Field, NumberInput, Slider } from '../../widgets/fields.tsx';

interface NumberSliderProps {
  label: string;
  value: number;
  /** Of the slider. A typed number may lie beyond. */
  min: number;
  max: number;
  onDrag(value: number): void;
  onChange(value: number): void;
}

export function NumberSlider({ label, value, min, max, onDrag, onChange }: NumberSliderProps): VNode {
  return (
    <Field label={label}>
      <Slider label={label} value={value} min={min} max={max} onDrag={onDrag} onChange={onChange} />
      <NumberInput label={label} value={value} span={max - min} onChange={onChange} />
    </Field>
  );
}
