import { FormatError } from './format-error.ts';
import type { Input } from './input/input.ts';
import { extensionOf } from './pair-files.ts';
import type { Reader } from './reader.ts';
import { readPdb } from './readers/pdb.ts';
import { readPly } from './readers/ply.ts';
import { readTable } from './readers/table.ts';

const HEAD_BYTES = 2 ** 16;

export interface Format {
  name: string;
  extensions: string[];
  read: Reader;
  /** A start that only this format has, which counts for more than the file's name. */
  signature?: RegExp;
  /** Whether the file's first whole lines look like this format. */
  resembles?: (lines: readonly string[]) => boolean;
}

const TABLE: Format = { name: 'table', extensions: ['csv', 'tsv', 'pts'], read: readTable };

const FORMATS: Format[] = [
  { name: 'PLY', extensions: ['ply'], read: readPly, signature: /^\s*ply\s*[\r\n]/i },
  {
    name: 'PDB',
    extensions: ['pdb', 'ent'],
    read: readPdb,
    resembles: (lines) =>
      lines.some((line) =>
        /^(ATOM {2}|HETATM).{24}[ \d-]{4}\.|^(HEADER {4}|CRYST1 |REMARK {3}\d)/.test(line),
      ),
  },
  TABLE,
];

/** Finds the format, waiting for no more bytes than it takes to tell. */
export async function recognise(input: Input): Promise<Format> {
  const named = FORMATS.find(({ extensions }) => extensions.includes(extensionOf(input.name)));
  for (let more = await input.fill(16); ; more = await input.fill(input.bytes.length + 1)) {
    const head = input.bytes.toString('latin1', 0, HEAD_BYTES);
    const lines = head.split(/\r\n?|\n/).slice(0, more ? -1 : undefined);
    const format =
      FORMATS.find(({ signature }) => signature?.test(head)) ??
      named ??
      FORMATS.find(({ resembles }) => resembles?.(lines));
    if (head.length === 0) throw new FormatError(input.name, undefined, 'the file is empty');
    if (format) return format;
    if (!more || head.length === HEAD_BYTES) return TABLE;
  }
}
