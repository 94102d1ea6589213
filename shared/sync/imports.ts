import { retry } from '../async/retry.ts';
import { errorFrom } from '../protocol/errors.ts';
import type { ImportRequest, ImportResult, ImportStatus } from '../protocol/imports.ts';
import { randomId } from '../room/ids.ts';
import { postJson, readJson } from './api.ts';
import type { RoomClient } from './client.ts';

export type Requester = Pick<RoomClient, 'request'>;

type WithoutId<Request> = Request extends unknown ? Omit<Request, 'id'> : never;

export interface ImportOptions {
  /** The draft in which its pieces were uploaded, which ends with the import. */
  draft?: string;
  signal?: AbortSignal;
  headers?: Record<string, string>;
  onStatus?(status: Extract<ImportStatus, { state: 'reading' }>): void;
}

/** Stops whatever is being read into a layer, whoever started it. */
export async function cancelImport(client: Requester, layer: string): Promise<void> {
  await client.request(`imports/${layer}`, { method: 'DELETE' });
}

/**
 * Asks for an import until it has ended. The server starts it once and answers each request with its
 * status, so any node may be asked, and one that was lost with its server starts again.
 */
export async function runImport(
  client: Requester,
  request: WithoutId<ImportRequest>,
  { draft = randomId(), signal, headers, onStatus }: ImportOptions = {},
): Promise<ImportResult> {
  const init = postJson({ ...request, id: draft });
  const ask = (): Promise<ImportStatus> =>
    readJson(client.request('imports', { ...init, headers: { ...init.headers, ...headers } }));
  for (;;) {
    const status = await retry(ask, signal).catch(async (error) => {
      // A request is never cut short, or the cancellation could overtake the start.
      if (signal?.aborted) await cancelImport(client, request.layer).catch(() => {});
      throw error;
    });
    if (status.state === 'done') return status.result;
    if (status.state === 'failed') throw errorFrom(status);
    onStatus?.(status);
  }
}
