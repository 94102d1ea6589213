import type { Input } from '../input/input.ts';

/** How far back a repeat can reach. */
const WINDOW = 8192;
/** The most that one step reads, and writes. */
const LONGEST_STEP = 33;
const LONGEST_REPEAT = 264;
const PIECE_BYTES = 2 ** 18;

/** Expands the steps that start before `end`, while there is room. Gives how far it read and wrote, or nothing for damage. */
function expandSteps(
  packed: Uint8Array,
  end: number,
  plain: Uint8Array,
  start: number,
): number[] | undefined {
  let read = 0;
  let written = start;
  while (read < end && written + LONGEST_REPEAT <= plain.length) {
    const control = packed[read++];
    if (control < 32) {
      for (let left = control + 1; left > 0; left--) plain[written++] = packed[read++];
      continue;
    }
    const repeated = 2 + (control >> 5) + (control >> 5 === 7 ? packed[read++] : 0);
    let from = written - ((control & 31) << 8) - packed[read++] - 1;
    if (!(from >= 0)) return undefined;
    for (let left = repeated; left > 0; left--) plain[written++] = plain[from++];
  }
  return [read, written];
}

/** Expands the input's next `packedLength` bytes of LZF, which must give exactly `length`. */
export async function* expandLzf(
  input: Input,
  packedLength: number,
  length: number,
): AsyncGenerator<Uint8Array> {
  const damaged = (): Error => input.fail('the compressed data is damaged');
  let window = new Uint8Array();
  let total = 0;
  for (let left = packedLength; left > 0; ) {
    if (!(await input.fill(Math.min(left, PIECE_BYTES))))
      throw input.cutOff('the file ends inside the compressed data');
    const { bytes } = input;
    const plain = new Uint8Array(WINDOW + LONGEST_REPEAT + Math.min(length, PIECE_BYTES));
    plain.set(window);
    const end = bytes.length >= left ? left : bytes.length - LONGEST_STEP;
    const [read = Infinity, written = 0] = expandSteps(bytes, end, plain, window.length) ?? [];
    left -= read;
    total += written - window.length;
    if (left < 0 || total > length) throw damaged();
    input.advance(read);
    yield plain.subarray(window.length, written);
    window = plain.subarray(Math.max(0, written - WINDOW), written);
  }
  if (total < length) throw damaged();
}
