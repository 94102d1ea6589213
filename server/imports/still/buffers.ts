import { MessageChannel } from 'node:worker_threads';
import type { Frame } from '#shared/data/frame';

const { port1: nowhere } = new MessageChannel();
nowhere.close();

export function buffersOf({ x, y, z, rows, columns }: Frame): ArrayBuffer[] {
  const views = [x, y, z, rows, ...[...columns.values()].map(({ values }) => values)];
  return [...new Set(views.flatMap((view) => (view?.buffer as ArrayBuffer) ?? []))];
}

/** Empties a frame and frees its memory now, by sending it to a closed port. The collector would let several pile up. */
export function release(frame: Frame): void {
  nowhere.postMessage(undefined, buffersOf(frame));
}
