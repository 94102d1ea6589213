import type { Builder } from '../columns/builder.ts';
import * as characters from './characters.ts';
import { scanDecimal } from './decimal.ts';
import type { Lines } from './lines.ts';
import * as run from './run.ts';

// The engine folds a module's own constants into hot loops, but not imported ones.
const { APOSTROPHE, HASH, LINE_FEED, POINT, QUESTION_MARK, QUOTE, SPACE, ZERO } = characters;
const { RUN_BYTES, RUN_ROWS, runBytes: bytes, runNumbers: numbers, runSpans: spans } = run;

/** What a field must hold for its row to be plain. */
const [REQUIRED_NUMBER, OPTIONAL_NUMBER, SAME_NUMBER, TEXT] = [0, 1, 2, 3];

/** A run of fewer rows does not pay for its start, and the next so many lines are then left to the caller. */
const [SHORT_RUN, PAUSE_LINES] = [6, 24];

/** Where the line feed after the last run's rows is. */
let runEnd = 0;

/** Where one field of each row goes. Without a builder the field is passed over, unless it `isSame`. */
export interface Target {
  field: number;
  builder?: Pick<Builder, 'numbers' | 'texts'>;
  /** Whether a row is not plain without this number. */
  isRequired?: boolean;
  /** Whether a plain row must have here the number `same` that `add` is given, such as its model's. */
  isSame?: boolean;
}

export interface Grammar {
  /** A space means any run of them. */
  delimiter: number;
  point: number;
  /** Whose quotes count. In CIF, `.` and `?` are also missing values, and `#` starts a comment. */
  quoting?: 'CSV' | 'CIF';
  /** Whether a line that starts here may be something other than a row. */
  mayBeOther?(bytes: Buffer, start: number): boolean;
}

/**
 * The short cut for most large files. It scans a run of lines that have arrived, for as long as each has just one
 * ordinary value for each field, and then fills a column at a time. Any other line is left to the caller.
 */
export class PlainRows {
  readonly #lines: Lines;
  readonly #targets: readonly Target[];
  readonly #grammar: Grammar;
  readonly #kinds: Uint8Array;
  #pause = PAUSE_LINES;

  constructor(lines: Lines, width: number, targets: readonly Target[], grammar: Grammar) {
    this.#lines = lines;
    this.#targets = targets;
    this.#grammar = grammar;
    this.#kinds = new Uint8Array(width).fill(TEXT);
  }

  /** Takes up to `most` rows, and gives their number. */
  add(most: number, same = 0): number {
    if (this.#pause-- > 0 || most < SHORT_RUN || !this.#findKinds()) return 0;
    const lines = this.#lines;
    const start = lines.end + 1;
    const end = lines.bytes.lastIndexOf(LINE_FEED, start + RUN_BYTES - 1) + 1;
    const length = lines.bytes.copy(bytes, 0, start, end);
    const room = Math.min(RUN_ROWS, Math.floor(numbers.length / this.#kinds.length));
    const rows = scanRows(length, Math.min(most, room), room, this.#kinds, this.#grammar, same);
    this.#pause = rows < Math.min(SHORT_RUN, room) ? PAUSE_LINES : 0;
    if (rows === 0) return 0;
    for (const { field, builder } of this.#targets) {
      const first = field * room;
      if (this.#kinds[field] !== TEXT) builder?.numbers?.pushAll(numbers.subarray(first, first + rows));
      else builder?.texts?.addRun(first, rows);
    }
    lines.pass(rows, start + runEnd);
    return rows;
  }

  /** Says whether every builder knows by now what it gathers. */
  #findKinds(): boolean {
    return this.#targets.every(({ field, builder, isRequired, isSame }) => {
      if (isSame) this.#kinds[field] = SAME_NUMBER;
      else this.#kinds[field] = builder?.numbers ? (isRequired ? REQUIRED_NUMBER : OPTIONAL_NUMBER) : TEXT;
      return !builder || builder.numbers || builder.texts;
    });
  }
}

/** Puts each field's values `room` apart in the run's numbers or spans, and gives how many rows were plain. */
function scanRows(
  end: number,
  most: number,
  room: number,
  kinds: Uint8Array,
  grammar: Grammar,
  same: number,
): number {
  const { mayBeOther } = grammar;
  const delimiter = grammar.delimiter | 0;
  const point = grammar.point | 0;
  const isCif = grammar.quoting === 'CIF';
  const last = kinds.length - 1;
  let index = 0;
  let rows = 0;
  for (; rows < most && index < end && !mayBeOther?.(bytes, index); rows++) {
    for (let field = 0, slot = rows; field <= last; field++, slot = (slot + room) | 0) {
      let byte = bytes[index];
      while (byte === SPACE) byte = bytes[++index];
      const kind = kinds[field];
      const first = index;
      if (isCif && kind !== SAME_NUMBER && isMissing(byte, bytes[index + 1])) {
        numbers[slot] = Number.NaN;
        spans[2 * slot] = spans[2 * slot + 1] = index++;
      } else if (kind === TEXT) {
        for (let next = byte; next >= SPACE && next !== delimiter; next = bytes[index])
          index = (index + 1) | 0;
        spans[2 * slot] = first;
        spans[2 * slot + 1] = index;
        if (delimiter !== SPACE && index > first && bytes[index - 1] === SPACE) return rows;
        if (byte <= APOSTROPHE && !tidyText(slot, grammar)) return rows;
      } else {
        // Text such as 007 is no number.
        if (byte === ZERO && (bytes[index + 1] - ZERO) >>> 0 <= 9) return rows;
        index = scanDecimal(bytes, index, RUN_BYTES, point, numbers, slot);
        const value = numbers[slot];
        if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
          if (index > first || kind !== OPTIONAL_NUMBER || delimiter === SPACE) return rows;
        } else if (kind === SAME_NUMBER && value !== same) return rows;
      }
      if (field === last) while (bytes[index] === SPACE) index++;
      if (bytes[index++] !== (field === last ? LINE_FEED : delimiter)) return rows;
    }
    runEnd = index - 1;
  }
  return rows;
}

function isMissing(byte: number, next: number): boolean {
  return (byte === QUESTION_MARK || byte === POINT) && next <= SPACE;
}

/** Takes the quotes from a text that starts with a mark, and says whether it is plain then. */
function tidyText(slot: number, { delimiter, quoting }: Grammar): boolean {
  const [start, end] = [spans[2 * slot], spans[2 * slot + 1]];
  if (start === end) return delimiter !== SPACE;
  const mark = bytes[start];
  if (mark === HASH) return quoting !== 'CIF';
  if (!(mark === QUOTE && quoting) && !(mark === APOSTROPHE && quoting === 'CIF')) return true;
  let closing = start + 1;
  while (closing < end && bytes[closing] !== mark) closing++;
  spans[2 * slot] = start + 1;
  spans[2 * slot + 1] = closing;
  const isPadded = bytes[start + 1] === SPACE || bytes[closing - 1] === SPACE;
  return closing === end - 1 && !isPadded && !(closing === start + 2 && isMissing(bytes[start + 1], SPACE));
}
