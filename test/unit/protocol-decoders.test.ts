import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { BallroomError } from '#shared/protocol/errors';
import { formatLink, parseLink, parseServerLink } from '#shared/protocol/link';
import { decodeMotion, toMotion } from '#shared/protocol/motion';
import { createTrack, readFrame } from '#shared/protocol/motion-codec';
import { createDocument, createLayer, ROLES } from '#shared/room/document';
import { documentSchema } from '#shared/room/schemas';
import { isIntact } from '../../server/blobs/packing.ts';
import { parseOperation } from '../../server/rooms/commit.ts';
import { decide } from '../../server/rooms/decide.ts';
import { initialState } from '../../server/rooms/state.ts';
import { createOriginCheck } from '../../server/socket/origins.ts';
import { decodeMessage } from '../../server/socket/session.ts';
import { noteBy, patch, put, remove, settings } from '../support/records.ts';

fc.configureGlobal({ seed: 7, numRuns: 500 });

/** Any other exception is a fault in the decoder. */
function acceptsOrRefuses(decode: () => unknown): void {
  let outcome: unknown = new BallroomError('invalid', '');
  try {
    decode();
  } catch (error) {
    outcome = error;
  }
  expect(outcome).toBeInstanceOf(BallroomError);
}

const awkward = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('__proto__', 'constructor', 'a', 'answers', 'put'),
);

/** A valid value with one part, at any depth, replaced. */
function mutationsOf(value: unknown): fc.Arbitrary<unknown> {
  if (typeof value !== 'object' || !value || Object.keys(value).length === 0) return awkward;
  const parts = Object.entries(value).map(([key, part]) =>
    mutationsOf(part).map((changed) => Object.assign(structuredClone(value), { [key]: changed })),
  );
  return fc.oneof(awkward, ...parts);
}

test('C5: arbitrary JSON and bytes are a message or a coded error', () => {
  const profile = {
    name: '',
    colour: '#000000',
    following: 'a',
    preview: [patch('styles', 'a', { scale: 1 })],
  };
  const messages = fc.oneof(
    mutationsOf({ type: 'profile', profile }),
    mutationsOf({ type: 'hello', version: 1, profile }),
  );
  const bytes = fc.oneof(
    messages.map((message) => Buffer.from(JSON.stringify(message))),
    fc.uint8Array().map(Buffer.from),
  );
  fc.assert(fc.property(bytes, (input) => acceptsOrRefuses(() => decodeMessage(input))));
  acceptsOrRefuses(() =>
    decodeMessage(Buffer.from(`{"type":"edit","n":1,"changes":${'['.repeat(1e5)}${']'.repeat(1e5)}}`)),
  );
});

test('C5: arbitrary bytes are motion, a frame or a blob, or are refused', () => {
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 300 }),
    fc.uint8Array({ minLength: 120, maxLength: 120 }),
  );
  fc.assert(
    fc.property(bytes, (input) => {
      const slots = new Map([
        [0, { track: createTrack(toMotion({ camera: null, aspect: 1, pointer: null }, 0)) }],
      ]);
      acceptsOrRefuses(() => decodeMotion(input));
      acceptsOrRefuses(() => readFrame(input, slots, () => {}));
      expect(isIntact('0'.repeat(32), Buffer.from(input))).toBe(false);
    }),
  );
});

test('E3: any edit is rejected with a code, or leaves a document that fits its schema', () => {
  const note = noteBy({ self: { id: 'me' } });
  const state = initialState({
    ...createDocument(''),
    layers: { a: createLayer('', '0'.repeat(32), 1) },
    notes: { a: note },
  });
  const valid = [
    put('notes', 'a', note),
    patch('styles', 'a', { scale: 2 }),
    remove('layers', 'a'),
    settings({ up: 'z' }),
  ];
  const changes = fc.array(fc.oneof(fc.constantFrom(...valid), ...valid.map(mutationsOf)), { maxLength: 2 });
  const held = fc.option(fc.shuffledSubarray(valid), { nil: undefined, freq: 2 });
  fc.assert(
    fc.property(changes, held, fc.constantFrom(...ROLES), (changes, held, role) =>
      acceptsOrRefuses(() => {
        const step = decide(state, parseOperation({ changes, held }), { role, viewer: 'me' }, 1e6);
        v.parse(documentSchema, step.state.document);
      }),
    ),
    { numRuns: 2000 },
  );
});

test('arbitrary text is a link, a host or an origin, or is refused', () => {
  const check = createOriginCheck([]);
  const text = fc.oneof(fc.string(), fc.webUrl({ withQueryParameters: true, withFragments: true }));
  fc.assert(
    fc.property(text, (input) => {
      acceptsOrRefuses(() => parseLink(input));
      acceptsOrRefuses(() => check({ host: input, origin: input }));
    }),
  );
});

test('a link is read as people paste it, and a refusal does not repeat its secret', () => {
  const link = { base: 'https://lab.example/a/b/', room: 'r1', secret: 'vSecret_-1' };
  for (const text of [
    formatLink(link),
    ` ${formatLink(link)}\n`,
    'https://lab.example/a/b?room=r1&embed=1#view=2&key=vSecret_-1',
    'https://lab.example/a/b/index.html?room=r1#key=vSecret_-1',
  ]) {
    expect(parseLink(text)).toEqual(link);
  }
  expect(parseServerLink('http://[::1]:7420#key=sKey')).toEqual({
    base: 'http://[::1]:7420/',
    secret: 'sKey',
  });
  expect(() => parseLink('https://lab.example/?room=r1')).toThrow('#key=');
  expect(() => parseLink('https://lab.example/#key=vSecret')).toThrow(/^(?!.*vSecret).*names no room/);
});
