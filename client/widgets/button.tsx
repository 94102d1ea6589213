import type { LucideIcon } from 'lucide-preact';
import type { ButtonHTMLAttributes, VNode } from 'preact';

export interface ButtonProps
  extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'icon' | 'label' | 'class'> {
  /** The text on the button, or its accessible name and tooltip when `iconOnly`. */
  label: string;
  icon?: LucideIcon;
  iconOnly?: boolean;
  kind?: 'primary' | 'outline' | 'danger';
  pressed?: boolean;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
  class?: string;
}

export function Button(props: ButtonProps): VNode {
  const { label, icon: Icon, iconOnly, kind, pressed, shortcut, class: extra, ...rest } = props;
  return (
    <button
      type="button"
      class={classes('button', kind, iconOnly && 'icon-only', extra)}
      aria-label={iconOnly ? label : undefined}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : iconOnly ? label : undefined}
      {...rest}
    >
      {Icon && <Icon size={16} aria-hidden="true" />}
      {!iconOnly && <span class="clip">{label}</span>}
    </button>
  );
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
