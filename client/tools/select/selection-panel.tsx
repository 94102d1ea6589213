import { Download, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { columnValue } from '#shared/data/columns';
import type { Column } from '#shared/data/frame';
import { naturalOrder } from '#shared/data/summary';
import type { Selection } from '#shared/room/records';
import { hasLasso } from '#shared/scene/lasso-query';
import { Button } from '../../widgets/button.tsx';
import { AudienceBadge, Section } from '../../widgets/section.tsx';
import { actOnBall } from '../actions.ts';
import { SelectionMakeup } from '../charts/selection-makeup.tsx';
import { layerOf, nameOf } from '../common/balls.ts';
import { LongList } from '../common/long-list.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { audienceOf, removeRecords } from '../common/records.ts';
import { reporting } from '../common/tasks.ts';
import { countBalls, wordFor } from '../common/words.ts';
import { isOnServer } from './large-layers.ts';
import { saveSelections } from './save-balls.ts';
import { BallSearch } from './search.tsx';
import { SelectionActions } from './select-bar.tsx';
import { ballCountOf, nextPicture, readIds, selectingOf } from './selecting.ts';

const EFFECTS = { highlight: 'selected', isolate: 'isolated', hide: 'hidden' };

/** Nobody pages through more, and sorting a million would hold up the page. */
const MOST_SORTED = 20_000;

function inOrder(ids: Column): Column {
  if (ids.values.length > MOST_SORTED) return ids;
  if (ids.kind === 'text')
    return { ...ids, values: ids.values.toSorted((a, b) => naturalOrder(ids.labels[a], ids.labels[b])) };
  return { ...ids, values: ids.values.toSorted() } as Column;
}

/** With the search, this is how the keyboard reaches any one ball. */
function SelectedBalls({ workspace, selection }: ToolProps & { selection: Selection }): VNode | null {
  const [ids, setIds] = useState<Column | null>(null);
  useEffect(() => {
    let isCurrent = true;
    async function list(): Promise<void> {
      // Gathering the ids would hold up the picture.
      await nextPicture(workspace);
      const found = isCurrent && (await readIds(workspace, selection));
      if (found && isCurrent) setIds(inOrder(found));
    }
    void reporting(workspace, 'The selection cannot be listed', list());
    return () => {
      isCurrent = false;
    };
  }, [selection]);
  if (!ids) return null;
  const row = (index: number): VNode => {
    const ball = { layer: selection.layer, id: columnValue(ids, index) };
    return (
      <li key={index} class="entry">
        <button type="button" class="entry-main" onClick={() => actOnBall(workspace, ball)}>
          <span class="clip">{nameOf(workspace, ball)}</span>
        </button>
      </li>
    );
  };
  return <LongList count={ids.values.length} row={row} page={8} />;
}

export function SelectionPanel({ workspace }: ToolProps): VNode {
  const { all, current } = selectingOf(workspace);
  const count = ballCountOf(current.value);
  // Listing the balls at each step of a brush would slow it down.
  const settled = workspace.previewed.value?.some(
    (change) => 'collection' in change && change.collection === 'selections',
  )
    ? []
    : current.value;
  void workspace.sceneVersion.value;
  const layers = current.value.flatMap(({ layer }) => layerOf(workspace, layer) ?? []);
  const kept = all.value.filter((entry) => !current.value.includes(entry));

  function row(index: number): VNode {
    const selection = kept[index];
    const { id, author, effect, query } = selection;
    // A query is answered anew in each frame, so its first count may not hold.
    const summary = `${query && !hasLasso(query) ? query : countBalls(workspace, selection.count, [selection.layer])} ${EFFECTS[effect]}`;
    return (
      <li key={id} class="entry" style={{ '--colour': author.colour }}>
        <div class="entry-main">
          <span class="row">
            <span class="dot" />
            <strong class="clip">{summary}</strong>
            {audienceOf(workspace, 'selections', id) === 'me' && <AudienceBadge audience="me" />}
          </span>
          <span class="muted small clip">{author.name}</span>
        </div>
        <Button
          label={`Save as CSV: ${summary}`}
          icon={Download}
          iconOnly
          onClick={() => saveSelections(workspace, [selection])}
        />
        <Button
          label={`Clear: ${summary}`}
          icon={X}
          iconOnly
          onClick={() => removeRecords(workspace, 'selections', [id])}
        />
      </li>
    );
  }

  return (
    <>
      <Section title="Search">
        <BallSearch workspace={workspace} />
      </Section>
      <Section
        title={
          count > 0
            ? `${countBalls(
                workspace,
                count,
                current.value.map(({ layer }) => layer),
              )} selected`
            : 'My selection'
        }
      >
        {count === 0 ? (
          <p class="muted">Search, or choose Select and pick or lasso {wordFor(workspace, 2)}.</p>
        ) : (
          <div class="row wrap selection-actions">
            <SelectionActions workspace={workspace} kind="outline" />
          </div>
        )}
      </Section>
      {count > 1 &&
        layers.map((layer) => <SelectionMakeup key={layer.id} workspace={workspace} layer={layer} />)}
      {count > 0 && (
        <Section title="One by one">
          {settled.map((selection) =>
            selection.query && selection.count > MOST_SORTED && isOnServer(workspace, selection.layer) ? (
              <p key={selection.id} class="muted">
                Too many to list. Narrow the selection, or save it as CSV.
              </p>
            ) : (
              <SelectedBalls
                key={selection.ids ?? selection.query}
                workspace={workspace}
                selection={selection}
              />
            ),
          )}
        </Section>
      )}
      {kept.length > 0 && (
        <Section title="Other selections">
          <LongList count={kept.length} row={row} />
        </Section>
      )}
    </>
  );
}
