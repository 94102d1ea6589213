import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, type ButtonProps } from './button.tsx';

interface DropdownProps extends Pick<ButtonProps, 'label' | 'icon'> {
  class: string;
  children: ComponentChildren;
}

/**
 * A button that opens a card, as `popover` would from Safari 17 on. Escape, going elsewhere, or a press on one of the
 * card's own children closes it. Controls that are nested deeper leave it open.
 */
export function Dropdown({ label, icon, class: name, children }: DropdownProps): VNode {
  const [open, setOpen] = useState(false);
  const whole = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const close = (): void => {
      setOpen(false);
      whole.current?.querySelector('button')?.focus();
    };
    const leave = ({ target }: Event): void => setOpen(whole.current?.contains(target as Node) ?? false);
    addEventListener('pointerdown', leave, options);
    addEventListener('focusin', leave, options);
    addEventListener(
      'click',
      ({ target }) =>
        (target as Element).closest('.button')?.parentElement === whole.current?.lastChild && close(),
      options,
    );
    addEventListener(
      'keydown',
      (event) => {
        if (event.key !== 'Escape') return;
        event.stopPropagation();
        close();
      },
      options,
    );
    return () => listening.abort();
  }, [open]);
  return (
    <div ref={whole} class="dropdown">
      <Button label={label} icon={icon} iconOnly aria-expanded={open} onClick={() => setOpen(!open)} />
      <div class={`${name} card`} hidden={!open}>
        {children}
      </div>
    </div>
  );
}
