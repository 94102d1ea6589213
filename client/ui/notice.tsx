import type { ComponentChildren, VNode } from 'preact';

interface NoticeProps {
  title: string;
  text: string;
  /** What to do next. */
  children?: ComponentChildren;
}

/** Says, in the middle of the page, why there is nothing to see. */
export function Notice({ title, text, children }: NoticeProps): VNode {
  return (
    <div class="middle">
      <div class="notice card stack" role="status">
        <h2>{title}</h2>
        <p class="muted">{text}</p>
        {children && <div class="row wrap">{children}</div>}
      </div>
    </div>
  );
}

export function Waiting({ text }: { text: string }): VNode {
  return (
    <div class="middle">
      <p class="waiting row muted" role="status">
        <span class="spinner" />
        {text}
      </p>
    </div>
  );
}
