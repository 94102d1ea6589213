import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../../widgets/button.tsx';

interface ComposerProps {
  label: string;
  action: string;
  initial?: string;
  /** Takes the focus when this is set, and again whenever it changes. */
  focused?: boolean | object;
  onSend(text: string): void;
  onCancel?(): void;
  /** More controls, before the button. */
  children?: ComponentChildren;
}

/** A few lines of text. Enter sends them, and Shift-Enter breaks the line. */
export function Composer(props: ComposerProps): VNode {
  const { label, action, initial = '', focused, onSend, onCancel, children } = props;
  const [text, setText] = useState(initial);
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
          if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
          if (event.key === 'Escape') onCancel?.();
        }}
      />
      <div class="row composer-actions">
        {children}
        <Button label={action} kind="primary" disabled={!text.trim()} onClick={send} />
      </div>
    </form>
  );
}
