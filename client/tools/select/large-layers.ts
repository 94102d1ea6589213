import type { Counted } from '#shared/charts/counted';
import { idColumn } from '#shared/data/id-finder';
import { BallroomError } from '#shared/protocol/errors';
import type { BallsAnswer, CountAnswer } from '#shared/protocol/queries';
import { ballsWithIds, type FoundBalls } from '#shared/query/ball-set';
import type { Selection } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import { postJson, readJson } from '#shared/sync/api';
import { filtersOf } from '../../state/restyle.ts';
import type { Workspace } from '../../state/workspace.ts';

/** Whether a layer has more balls than this page can hold, and a server to go through them. */
export function isOnServer({ scene, file }: Workspace, layer: string): boolean {
  return !file && scene.layers.some(({ id, followsCamera }) => id === layer && followsCamera);
}

/** What this viewer's picture has of a layer, loaded or not. */
export function shownOn(workspace: Workspace, { id, parts }: SceneLayer): Counted {
  const { styles, selections } = workspace.document.value;
  return {
    filters: filtersOf(workspace, id),
    cut: styles[id]?.cut,
    parts: parts.flatMap(({ hidden, given }) =>
      hidden ? [] : { ids: given.ids ?? undefined, query: given.query ?? undefined },
    ),
    selections: Object.values(selections).flatMap(({ layer, ids, query, effect }) =>
      layer === id && effect !== 'highlight' ? { ids, query, effect } : [],
    ),
  };
}

/** Undefined for what the server does not have: a private selection, or a layer that is still being imported. */
export async function askServer(
  { client }: Workspace,
  path: string,
  question: object,
  signal?: AbortSignal,
): Promise<Response | undefined> {
  try {
    return await client.request(path, { ...postJson(question), signal });
  } catch (error) {
    if (error instanceof BallroomError && error.code === 'not-found') return undefined;
    throw error;
  }
}

/** The server counts the matches, and their ids are fetched only if they must be. Those of a query are kept as that. */
export async function searchOnServer(
  workspace: Workspace,
  layer: string,
  wanted: string | Counted,
  signal?: AbortSignal,
): Promise<FoundBalls | undefined> {
  if (!isOnServer(workspace, layer)) return undefined;
  const [question, query] = typeof wanted === 'string' ? [{ where: wanted }, wanted] : [wanted];
  const answer = await askServer(workspace, `layers/${layer}/count`, question, signal);
  if (!answer) return undefined;
  const { count }: CountAnswer = await answer.json();
  const balls = ballsWithIds(async () => {
    const listing = workspace.client.request(
      `layers/${layer}/balls.json`,
      postJson({ ...question, fields: [] }),
    );
    return idColumn((await readJson<BallsAnswer>(listing)).ids);
  });
  return { ...balls, count, query };
}

/** As CSV, without the byte order mark. */
export async function exportOnServer(
  workspace: Workspace,
  layer: string,
  question: Counted,
): Promise<Blob | undefined> {
  if (!isOnServer(workspace, layer)) return undefined;
  return (await askServer(workspace, `layers/${layer}/balls.csv`, question))?.blob();
}

export function membersOf({ ids, query }: Selection): Counted {
  return ids ? { parts: [{ ids }] } : { where: query };
}
