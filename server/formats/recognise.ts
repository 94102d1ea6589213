import { refusalAsTable, refusalByStart } from './foreign.ts';
import { NoBalls } from './format-error.ts';
import { FORMATS, type Format, formatNamed, TABLE } from './formats.ts';
import type { Input } from './input/input.ts';

const HEAD_BYTES = 2 ** 16;

/** Finds the format by content and name, waiting for no more bytes than it takes to tell. */
export async function recognise(input: Input): Promise<Format> {
  const named = formatNamed(input.name);
  for (let more = await input.fill(16), tried = ''; ; more = await input.fill(input.bytes.length + 1)) {
    const head = input.bytes.toString('latin1', 0, HEAD_BYTES);
    const last = !more || head.length === HEAD_BYTES;
    if (!last && tried && !/[\r\n]/.test(head.slice(tried.length))) continue;
    tried = head;
    if (head === '') throw new NoBalls(input.name, undefined, 'the file is empty');
    const signed = FORMATS.find(({ signature }) => signature?.test(head));
    if (signed) return signed;
    refuse(input, refusalByStart(head));
    if (named && !named.signature && named !== TABLE) return named;
    const lines = head.split(/\r\n?|\n/).slice(0, more ? -1 : undefined);
    const likely = named ? undefined : FORMATS.find(({ resembles }) => resembles?.(lines));
    if (likely) return likely;
    if (!last) continue;
    if (named?.signature) throw input.fail(`the file does not start as ${named.name} does`);
    refuse(input, refusalAsTable(input.name, head, isBinary(head)));
    if (!isBinary(head)) return TABLE;
    throw input.fail(
      `this is none of the formats that Ballroom reads: ${FORMATS.map(({ name }) => name).join(', ')}`,
    );
  }
}

function refuse(input: Input, cause: string | undefined): void {
  if (cause) throw input.asWhole.fail(cause);
}

/** Exports of fixed width pad text with NULs, but no text holds the next few control characters. */
function isBinary(head: string): boolean {
  return [...'\x01\x02\x03\x04\x05\x06'].some((control) => head.includes(control)) || /^.?\0/s.test(head);
}
