import { expect } from 'vitest';
import { createDocument } from '#shared/room/document';
import { initialState, loadState, replay } from '../../server/rooms/state.ts';
import type { Store } from '../../server/store/store.ts';

/** Checks that a room's whole log gives exactly its snapshot, and holds each client's edits once and in order. */
export async function checkLog(store: Store, room: string, firstName: string) {
  const log = store.log(room);
  const entries = await log.entriesAfter(0);
  const state = entries.reduce(replay, initialState(createDocument(firstName)));
  expect((await log.snapshot()).seq).toBeGreaterThan(0);
  expect((await loadState(log)).state).toEqual(state);
  for (const client of new Set(entries.flatMap((entry) => entry.client ?? []))) {
    const numbers = entries.filter((entry) => entry.client === client).map(({ n }) => n);
    expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  }
  return { entries, document: state.document };
}
