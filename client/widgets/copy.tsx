import { Check, Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button, type ButtonProps } from './button.tsx';

/** Uses the copy command, because `navigator.clipboard` is missing on a plain-http LAN address. */
function copyText(text: string): boolean {
  const field = document.createElement('textarea');
  const focused = document.activeElement;
  field.className = 'unseen';
  field.readOnly = true;
  field.value = text;
  // Everything outside an open dialog is inert, and cannot be selected.
  (document.querySelector('dialog[open]') ?? document.body).append(field);
  field.select();
  const copied = document.execCommand('copy');
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

export function CopyButton({ text, label, icon = Copy, ...rest }: ButtonProps & { text(): string }): VNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <Button
      label={copied ? 'Copied' : label}
      icon={copied ? Check : icon}
      onClick={() => setCopied(copyText(text()))}
      {...rest}
    />
  );
}
