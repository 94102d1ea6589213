import { signal } from '@preact/signals';
import { ChevronDown, Info, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

interface SectionProps {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled part of the panel. */
export function Section({ title, actions, children }: SectionProps): VNode {
  return (
    <section class="section stack">
      <div class="section-head row">
        <h2 class="grow clip">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A line of small print after an icon. */
export function Remark({
  icon: Icon = Info,
  children,
}: {
  icon?: LucideIcon;
  children: ComponentChildren;
}): VNode {
  return (
    <p class="remark muted small">
      <Icon size={14} aria-hidden="true" />
      <span class="breakable">{children}</span>
    </p>
  );
}

export function AudienceBadge({ audience }: { audience: 'everyone' | 'me' }): VNode {
  return <span class="badge">{audience === 'me' ? 'Just me' : 'Everyone'}</span>;
}

/** Which folds are open, by title. They stay so from layer to layer and tab to tab. */
const unfolded = signal<ReadonlySet<string>>(new Set());

interface FoldProps {
  title: string;
  /** What is in force inside, so that folding hides no surprise. */
  summary?: string | false;
  children: ComponentChildren;
}

/** A part of the panel for rarer controls. They are not rendered while it is closed. */
export function Fold({ title, summary, children }: FoldProps): VNode {
  const open = unfolded.value.has(title);
  const toggle = (): void => {
    const others = [...unfolded.value].filter((other) => other !== title);
    unfolded.value = new Set(open ? others : [...others, title]);
  };
  return (
    <section class="fold">
      <h2>
        <button type="button" class="row" aria-expanded={open} onClick={toggle}>
          {title} <span class="grow clip muted">{summary}</span>
          <ChevronDown size={16} aria-hidden="true" />
        </button>
      </h2>
      {open && <div class="stack">{children}</div>}
    </section>
  );
}
