import type { ComponentChildren, VNode } from 'preact';

interface SectionProps {
  title: string;
  /** Says whom the section's controls act for. */
  audience?: 'everyone' | 'me';
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled part of the panel. */
export function Section({ title, audience, actions, children }: SectionProps): VNode {
  return (
    <section class="section stack">
      <div class="section-head row">
        <h2 class="grow clip">{title}</h2>
        {audience && <AudienceBadge audience={audience} />}
        {actions}
      </div>
      {children}
    </section>
  );
}

export function AudienceBadge({ audience }: { audience: 'everyone' | 'me' }): VNode {
  return <span class="badge">{audience === 'me' ? 'Just me' : 'Everyone'}</span>;
}
