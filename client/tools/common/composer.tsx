import type { Signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../../widgets/button.tsx';
import { isComposing } from '../../widgets/keys.ts';

interface ComposerProps {
  label: string;
  action: string;
  /** Kept outside, so that it outlasts a card that closes. */
  unsent: Signal<string>;
  /** Takes the focus when this is set, and again whenever it changes. */
  focused?: boolean | object;
  onSend(text: string): void;
  onCancel?(): void;
  /** More controls, before the button. */
  children?: ComponentChildren;
}

/** A few lines of text. Enter sends them, and Shift-Enter breaks the line. */
export function Composer(props: ComposerProps): VNode {
  const { label, action, unsent, focused, onSend, onCancel, children } = props;
  const text = unsent.value;
  const setText = (typed: string): void => {
    unsent.value = typed;
  };
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focused) field.current?.focus({ preventScroll: true });
  }, [focused]);
  function send(event: Event): void {
    event.preventDefault();
    if (!text.trim()) return;
    onSend(text.trim());
    setText('');
  }
  return (
    <form class="composer" onSubmit={send}>
      <textarea
        ref={field}
        class="input"
        aria-label={label}
        placeholder={label}
        rows={1}
        maxLength={4000}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (isComposing(event)) return;
          if (event.key === 'Enter' && !event.shiftKey) send(event);
          if (event.key === 'Escape') onCancel?.();
        }}
      />
      {children}
      <Button label={action} kind="primary" disabled={!text.trim()} onClick={send} />
    </form>
  );
}
