import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SceneLayer } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { Choice } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { countBalls } from '../common/words.ts';
import { selectingOf } from './selecting.ts';

const columnsOf = ({ fields }: SceneLayer): string[] => fields.map(({ name }) => name);

export function BallSearch({ workspace }: ToolProps): VNode {
  void workspace.sceneVersion.value;
  const { shownLayers, search, adding, busy } = selectingOf(workspace);
  const [query, setQuery] = useState('');
  const [chosen, setChosen] = useState('');
  const [found, setFound] = useState<number | null>(null);
  const columns = [...new Set(shownLayers().flatMap(columnsOf))].filter(Boolean);
  const column = columns.includes(chosen) ? chosen : '';

  async function run(event: Event): Promise<void> {
    event.preventDefault();
    if (!query.trim()) return;
    const layers = shownLayers().filter((layer) => !column || columnsOf(layer).includes(column));
    setFound(null);
    setFound(await search(layers, column || null, query, adding.value));
  }

  return (
    <form class="stack ball-search" onSubmit={run}>
      <input
        type="search"
        class="input"
        aria-label="Search balls"
        placeholder="Text, a number, > 3 or 1..5"
        autocomplete="off"
        autocapitalize="off"
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setFound(null);
        }}
      />
      <div class="row">
        <Choice
          label="Column to search"
          value={column}
          options={[['', 'Any column'], ...columns.map((name) => [name, name] as const)]}
          onChange={setChosen}
        />
        <Button
          label={adding.value ? 'Add matches' : 'Select matches'}
          kind="primary"
          disabled={!query.trim()}
          onClick={run}
        />
      </div>
      <p class="muted small" role="status">
        {found === 0 && 'No ball matches. Try another column.'}
        {found === null ? busy.value && 'Selecting…' : found > 0 && `Found ${countBalls(workspace, found)}.`}
      </p>
    </form>
  );
}
