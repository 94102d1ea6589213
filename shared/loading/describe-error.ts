import { ChunkError } from '../chunks/container.ts';

/** A sentence for the user. */
export function describeError(error: unknown): string {
  if (error instanceof ChunkError) return error.message;
  return `The ball data could not be loaded: ${error instanceof Error ? error.message : String(error)}`;
}
