import type { RefObject, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Completion, type Completions, completeQuery } from '#shared/query/complete';
import { type Place, QueryError } from '#shared/query/query-error';
import type { SceneLayer } from '#shared/scene/scene';
import { messageOf } from '../../state/messages.ts';
import { Button } from '../../widgets/button.tsx';
import { formatCount } from '../../widgets/counts.ts';
import { isComposing } from '../../widgets/keys.ts';
import { countBalls, wordFor } from '../common/words.ts';
import { type Answer, type Question, wordsOf } from './query-answer.ts';
import './query-box.css';

interface QueryBoxProps extends Question {
  label: string;
  placeholder: string;
  text: string;
  answer: Answer | null;
  /** Whether to offer the words that can come next. */
  suggests: boolean;
  field: RefObject<HTMLInputElement | null>;
  onInput(text: string): void;
  onEnter(): void;
  onEscape(): void;
  onFocus?(): void;
  onBlur?(): void;
}

/** Characters of the query that are shown on each side of a mistake. */
const CONTEXT = 16;

function completionsIn(layers: readonly SceneLayer[], text: string, cursor: number): Completions {
  const each = layers.map((layer) => completeQuery(text, cursor, wordsOf(layer)));
  const distinct = new Map(each.flatMap(({ options }) => options).map((option) => [option.text, option]));
  return { from: each[0]?.from ?? cursor, to: each[0]?.to ?? cursor, options: [...distinct.values()] };
}

function Mistake({
  query,
  error,
  onMend,
}: {
  query: string;
  error: QueryError;
  onMend(text: string): void;
}): VNode {
  const { from, to, suggestion, message } = error;
  return (
    <>
      <p class="row">
        <code class="grow clip">
          {from > CONTEXT && '…'}
          {query.slice(Math.max(0, from - CONTEXT), from)}
          <mark>{query.slice(from, to) || ' '}</mark>
          {query.slice(to)}
        </code>
        {suggestion !== undefined && (
          <Button label={`Use ${suggestion}`} kind="outline" onClick={() => onMend(suggestion)} />
        )}
      </p>
      <p class="problem">{message}</p>
    </>
  );
}

function describeCount(
  { workspace, layers }: Question,
  { found, count }: Extract<Answer, { count: number }>,
): string {
  const holding = found.filter(([, balls]) => count === 0 || balls.count > 0).map(([layer]) => layer);
  if (count === 0) return `No ${wordFor(workspace, 1, holding)} matches.`;
  const total = layers.reduce((sum, { id, frame }) => sum + (holding.includes(id) ? frame.count : 0), 0);
  return `${count.toLocaleString('en')} of ${countBalls(workspace, total, holding)}`;
}

/**
 * A query with its count or its mistake, and the words that can come next. Those lie in the flow and not over it, so
 * that they hide neither the count nor, on a phone, the buttons. Up and Down go through them, and Enter takes one.
 */
export function QueryBox(props: QueryBoxProps): VNode {
  const { layers, label, placeholder, text, answer, suggests, field, onInput, onEnter, onEscape } = props;
  const id = useId();
  const [cursor, setCursor] = useState(text.length);
  const [active, setActive] = useState(-1);
  const [finished, setFinished] = useState(text);
  const wantedCursor = useRef<number | null>(null);
  const sources = suggests ? layers : [];
  const ofWord = completionsIn(sources, text, Math.min(cursor, text.length));
  // After a last word that cannot go on, come those that can follow it.
  const isWhole =
    ofWord.options.every((option) => option.text === text.slice(ofWord.from)) && cursor >= text.length;
  const completions = isWhole ? completionsIn(sources, `${text} `, text.length + 1) : ofWord;
  const { options } = completions;
  const error = answer && 'error' in answer ? answer.error : undefined;
  // Half a word is no mistake until the viewer has done with it.
  const isUnfinished =
    error instanceof QueryError && ofWord.options.length > 0 && error.to >= text.length && finished !== text;

  useLayoutEffect(() => {
    if (wantedCursor.current !== null)
      field.current?.setSelectionRange(wantedCursor.current, wantedCursor.current);
    wantedCursor.current = null;
  });
  useLayoutEffect(
    () => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' }),
    [active],
  );

  function replace({ from, to }: Place, words: string): void {
    const before = `${text.slice(0, from).padEnd(from)}${words} `;
    wantedCursor.current = before.length;
    field.current?.focus();
    setCursor(before.length);
    setActive(-1);
    onInput(before + text.slice(to).trimStart());
  }

  function onKeyDown(event: KeyboardEvent): void {
    const stops = options.length + 1;
    const actions: Record<string, () => void> = {
      ArrowDown: () => setActive(((active + 2) % stops) - 1),
      ArrowUp: () => setActive(((active + stops) % stops) - 1),
      Enter() {
        setFinished(text);
        if (options[active]) replace(completions, options[active].text);
        else onEnter();
      },
      Escape: () => (active >= 0 ? setActive(-1) : onEscape()),
    };
    if (isComposing(event) || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  const followCursor = (): void => setCursor(field.current?.selectionStart ?? text.length);
  const chip = ({ text: words, label: name, kind, count }: Completion, at: number): VNode => (
    <button
      key={words}
      id={`${id}-${at}`}
      type="button"
      role="option"
      class={kind}
      tabIndex={-1}
      title={words}
      aria-selected={at === active}
      // The field keeps the focus, and a phone its keyboard.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => replace(completions, words)}
    >
      <span class="clip">{name}</span>{' '}
      {count !== undefined && <span class="muted numeric">{formatCount(count)}</span>}
    </button>
  );

  return (
    <div class="query-box stack">
      <input
        ref={field}
        type="text"
        role="combobox"
        class="input"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={`${id}-words`}
        aria-activedescendant={options[active] && `${id}-${active}`}
        aria-describedby={`${id}-answer`}
        aria-invalid={error !== undefined && !isUnfinished}
        placeholder={placeholder}
        autocomplete="off"
        autocapitalize="off"
        autocorrect="off"
        spellcheck={false}
        enterkeyhint="go"
        value={text}
        onInput={(event) => {
          followCursor();
          setActive(-1);
          onInput(event.currentTarget.value);
        }}
        onKeyDown={onKeyDown}
        onKeyUp={followCursor}
        onClick={followCursor}
        onFocus={props.onFocus}
        onBlur={() => {
          setFinished(text);
          props.onBlur?.();
        }}
      />
      <div id={`${id}-answer`} class="query-answer small" role="status">
        {error instanceof QueryError ? (
          !isUnfinished && <Mistake query={text} error={error} onMend={(words) => replace(error, words)} />
        ) : answer && 'count' in answer ? (
          <p class="muted numeric">{describeCount(props, answer)}</p>
        ) : answer ? (
          <p class="problem">{messageOf(error)}</p>
        ) : (
          text.trim() && <p class="muted waiting">Counting…</p>
        )}
      </div>
      <div
        id={`${id}-words`}
        class="query-words"
        role="listbox"
        aria-label="Words that can come next"
        hidden={!suggests}
      >
        {options.map(chip)}
      </div>
    </div>
  );
}
