import { MAX_COLUMNS } from '../limits.ts';
import { decodeText, QUOTE, SPACE } from './characters.ts';

/** The fields of one line, as ranges of its bytes without the spaces around them. */
export class Fields {
  bytes: Buffer = Buffer.alloc(0);
  /** Fields past the limit on columns are counted but not kept. */
  count = 0;
  readonly starts = new Int32Array(MAX_COLUMNS + 1);
  readonly ends = new Int32Array(MAX_COLUMNS + 1);

  /** Splits at runs of spaces and tabs. The byte at `end` must be one of those or a line feed. */
  splitWords(bytes: Buffer, start: number, end: number): void {
    const { starts, ends } = this;
    let count = 0;
    for (let index = start; index < end; index++) {
      if (bytes[index] <= SPACE) continue;
      starts[count] = index;
      while (bytes[++index] > SPACE);
      ends[count++] = index;
    }
    this.bytes = bytes;
    this.count = count;
  }

  /**
   * Splits a table's row, with quotes as in RFC 4180. A space as the delimiter means any run of spaces and tabs.
   * Returns false if a quote is still open at `end`; otherwise doubled quotes are undone in place.
   */
  splitRow(bytes: Buffer, start: number, end: number, delimiter: number): boolean {
    const { starts, ends } = this;
    const spaced = delimiter === SPACE;
    let doubled: number[] | undefined;
    let count = 0;
    this.bytes = bytes;
    for (let index = start; index <= end; index++) {
      while (index < end && bytes[index] <= SPACE && (spaced || bytes[index] !== delimiter)) index++;
      if (spaced && index === end) break;
      let first = index;
      let closing = -1;
      if (bytes[index] === QUOTE) {
        closing = closingQuote(bytes, index + 1, end);
        if (closing < 0) return false;
        index = closing;
      }
      if (spaced) while (bytes[index] > SPACE) index++;
      else while (index < end && bytes[index] !== delimiter) index++;
      let last = index;
      while (last > first && bytes[last - 1] <= SPACE) last--;
      if (closing >= 0 && last === closing + 1) {
        if (bytes.indexOf(QUOTE, ++first) < --last) doubled = [...(doubled ?? []), count];
        while (first < last && bytes[first] <= SPACE) first++;
        while (last > first && bytes[last - 1] <= SPACE) last--;
      }
      starts[count] = first;
      ends[count++] = last;
      if (count > MAX_COLUMNS) break;
    }
    this.count = count;
    if (doubled) for (const field of doubled) ends[field] = undouble(bytes, starts[field], ends[field]);
    return true;
  }

  /** Adds empty fields up to `count`. */
  padTo(count: number): void {
    this.starts.fill(0, this.count, count);
    this.ends.fill(0, this.count, count);
    this.count = count;
  }

  text(field: number): string {
    return field < this.count ? decodeText(this.bytes, this.starts[field], this.ends[field]) : '';
  }

  texts(): string[] {
    return Array.from({ length: Math.min(this.count, this.starts.length) }, (_, field) => this.text(field));
  }
}

function closingQuote(bytes: Buffer, start: number, end: number): number {
  for (let index = start; index < end; index++) {
    if (bytes[index] !== QUOTE) continue;
    if (bytes[index + 1] !== QUOTE) return index;
    index++;
  }
  return -1;
}

function undouble(bytes: Buffer, start: number, end: number): number {
  let written = start;
  for (let index = start; index < end; index++) {
    if (bytes[index] === QUOTE) index++;
    bytes[written++] = bytes[index];
  }
  return written;
}
