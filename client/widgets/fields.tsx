import type { ComponentChildren, CSSProperties, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button, classes } from './button.tsx';
import { isComposing } from './keys.ts';
import { formatNumber, parseNumber } from './numbers.ts';

interface Control<Value> {
  /** The accessible name. Put the control in a `Field` to show one. */
  label: string;
  value: Value;
  disabled?: boolean;
  onChange(value: NoInfer<Value>): void;
}

export type Options<Value> = readonly (readonly [value: Value, text: string])[];

/** A row of controls after their name. */
export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <span class="field-name clip">{label}</span>
      <div class="row">{children}</div>
    </div>
  );
}

interface TextInputProps extends Control<string> {
  maxLength?: number;
  placeholder?: string;
  class?: string;
  style?: CSSProperties;
  /** What is wrong with a text, if anything. Enter then says so and keeps it, and leaving drops it. */
  check?(text: string): string;
}

/** Reports its text on Enter or on leaving. What is being typed survives changes that others make. */
export function TextInput({ label, value, onChange, check, class: extra, ...rest }: TextInputProps): VNode {
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (): void => {
    if (draft !== null && draft !== value && !check?.(draft)) onChange(draft);
    setDraft(null);
  };
  return (
    <input
      type="text"
      class={classes('input', extra)}
      aria-label={label}
      autocomplete="off"
      value={draft ?? value}
      onInput={({ currentTarget }) => {
        currentTarget.setCustomValidity('');
        setDraft(currentTarget.value);
      }}
      onBlur={({ currentTarget }) => {
        currentTarget.setCustomValidity('');
        commit();
      }}
      onKeyDown={(event) => {
        if (isComposing(event)) return;
        if (event.key === 'Escape') setDraft(null);
        if (event.key !== 'Enter') return;
        event.currentTarget.setCustomValidity((draft !== null && check?.(draft)) || '');
        if (event.currentTarget.reportValidity()) commit();
      }}
      {...rest}
    />
  );
}

interface NumberInputProps extends Control<number> {
  /** The width of the range that the value lies in, which decides how many figures matter. */
  span?: number;
  positive?: boolean;
}

/** It is never narrower than its number. */
export function NumberInput({ value, span, positive, onChange, ...rest }: NumberInputProps): VNode {
  const shown = formatNumber(value, span);
  const check = (text: string): string => {
    const typed = parseNumber(text);
    if (Number.isNaN(typed)) return 'Type a number, such as 2400 or 0.5.';
    return positive && typed <= 0 ? 'Type a number above 0.' : '';
  };
  return (
    <TextInput
      class="numeric"
      style={{ minWidth: `calc(${shown.length}ch + 18px)` }}
      value={shown}
      check={check}
      onChange={(text) => onChange(parseNumber(text))}
      {...rest}
    />
  );
}

export function Choice<Value extends string>(props: Control<Value> & { options: Options<Value> }): VNode {
  const { label, value, options, disabled, onChange } = props;
  return (
    <select
      class="input"
      aria-label={label}
      disabled={disabled}
      value={value}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A choice among a few, all on show. */
export function Segments<Value extends string>(props: Control<Value> & { options: Options<Value> }): VNode {
  const { label, value, options, disabled, onChange } = props;
  return (
    <fieldset class="segments" aria-label={label} disabled={disabled}>
      {options.map(([option, text]) => (
        <Button key={option} label={text} pressed={option === value} onClick={() => onChange(option)} />
      ))}
    </fieldset>
  );
}

interface SliderProps extends Control<number> {
  min: number;
  max: number;
  step?: number;
  /** Called while the drag lasts; `onChange` is called once, at its end. */
  onDrag?(value: number): void;
}

export function Slider({ label, value, min, max, step, disabled, onChange, onDrag }: SliderProps): VNode {
  const [held, setHeld] = useState<number | null>(null);
  const dragging = useRef(false);
  const release = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (dragging.current) onChange(currentTarget.valueAsNumber);
    dragging.current = false;
    setHeld(null);
  };
  return (
    <input
      type="range"
      class="slider"
      aria-label={label}
      min={min}
      max={max}
      step={step ?? 'any'}
      disabled={disabled}
      value={held ?? value}
      onInput={({ currentTarget }) => {
        dragging.current = true;
        setHeld(currentTarget.valueAsNumber);
        onDrag?.(currentTarget.valueAsNumber);
      }}
      onChange={release}
      // A drag that ends where it began fires no change.
      onPointerUp={release}
      onBlur={release}
    />
  );
}

/** Shows its own label. */
export function Checkbox({ label, value, disabled, onChange }: Control<boolean>): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
