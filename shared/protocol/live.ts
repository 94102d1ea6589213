/** The most that one live frame may hold: five million bare positions. */
export const MAX_LIVE_FRAME_BYTES = 64 * 2 ** 20;

/** `push` replaces a layer's balls, and `append` adds to them. */
export type LiveMode = 'push' | 'append';
