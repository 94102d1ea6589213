import pLimit from 'p-limit';
import type { Series } from '../charts/series.ts';
import type { FrameRange } from '../charts/series-in-steps.ts';
import { decodeColumns } from '../chunks/codec.ts';
import { columnValue } from '../data/columns.ts';
import type { BallId } from '../data/frame.ts';
import type { BallsAnswer, Question } from '../protocol/queries.ts';
import type { RoomDocument } from '../room/document.ts';
import type { Author, Selection } from '../room/records.ts';
import { postJson, readJson } from '../sync/api.ts';
import type { RoomClient } from '../sync/client.ts';

/** Without a `frame`, it is the one that the room shows. Without `fields`, every column is given. */
export type RowOptions = Pick<Question, 'frame' | 'fields'>;

export interface SelectOptions {
  effect?: Selection['effect'];
  /** As `#rrggbb`. */
  colour?: string;
}

export interface SelectionEvent {
  /** The selection's key in the document, by which `selectionRows` reads it. */
  id: string;
  author: Author;
  /** The layer's name. */
  layer: string;
  /** Empty when the selection was cleared. */
  ids: BallId[];
}

export interface SeriesOptions {
  /** The first and the last. By default, all. */
  frames?: FrameRange;
  /** `share` runs from 0 to 1. */
  onProgress?(share: number, soFar: Series): void;
  signal?: AbortSignal;
}

export function post<Answer>(
  client: RoomClient,
  path: string,
  body: object,
  signal?: AbortSignal,
): Promise<Answer> {
  return readJson(client.request(path, { ...postJson(body), signal }));
}

/** Throws the first mistake that the layer's data shows in the queries. */
export async function checkQueries(client: RoomClient, layer: string, queries: string[]): Promise<void> {
  if (queries.length > 0) await client.request(`layers/${layer}/check-queries`, postJson(queries));
}

/** In the frame that the room shows, where the selection is a query. */
async function idsOf(client: RoomClient, { layer, ids, query }: Selection): Promise<BallId[]> {
  if (!ids)
    return (await post<BallsAnswer>(client, `layers/${layer}/balls.json`, { where: query, fields: [] })).ids;
  const [column] = decodeColumns(await client.readBlob(ids));
  return Array.from({ length: column?.values.length ?? 0 }, (_, at) => columnValue(column, at));
}

/** A listener to edits, which tells of each selection that they change, in order. */
export function selectionTeller(
  client: RoomClient,
  listener: (selection: SelectionEvent) => void,
): (document: RoomDocument, before: RoomDocument) => void {
  const inOrder = pLimit(1);
  async function tell(id: string, selection: Selection, cleared: boolean): Promise<void> {
    // It cannot be read only when its layer has gone, or the room has been closed to this script.
    const ids = cleared ? [] : await idsOf(client, selection).catch(() => undefined);
    const { author, layer } = selection;
    if (ids) listener({ id, author, layer: client.document.layers[layer]?.name ?? layer, ids });
  }
  return ({ selections }, before) => {
    for (const id of Object.keys({ ...before.selections, ...selections })) {
      const [was, is] = [before.selections[id], selections[id]];
      if (was?.ids !== is?.ids || was?.query !== is?.query) void inOrder(tell, id, is ?? was, !is);
    }
  };
}
