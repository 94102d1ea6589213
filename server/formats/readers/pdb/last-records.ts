import { AtomLines } from '../../atoms/atom-lines.ts';
import { CutOff } from '../../format-error.ts';
import { Input } from '../../input/input.ts';
import type { Lines } from '../../text/lines.ts';

const FIRST_TAIL_BYTES = 2 ** 20;
const ATOM = Buffer.from('ATOM').readInt32LE();

export function isAtom(lines: Lines): boolean {
  return lines.words.getInt32(lines.start, true) === ATOM || lines.startsWith('HETATM');
}

/** The CONECT and CRYST1 records after the last atom, or nothing if these bytes hold no atom. */
async function scan(input: Input): Promise<string[] | undefined> {
  const lines = new AtomLines(input);
  let records: string[] | undefined;
  try {
    await lines.each(() => {
      if (isAtom(lines)) records = records?.length === 0 ? records : [];
      else if (lines.startsWith('CONECT') || lines.startsWith('CRYST1')) records?.push(lines.text(0, 80));
      return true;
    });
  } catch (error) {
    if (!(error instanceof CutOff)) throw error;
  } finally {
    await input.close();
  }
  return records;
}

/** Looks ahead at what follows a file's last model. A gzip or a pipe is read through for that. */
export async function lastRecords(input: Input): Promise<string[]> {
  const { ranges, name } = input;
  if (!ranges) return (input.reopen && (await scan(await input.reopen()))) ?? [];
  for (let length = FIRST_TAIL_BYTES; ; length *= 4) {
    const start = Math.max(0, ranges.size - length);
    const tail = async function* (): AsyncGenerator<Uint8Array> {
      for (let at = start; at < ranges.size; at += FIRST_TAIL_BYTES)
        yield await ranges.read(at, FIRST_TAIL_BYTES);
    };
    const records = await scan(new Input(name, tail()));
    if (records || start === 0) return records ?? [];
  }
}
