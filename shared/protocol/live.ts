import * as v from 'valibot';

/** The most that one live frame may hold: five million bare positions. */
export const MAX_LIVE_FRAME_BYTES = 64 * 2 ** 20;

/** `push` replaces a layer's balls, and `append` adds to them. */
export type LiveMode = 'push' | 'append';

/** When a frame of a layer's recent history arrived, on the server's clock. */
export interface FrameArrival {
  sequence: number;
  at: number;
}

/** The frames at which a viewer has frozen layers for themselves, as `LAYER:N,LAYER:N`. */
export function formatFrozen(frozen: ReadonlyMap<string, number>): string {
  return Array.from(frozen, ([layer, sequence]) => `${layer}:${sequence}`).join();
}

export const frozenSchema = v.pipe(
  v.string(),
  v.regex(/^([\w.-]+:\d+(,|$))*$/, 'Write it as LAYER:N,LAYER:N.'),
  v.transform((text) => {
    const pairs = text.matchAll(/([\w.-]+):(\d+)/g);
    return new Map(Array.from(pairs, ([, layer, sequence]) => [layer, Number(sequence)]));
  }),
);
