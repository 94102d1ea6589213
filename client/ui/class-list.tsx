import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../widgets/button.tsx';
import { formatCount } from '../widgets/counts.ts';
import './class-list.css';

interface ClassListProps {
  classes: readonly { label: string; name: string; count?: number; hidden: boolean; colour?: string }[];
  /** Gives every label that is now to be hidden. */
  onHide(labels: string[]): void;
}

/** More classes than this get a search field. */
const EASY_TO_SCAN = 14;

/** A press hides or shows a class. With Shift or Alt it shows that class alone. The buttons act on what a search finds. */
export function ClassList({ classes, onHide }: ClassListProps): VNode {
  const [query, setQuery] = useState('');
  const all = classes.map(({ label }) => label);
  const hidden = classes.filter((entry) => entry.hidden).map(({ label }) => label);
  const matching = classes.filter(({ name }) => name.toLowerCase().includes(query.trim().toLowerCase()));
  const found = new Set(matching.map(({ label }) => label));
  const hiddenElsewhere = hidden.filter((label) => !found.has(label));
  const which = found.size < all.length ? 'these' : 'all';
  const press = (label: string, { shiftKey, altKey }: MouseEvent): void => {
    const without = (labels: string[]): string[] => labels.filter((other) => other !== label);
    if (shiftKey || altKey) onHide(without(all));
    else onHide(hidden.includes(label) ? without(hidden) : [...hidden, label]);
  };
  return (
    <div class="class-list">
      {classes.length > EASY_TO_SCAN && (
        <input
          type="search"
          class="input"
          aria-label="Find a class"
          placeholder={`Find among ${classes.length}`}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      )}
      <ul>
        {matching.map(({ label, name, count, colour, hidden }) => (
          <li key={label}>
            <button
              type="button"
              class="class swatched row"
              aria-pressed={!hidden}
              title={`${name}\nClick to ${hidden ? 'show' : 'hide'}, Shift-click to show alone`}
              style={{ '--swatch': colour ?? 'var(--accent)' }}
              onClick={(event) => press(label, event)}
            >
              <span class="grow clip">{name || '(empty)'}</span>
              <span class="muted small numeric">{count === undefined ? '…' : formatCount(count)}</span>
            </button>
          </li>
        ))}
        {matching.length === 0 && <li class="class row muted">No class matches.</li>}
      </ul>
      {(hidden.length > 0 || classes.length > EASY_TO_SCAN) && (
        <div class="row">
          <Button
            class="grow"
            label={`Show ${which}`}
            disabled={!matching.some((entry) => entry.hidden)}
            onClick={() => onHide(hiddenElsewhere)}
          />
          <Button
            class="grow"
            label={`Hide ${which}`}
            disabled={matching.every((entry) => entry.hidden)}
            onClick={() => onHide([...hiddenElsewhere, ...found])}
          />
        </div>
      )}
    </div>
  );
}
