import { FORMATS, type Format, formatNamed, TABLE } from './formats.ts';
import type { Input } from './input/input.ts';

const HEAD_BYTES = 2 ** 16;

/** Files that are not what their names promise. */
const WRAPPED: [RegExp, string][] = [
  [/^PK.{2}[^\n]*\0/s, 'this is a zip, as XLSX and NPZ are; unpack it, or save it as CSV or NPY'],
  [/^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/, 'only gzip is unpacked; unpack this file first'],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer; fetch the file with git lfs pull'],
  [/^\s*<(!doctype|html|\?xml)/i, 'this is a web page or XML, not a file of balls'],
];

/** Text formats that would otherwise pass for tables. */
const UNSUPPORTED: [RegExp, string][] = [
  [/^# vtk DataFile/, 'VTK is not supported; export it as CSV or PLY'],
];

/** Finds the format by content and name, waiting for no more bytes than it takes to tell. */
export async function recognise(input: Input): Promise<Format> {
  const named = formatNamed(input.name);
  for (let more = await input.fill(16), tried = ''; ; more = await input.fill(input.bytes.length + 1)) {
    const head = input.bytes.toString('latin1', 0, HEAD_BYTES);
    const last = !more || head.length === HEAD_BYTES;
    if (!last && tried && !/[\r\n]/.test(head.slice(tried.length))) continue;
    tried = head;
    if (head === '') throw input.fail('the file is empty');
    const signed = FORMATS.find(({ signature }) => signature?.test(head));
    if (signed) return signed;
    refuse(input, head, WRAPPED);
    if (named && !named.signature && named !== TABLE) return named;
    const lines = head.split(/\r\n?|\n/).slice(0, more ? -1 : undefined);
    const likely = named ? undefined : FORMATS.find(({ resembles }) => resembles?.(lines));
    if (likely) return likely;
    if (!last) continue;
    if (named?.signature) throw input.fail(`the file does not start as ${named.name} does`);
    refuse(input, head, UNSUPPORTED);
    if (!isBinary(head)) return TABLE;
    throw input.fail(
      `this is none of the formats that Ballroom reads: ${FORMATS.map(({ name }) => name).join(', ')}`,
    );
  }
}

function refuse(input: Input, head: string, kinds: readonly [RegExp, string][]): void {
  for (const [start, cause] of kinds) if (start.test(head)) throw input.fail(cause);
}

/** Exports of fixed width pad text with NULs, but no text holds the next few control characters. */
function isBinary(head: string): boolean {
  return [...'\x01\x02\x03\x04\x05\x06'].some((control) => head.includes(control)) || /^.?\0/s.test(head);
}
