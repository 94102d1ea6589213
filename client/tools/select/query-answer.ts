import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FoundBalls } from '#shared/query/ball-set';
import { parseQuery } from '#shared/query/parse';
import { mentions } from '#shared/query/predicate';
import { QueryError } from '#shared/query/query-error';
import { type Vocabulary, vocabularyOf } from '#shared/query/vocabulary';
import type { SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { newestOnly } from '../common/tasks.ts';
import { searchOnServer } from './large-layers.ts';
import { restFromCounting, selectingOf } from './selecting.ts';

export interface Matched {
  /** For each layer that the query means something in. */
  found: (readonly [layer: string, balls: FoundBalls])[];
  count: number;
  /** The frames that it was answered in. */
  frames: SceneLayer['frame'][];
  /** Whether it says `selected`, and so cannot be kept as a rule. */
  needsSelection: boolean;
}

export type Answer = { query: string } & (Matched | { error: unknown });

export interface Question {
  workspace: Workspace;
  layers: readonly SceneLayer[];
  /** Whether the query is for a part or a filter, which everyone answers anew in each frame. */
  isRule?: boolean;
}

export function wordsOf({ frame, dataset }: SceneLayer): Vocabulary {
  return vocabularyOf(frame, dataset.description);
}

async function matchLayer(
  { workspace, isRule }: Question,
  layer: SceneLayer,
  query: string,
  signal?: AbortSignal,
): Promise<{ layer: string; balls: FoundBalls; needsSelection: boolean }> {
  const { scene } = workspace;
  const needsSelection = mentions(parseQuery(query, wordsOf(layer)), 'selected');
  if (needsSelection && isRule) {
    const from = Math.max(0, query.search(/\bselected\b/i));
    const cause = 'A selection comes and goes. Make a part from it in the Select tab, or isolate it.';
    throw new QueryError(cause, { from, to: from + 'selected'.length });
  }
  const selected = selectingOf(workspace)
    .current.peek()
    .filter((selection) => selection.layer === layer.id)
    .map((selection) => scene.selected(selection));
  const counted = needsSelection ? undefined : await searchOnServer(workspace, layer.id, query, signal);
  const balls = counted ?? (await scene.search(layer.id, null, query, { selected, signal }));
  return { layer: layer.id, balls, needsSelection };
}

/** Layers have their own columns, so a query is mistaken only if it is so in all of them. */
export async function answerQuery(question: Question, query: string, signal?: AbortSignal): Promise<Answer> {
  const results = await Promise.allSettled(
    question.layers.map((layer) => matchLayer(question, layer, query, signal)),
  );
  const matches = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  const failure = errors.find((error) => !(error instanceof QueryError));
  // The layer that understood most of the query knows best what is wrong with it.
  const mistake = matches.length === 0 && errors.toSorted((a, b) => b.from - a.from)[0];
  if (failure || mistake) return { query, error: failure ?? mistake };
  return {
    query,
    found: matches.map(({ layer, balls }) => [layer, balls]),
    frames: question.layers.map(({ frame }) => frame),
    count: matches.reduce((sum, { balls }) => sum + balls.count, 0),
    needsSelection: matches.some(({ needsSelection }) => needsSelection),
  };
}

/** The answer to a query as it is typed, renewed as frames play. Null while there is none for this text. */
export function useAnswer(question: Question, query: string): Answer | null {
  const [answer, setAnswer] = useState<Answer | null>(null);
  // Another text stops the search. Another frame waits for it, or playback would never let one finish.
  const asking = useMemo(() => {
    const control = new AbortController();
    const ask = newestOnly(async (latest: Question) => {
      if (control.signal.aborted || !query.trim()) return;
      const found = await answerQuery(latest, query, control.signal);
      if (!control.signal.aborted) setAnswer(found);
      await restFromCounting();
    });
    return { ask, stop: () => control.abort() };
  }, [query]);
  useEffect(() => asking.stop, [asking]);
  const frames = useStable(question.layers.map(({ frame }) => frame));
  const selection = /selected/i.test(query) && selectingOf(question.workspace).current.value;
  useEffect(() => asking.ask(question), [asking, frames, selection]);
  return answer?.query === query ? answer : null;
}

/** The same list for as long as its items are the same. */
function useStable<Item>(items: readonly Item[]): readonly Item[] {
  const kept = useRef(items);
  if (items.length !== kept.current.length || items.some((item, at) => item !== kept.current[at]))
    kept.current = items;
  return kept.current;
}
