import type { Input } from '../../input/input.ts';
import { refusingDamage } from '../../input/library-errors.ts';
import { rangesOf } from '../../input/ranges.ts';
import { MAX_HELD_BYTES } from '../../limits.ts';
import type { ReadOptions } from '../../reader.ts';
import { checkedFooter, checkedHead, type Head } from './headers.ts';

const CONTINUATION = -1;
/** A file ends with its footer's length and `ARROW1`. */
const TAIL_BYTES = 10;

/** A schema, a dictionary or a batch of records, as a stream has it. */
export interface Message extends Head {
  bytes: Uint8Array;
}

/** Gives the next so many bytes, or fewer at the end. */
type Take = (length: number) => Promise<Uint8Array>;

async function exactly(take: Take, length: number): Promise<Buffer> {
  if (length > MAX_HELD_BYTES) throw new Error(`a part of it is over ${MAX_HELD_BYTES / 1e9} GB`);
  const bytes = await take(length);
  if (bytes.length < length) throw new Error('it ends inside a message');
  return Buffer.from(bytes.buffer, bytes.byteOffset, length);
}

async function messageOf(head: Buffer, take: Take): Promise<Message> {
  const facts = checkedHead(head);
  const body = await exactly(take, facts.bodyBytes);
  // A buffer of its own, in which the body's arrays are aligned.
  const padded = Math.ceil(head.length / 8) * 8;
  const bytes = new Uint8Array(8 + padded + body.length);
  new Int32Array(bytes.buffer, 0, 2).set([CONTINUATION, padded]);
  bytes.set(head, 8);
  bytes.set(body, 8 + padded);
  return { ...facts, bytes };
}

/** Gives nothing at the end mark. */
async function takeMessage(take: Take): Promise<Message | undefined> {
  let length = await exactly(take, 4);
  if (length.readInt32LE() === CONTINUATION) length = await exactly(take, 4);
  return length.readUInt32LE() === 0
    ? undefined
    : messageOf(await exactly(take, length.readUInt32LE()), take);
}

async function* streamMessages(input: Input): AsyncGenerator<Message> {
  const take: Take = async (length) => {
    await input.fill(length).catch((error) => {
      input.sourceErrors.add(error);
      throw error;
    });
    return input.advance(length);
  };
  while (await input.fill(1)) {
    const message = await refusingDamage(input, 'Arrow', () => takeMessage(take));
    if (!message) return;
    yield message;
  }
  input.notices.add('The stream has no end mark, so it may be cut short.');
}

async function* fileMessages(input: Input, options: ReadOptions): AsyncGenerator<Message> {
  const { size, read } = await rangesOf(input, options);
  const from = (start: number): Take => {
    let end = start;
    return (length) => {
      end += length;
      return read(end - length, length);
    };
  };
  const tail = Buffer.from(await read(size - TAIL_BYTES, TAIL_BYTES));
  if (tail.toString('latin1', 4) !== 'ARROW1') throw input.asWhole.fail('the Arrow file is cut off');
  const { schema, starts } = await refusingDamage(input, 'Arrow', async () => {
    const start = size - TAIL_BYTES - tail.readUInt32LE();
    if (start < 0) throw new Error('its footer is longer than the file');
    return checkedFooter(await exactly(from(start), tail.readUInt32LE()));
  });
  yield await refusingDamage(input, 'Arrow', () => messageOf(schema, from(0)));
  for (const start of starts) {
    const message = await refusingDamage(input, 'Arrow', () => takeMessage(from(start)));
    if (!message)
      throw input.asWhole.fail('the Arrow file is damaged: its footer lists a batch that is not there');
    yield message;
  }
}

/** The schema first, and each dictionary before the records that use it. */
export function arrowMessages(input: Input, options: ReadOptions): AsyncGenerator<Message> {
  return input.bytes[0] === 0xff ? streamMessages(input) : fileMessages(input, options);
}
