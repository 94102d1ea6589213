import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Counted } from '#shared/charts/counted';
import { type Answers, answer, type QuestionOn, type Topic } from '#shared/charts/questions';
import { parseQuery } from '#shared/query/parse';
import { inSet } from '#shared/query/predicate';
import { vocabularyOf } from '#shared/query/vocabulary';
import type { AskedLayer } from '#shared/room/ask';
import type { SceneLayer } from '#shared/scene/scene';
import { messageOf } from '../../state/messages.ts';
import { filtersOf } from '../../state/restyle.ts';
import type { Workspace } from '../../state/workspace.ts';
import { newestOnly } from '../common/tasks.ts';
import { askServer } from '../select/large-layers.ts';
import { nextPicture, restFromCounting } from '../select/selecting.ts';

/** Balls times columns, up to which the page fetches the data and then answers with no round trip. */
export const MOST_LOCAL_VALUES = 4e6;
/** Milliseconds after which an answer that nobody wants any more is given up. Quicker ones still show. */
const PATIENCE = 500;

/** A layer's frame on show, with the scene's cache and the viewer's private sets of ids. */
export function askedInPage(
  { scene }: Workspace,
  { id, frame, frameIndex }: SceneLayer,
  signal?: AbortSignal,
): AskedLayer {
  const { source, assembly } = scene.scope(id);
  const vocabulary = vocabularyOf(frame, source.dataset.description);
  return {
    source,
    frame,
    frameIndex,
    assembly,
    signal,
    drawnWithin: (box) => scene.drawnWithin(id, box),
    parse: async (query) => parseQuery(query, vocabulary),
    predicateOf: ({ ids, query = '' }) =>
      ids ? inSet(scene.selected({ layer: id, ids })) : parseQuery(query, vocabulary),
  };
}

function needsServer({ file, feed }: Workspace, { id, frame, fields }: SceneLayer, topic: Topic): boolean {
  if (file || feed.datasets.has(id)) return false;
  return topic === 'series' || frame.count * (topic === 'makeup' ? fields.length : 1) > MOST_LOCAL_VALUES;
}

/** Only the page knows where it draws wrapped, aligned or copied balls, and so which of them a cut leaves. */
export function cutsMovedBalls({ scene }: Workspace, { id }: SceneLayer, question: object): boolean {
  const { cut }: Counted = question;
  return Boolean(cut && scene.drawnWithin(id, cut));
}

/** The one way to a chart's numbers. The same code gives them here and in a server job. */
export async function ask<Name extends Topic>(
  workspace: Workspace,
  layer: SceneLayer,
  topic: Name,
  question: QuestionOn<Name>,
  signal?: AbortSignal,
): Promise<Answers[Name]> {
  const served =
    needsServer(workspace, layer, topic) &&
    !cutsMovedBalls(workspace, layer, question) &&
    (await askServer(workspace, `layers/${layer.id}/${topic}`, question, signal));
  return served ? served.json() : answer(topic, question, askedInPage(workspace, layer, signal));
}

/** What this viewer's filters, cut and selections make of a layer. Their own highlight takes the place of others'. */
export function populationOn(workspace: Workspace, { id, frameIndex }: SceneLayer): QuestionOn<'makeup'> {
  const { document, author } = workspace;
  const [filters, cut] = [filtersOf(workspace, id), document.value.styles[id]?.cut];
  const all = Object.values(document.value.selections).filter(({ layer }) => layer === id);
  const own = all.filter((one) => one.effect === 'highlight' && one.author.viewer === author.value.viewer);
  const selections = all
    .filter((one) => one.effect !== 'highlight' || own.length === 0 || own.includes(one))
    .map(({ ids, query, effect }) => ({ ids, query, effect }));
  return { frame: frameIndex, filters, cut, selections };
}

export interface Answered<Answer> {
  /** The newest that has arrived. It stays while the next is worked out. */
  answer?: Answer;
  problem?: string;
  busy: boolean;
}

/** Asks again when the question, the frame or the connection changes. */
export function useAnswered<Name extends Topic>(
  workspace: Workspace,
  layer: SceneLayer,
  topic: Name,
  question: QuestionOn<Name>,
): Answered<Answers[Name]> {
  const text = JSON.stringify(question);
  const placing = JSON.stringify(layer.periodicity);
  const [state, setState] = useState<{ text?: string; answer?: Answers[Name]; problem?: string }>({});
  const running = useRef({ since: 0, text, halt: new AbortController() });
  const run = useMemo(
    () =>
      newestOnly(async (next: { layer: SceneLayer; text: string } | null) => {
        if (!next) return;
        const halt = new AbortController();
        running.current = { since: performance.now(), text: next.text, halt };
        // A makeup reads every column, which would hold up the picture.
        if (topic === 'makeup') await nextPicture(workspace);
        const outcome = await ask(workspace, next.layer, topic, JSON.parse(next.text), halt.signal).then(
          (answer) => ({ answer }),
          (error) => ({ problem: messageOf(error) }),
        );
        if (!halt.signal.aborted) setState({ text: next.text, ...outcome });
        if (workspace.document.peek().settings.playback.rate !== 0) await restFromCounting();
      }),
    [workspace, topic],
  );
  useLayoutEffect(() => {
    const { since, text: asked, halt } = running.current;
    // Another frame waits its turn, or playback would never let an answer finish.
    const isOtherQuestion =
      JSON.stringify({ ...JSON.parse(asked), frame: 0 }) !== JSON.stringify({ ...question, frame: 0 });
    if (isOtherQuestion && performance.now() - since > PATIENCE) halt.abort();
    run({ layer, text });
  }, [text, layer.frame, placing, workspace.away.value]);
  useEffect(
    () => () => {
      running.current.halt.abort();
      run(null);
    },
    [run],
  );
  return { ...state, busy: state.text !== text };
}
