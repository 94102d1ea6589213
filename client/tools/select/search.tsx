import { Funnel, Shapes } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { quoteName } from '#shared/query/quote';
import type { SceneLayer } from '#shared/scene/scene';
import { filtersOf, styleChange } from '../../state/restyle.ts';
import { Button } from '../../widgets/button.tsx';
import { formatNumber } from '../../widgets/numbers.ts';
import { shownLayers } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { editLayer } from './parts.ts';
import { answerQuery, type Matched, useAnswer, wordsOf } from './query-answer.ts';
import { QueryBox } from './query-box.tsx';
import { selectingOf } from './selecting.ts';

/** A query that works on this data, to show what one looks like. */
export function exampleQuery(layer: SceneLayer | undefined): string {
  if (!layer) return '';
  const { roles } = layer.dataset.description;
  if (roles.residueName && wordsOf(layer).classes.has('ligand')) return 'within 5 of ligand';
  const { name, range } =
    layer.fields.findLast(({ name, range }) => range && name !== roles.id) ?? layer.fields[0];
  const middle = range ? (range.min + range.max) / 2 : 0;
  return `${quoteName(name)} > ${formatNumber(Number(middle.toPrecision(3)))}`;
}

export function BallSearch({ workspace }: ToolProps): VNode {
  const selecting = selectingOf(workspace);
  const { query, wantsSearch, adding } = selecting;
  const field = useRef<HTMLInputElement>(null);
  const question = { workspace, layers: shownLayers(workspace) };
  const text = query.value;
  const answer = useAnswer(question, text);
  const matched = answer && 'count' in answer ? answer : null;
  const isFresh = matched?.frames.every((frame, at) => frame === question.layers[at]?.frame);
  const isMistaken = !text.trim() || (answer !== null && !matched);
  const isEmpty = isMistaken || matched?.count === 0;
  // A rule that matches nothing in this frame may match in another.
  const moves = question.layers.some(
    ({ id, dataset }) => dataset.frameCount > 1 || workspace.feed.datasets.has(id),
  );
  const isIdleRule = moves ? isMistaken : isEmpty;
  useEffect(() => {
    if (wantsSearch.value) field.current?.select();
    wantsSearch.value = false;
  }, [wantsSearch.value]);

  /** A press need not wait for the count. */
  const withMatches = (use: (matched: Matched) => unknown) => async (): Promise<void> => {
    const known = (isFresh && matched) || (await answerQuery(question, text));
    if ('count' in known && known.found.length > 0) use(known);
  };
  const selectMatches = withMatches(
    ({ found, count, needsSelection }) =>
      count > 0 && selecting.selectFound(found, adding.value, needsSelection ? undefined : text.trim()),
  );
  function select(): void {
    const search = selectMatches();
    // What is `selected` must not change under the search that asks for it.
    if (answer || isMistaken || workspace.away.value || /selected/i.test(text)) return;
    void selecting.preview(
      question.layers.map(({ id }) => id),
      text,
      adding.value,
      search,
    );
  }
  const makePart = withMatches(({ found, count, needsSelection }) => {
    const holding = found.filter(([, balls]) => count === 0 || balls.count > 0).map(([id]) => id);
    if (needsSelection) void selecting.selectFound(found, false).then(selecting.makePart);
    else void selecting.makePartOfQuery(holding, text.trim());
  });
  const filter = withMatches(({ found }) => {
    const rule = { by: 'query', query: text.trim() } as const;
    workspace.change(found.map(([id]) => styleChange(id, { filters: [...filtersOf(workspace, id), rule] })));
    editLayer(workspace, found[0][0]);
  });

  return (
    <>
      <QueryBox
        {...question}
        label="Search"
        placeholder={`Such as ${exampleQuery(question.layers[0]) || 'x > 0'}`}
        text={text}
        answer={answer}
        suggests
        field={field}
        onInput={(typed) => {
          query.value = typed;
        }}
        onEnter={select}
        onEscape={() => field.current?.blur()}
      />
      <div class="row">
        <Button
          class="grow"
          label={adding.value ? 'Add them' : 'Select them'}
          kind="primary"
          shortcut="Enter"
          disabled={isEmpty}
          onClick={select}
        />
        <Button
          label="Part"
          aria-label="Make a part of the matches"
          title="Draw the matches in a way of their own"
          icon={Shapes}
          kind="outline"
          disabled={isIdleRule}
          onClick={makePart}
        />
        <Button
          label="Filter"
          title="Show only what matches, in every frame"
          icon={Funnel}
          kind="outline"
          disabled={isIdleRule || matched?.needsSelection}
          onClick={filter}
        />
      </div>
    </>
  );
}
