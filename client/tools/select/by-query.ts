import type { BallId } from '#shared/data/frame';
import type { ViewCamera, Viewport } from '#shared/projection/camera';
import { composeView } from '#shared/projection/view';
import type { FoundBalls } from '#shared/query/ball-set';
import { ballQuery, vocabularyOf } from '#shared/query/vocabulary';
import type { Selection } from '#shared/room/records';
import { lassoQuery } from '#shared/scene/lasso-query';
import type { SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { isOnServer, searchOnServer, shownOn } from './large-layers.ts';

const loadShownQuery = (): Promise<typeof import('#shared/scene/shown-query')> =>
  import('#shared/scene/shown-query');

/** On a layer that is too large to hold, a lasso is a query, so that nobody fetches its balls or their ids. */
export async function lassoLayer(
  workspace: Workspace,
  layer: SceneLayer,
  outline: readonly number[],
  [camera, viewport]: [ViewCamera, Viewport],
): Promise<FoundBalls> {
  const { scene } = workspace;
  const inPage = (): Promise<FoundBalls> => scene.lasso(layer.id, outline, camera, viewport);
  if (!isOnServer(workspace, layer.id)) return inPage();
  const where = lassoQuery(outline, composeView(camera, viewport, scene.drawable.up), layer.transform);
  const counted = { ...shownOn(workspace, layer), where };
  const { shownQuery } = await loadShownQuery();
  const query = shownQuery(counted, vocabularyOf(layer.frame, layer.dataset.description));
  return (await searchOnServer(workspace, layer.id, query ?? counted)) ?? inPage();
}

/** Undefined if the query has grown too long or too deep. */
async function searchJoined(
  workspace: Workspace,
  layer: string,
  where: string,
): Promise<FoundBalls | undefined> {
  if (!isOnServer(workspace, layer)) return undefined;
  const { shownQuery } = await loadShownQuery();
  const { frame, source } = workspace.scene.scope(layer);
  const fits = shownQuery({ where }, vocabularyOf(frame, source.dataset.description));
  return fits ? searchOnServer(workspace, layer, where) : undefined;
}

/** These two change a selection by query without fetching its ids. They give undefined where that cannot be done. */
export async function uniteByQuery(
  workspace: Workspace,
  { layer, query }: Selection,
  more: FoundBalls,
): Promise<FoundBalls | undefined> {
  return query && more.query ? searchJoined(workspace, layer, `(${query}) or (${more.query})`) : undefined;
}

export async function toggleByQuery(
  workspace: Workspace,
  { layer, query }: Selection,
  id: BallId,
): Promise<FoundBalls | undefined> {
  if (!query) return undefined;
  const { frame, source } = workspace.scene.scope(layer);
  const ball = ballQuery(frame, source.dataset.description, id);
  const common = ball && (await searchJoined(workspace, layer, `${ball} and (${query})`));
  if (!common) return undefined;
  return searchJoined(workspace, layer, `(${query}) ${common.count > 0 ? 'and not' : 'or'} ${ball}`);
}
