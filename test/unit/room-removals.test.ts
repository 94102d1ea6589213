import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges, dependantsOf } from '#shared/room/apply';
import { createDocument } from '#shared/room/document';
import { patch, put, remove } from '../support/records.ts';

const id = fc.constantFrom('a', 'b', 'c');
const change = fc.oneof(
  id.map((note) => put('notes', note, {})),
  id.map((note) => remove('notes', note)),
  id.map((reply) => remove('replies', reply)),
  fc.tuple(id, id).map(([reply, note]) => put('replies', reply, { note })),
  fc.tuple(id, id).map(([reply, note]) => patch('replies', reply, { note })),
);

test('a note takes along the replies that it has at that point of an edit, and no earlier document changes', () => {
  fc.assert(
    fc.property(fc.array(fc.array(change)), (edits) => {
      const replies = new Map();
      let document = createDocument('');
      for (const changes of edits) {
        for (const { type, collection, id, value, fields } of changes) {
          if (collection === 'notes') {
            for (const [reply, { note }] of replies)
              if (type === 'remove' && note === id) replies.delete(reply);
          } else if (type === 'remove') replies.delete(id);
          else if (value || replies.has(id)) replies.set(id, value ?? fields);
        }
        const before = document;
        const dependants = dependantsOf(before, { collection: 'notes', id: 'a' });
        document = applyChanges(before, changes);
        expect(document.replies).toEqual(Object.fromEntries(replies));
        expect(dependantsOf(before, { collection: 'notes', id: 'a' })).toEqual(dependants);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('removing many notes looks at each reply a few times, and not once for each note', () => {
  const ids = Array.from({ length: 500 }, (_, index) => `n${index}`);
  let looks = 0;
  const replyTo = (note) => ({
    get note() {
      looks++;
      return note;
    },
  });
  const document = applyChanges(
    createDocument(''),
    ids.flatMap((id) => [put('notes', id, {}), put('replies', id, replyTo(id))]),
  );
  expect(
    applyChanges(
      document,
      ids.map((id) => remove('notes', id)),
    ).replies,
  ).toEqual({});
  expect(looks).toBeLessThan(5 * ids.length);
});
