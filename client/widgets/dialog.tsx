import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button, classes } from './button.tsx';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is mounted. Escape and a press outside call `onClose`. */
export function Dialog({ title, wide, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  const heading = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the browser itself closes a modal dialog on Escape.
    <dialog
      ref={dialog}
      class={classes('dialog card', wide && 'wide')}
      aria-labelledby={heading}
      onClose={onClose}
      // A selection of text that is dragged out of the dialog also ends in a click on it.
      onPointerDown={(event) => {
        pressedOutside.current = event.target === event.currentTarget;
      }}
      onClick={(event) => event.target === event.currentTarget && pressedOutside.current && onClose()}
    >
      <header class="dialog-head row">
        <h2 id={heading} class="grow clip">
          {title}
        </h2>
        <Button label="Close" icon={X} iconOnly onClick={onClose} />
      </header>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}
