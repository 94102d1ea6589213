import { idColumn } from '#shared/data/id-finder';
import { BallroomError } from '#shared/protocol/errors';
import type { BallsAnswer, CountAnswer } from '#shared/protocol/queries';
import { ballsWithIds, type FoundBalls } from '#shared/query/ball-set';
import type { Selection } from '#shared/room/records';
import { postJson, readJson } from '#shared/sync/api';
import type { Workspace } from '../../state/workspace.ts';

/** Whether a layer has more balls than this page can hold, and a server to go through them. */
export function isOnServer({ scene, file }: Workspace, layer: string): boolean {
  return !file && scene.layers.some(({ id, followsCamera }) => id === layer && followsCamera);
}

/** Undefined for what the server does not have: a private selection, or a layer that is still being imported. */
async function ask(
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

/** The server counts the matches. They are kept as their query, and their ids are fetched only if they must be. */
export async function searchOnServer(
  workspace: Workspace,
  layer: string,
  query: string,
  signal?: AbortSignal,
): Promise<FoundBalls | undefined> {
  const answer = await ask(workspace, `layers/${layer}/count`, { where: query }, signal);
  if (!answer) return undefined;
  const { count }: CountAnswer = await answer.json();
  const balls = ballsWithIds(async () => {
    const listing = workspace.client.request(
      `layers/${layer}/balls.json`,
      postJson({ where: query, fields: [] }),
    );
    return idColumn((await readJson<BallsAnswer>(listing)).ids);
  });
  return { ...balls, count, query };
}

/** A selection's balls as CSV, without the byte order mark. */
export async function exportOnServer(
  workspace: Workspace,
  { layer, ids, query }: Selection,
): Promise<Blob | undefined> {
  const [id] =
    Object.entries(workspace.document.peek().selections).find(([, other]) => other.ids === ids) ?? [];
  const path = ids ? `selections/${id}` : `layers/${layer}`;
  return (await ask(workspace, `${path}/balls.csv`, ids ? {} : { where: query }))?.blob();
}
