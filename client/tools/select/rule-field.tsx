import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SceneLayer } from '#shared/scene/scene';
import type { ToolProps } from '../common/per-workspace.ts';
import { answerQuery, useAnswer } from './query-answer.ts';
import { QueryBox } from './query-box.tsx';

interface RuleFieldProps extends ToolProps {
  layer: SceneLayer;
  label: string;
  placeholder: string;
  value: string;
  /** Takes the focus when it appears. */
  focused?: boolean;
  onChange(query: string): void;
  onCancel?(): void;
}

/** The query of a part or a filter. It reports on Enter or on leaving, and never one that has a mistake. */
export function RuleField(props: RuleFieldProps): VNode {
  const { workspace, layer, label, placeholder, value, focused, onCancel } = props;
  const field = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  // Leaving does not put the words away: the control that is being pressed would move from under the pointer.
  const [suggests, setSuggests] = useState(false);
  const question = { workspace, layers: [layer], isRule: true };
  const text = draft ?? value;
  // Checking takes a moment, in which more may be typed, or the layer changed.
  const latest = useRef({ ...props, draft });
  latest.current = { ...props, draft };
  useLayoutEffect(() => void (focused && field.current?.focus()), []);

  async function commit(isDone: boolean): Promise<void> {
    if (draft !== null) {
      if ('error' in (await answerQuery(question, draft)) || latest.current.draft !== draft) return;
      latest.current.draft = null;
      if (draft.trim() !== value) latest.current.onChange(draft.trim());
      setDraft(null);
    }
    if (isDone) setSuggests(false);
  }

  return (
    <QueryBox
      {...question}
      label={label}
      placeholder={placeholder}
      text={text}
      answer={useAnswer(question, text)}
      suggests={suggests}
      field={field}
      onInput={(typed) => {
        setDraft(typed);
        setSuggests(true);
      }}
      onFocus={() => setSuggests(true)}
      onBlur={() => commit(false)}
      onEnter={() => commit(true)}
      onEscape={() => {
        setDraft(null);
        setSuggests(false);
        onCancel?.();
      }}
    />
  );
}
