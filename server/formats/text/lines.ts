import { CutOff, FormatError, type Place } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { MAX_LINE_BYTES } from '../limits.ts';
import { decodeText, LINE_FEED, RETURN, SPACE } from './characters.ts';

/** Small enough to stay in the cache between its copy and its scan. */
const BLOCK_BYTES = 2 ** 16;

/** Scans lines without making strings of them. Hot loops use `each`, which waits only once a block. */
export class Lines implements Place {
  /** Whole lines, each ended by a line feed. A reader may overwrite the current line, and must not keep them. */
  bytes: Buffer = Buffer.alloc(0);
  /** The same bytes, with a word of zeros after them. */
  words = new DataView(this.bytes.buffer);
  start = 0;
  end = -1;
  /** Of the current line, from 1. */
  number: number;
  readonly input: Input;
  #unfinished: Buffer[] = [];
  /** Blocks take turns in these two, which then stay in the cache. */
  readonly #stores = [new ArrayBuffer(0), new ArrayBuffer(0)];
  #afterReturn = false;
  #endAdded = false;

  constructor(input: Input, linesBefore = 0) {
    this.input = input;
    this.number = linesBefore;
  }

  /** Moves to the next line if it has already arrived. */
  next(): boolean {
    if (this.end + 1 >= this.bytes.length) return false;
    this.start = this.end + 1;
    this.end = this.bytes.indexOf(LINE_FEED, this.start);
    this.number++;
    return true;
  }

  /** Moves to the next line, and says whether there is one. */
  async read(): Promise<boolean> {
    return this.next() || ((await this.#load(this.end + 1)) && this.next());
  }

  /** Visits line after line until `visit` returns false, and says whether it did before the file's end. */
  async each(visit: () => boolean): Promise<boolean> {
    while (this.#eachArrived(visit)) if (!(await this.#load(this.end + 1))) return false;
    return true;
  }

  /** A loop of its own, since the engine optimises one poorly inside an async function. */
  #eachArrived(visit: () => boolean): boolean {
    while (this.next()) if (!visit()) return false;
    return true;
  }

  /** Moves to the next line that is not blank. */
  async readFilled(): Promise<boolean> {
    while (this.next() || (await this.read())) if (!this.blank) return true;
    return false;
  }

  /** Moves past `count` lines that were read straight from `bytes`, to the line feed at `end`. */
  pass(count: number, end: number): void {
    this.start = this.end = end;
    this.number += count;
  }

  /** Makes the current line the next one again. */
  back(): void {
    this.end = this.start - 1;
    this.number--;
  }

  /** The next line's text. `part` names it if the file ends first. */
  async expect(part: string): Promise<string> {
    if (!(await this.read())) throw this.cutOff(`the file ends before ${part}`);
    return this.text();
  }

  /** Makes the next line part of the current one. */
  async join(): Promise<boolean> {
    if (this.end + 1 >= this.bytes.length && !(await this.#load(this.start))) return false;
    this.end = this.bytes.indexOf(LINE_FEED, this.end + 1);
    this.number++;
    return true;
  }

  /** A copy of the lines ahead: about `length` bytes of them. */
  async peek(length: number): Promise<Buffer> {
    await this.input.fill(length);
    while (this.bytes.length - this.end <= length && (await this.#load(this.end + 1)));
    const last = this.bytes.indexOf(LINE_FEED, this.end + length);
    return Buffer.from(this.bytes.subarray(this.end + 1, last < 0 ? undefined : last + 1));
  }

  get blank(): boolean {
    for (let index = this.start; index < this.end; index++) if (this.bytes[index] > SPACE) return false;
    return true;
  }

  /** Whether the file stops in this line, before its line end. */
  get unterminated(): boolean {
    return this.#endAdded && this.end + 1 === this.bytes.length;
  }

  /** The line, or the given columns of it, counted from 0. */
  text(from = 0, to = this.end - this.start): string {
    return decodeText(this.bytes, this.start + from, Math.min(this.start + to, this.end));
  }

  startsWith(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if (this.bytes[this.start + index] !== word.charCodeAt(index)) return false;
    }
    return true;
  }

  /** A line that stops short of its end is wrong only because the file was cut there. */
  fail(cause: string): FormatError {
    return this.unterminated
      ? this.cutOff(cause)
      : new FormatError(this.input.name, `line ${this.number}`, cause);
  }

  cutOff(cause: string): CutOff {
    return new CutOff(this.input.name, `line ${this.number}`, cause);
  }

  /** A format may change the text as it arrives. The pieces together are whole lines. */
  protected prepare(pieces: Buffer[]): Buffer[] {
    return pieces;
  }

  /** Appends at least one line, and drops the bytes before `keep`. */
  async #load(keep: number): Promise<boolean> {
    const arrived = await this.#wholeLines();
    if (arrived.length === 0) return false;
    const pieces = [this.bytes.subarray(keep), ...this.prepare(arrived)];
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const stores = this.#stores.reverse();
    if (stores[0].byteLength < length + 4) stores[0] = new ArrayBuffer(length + 4 + (length >> 3));
    [this.bytes, this.words] = [Buffer.from(stores[0], 0, length), new DataView(stores[0])];
    this.words.setInt32(length, 0);
    pieces.reduce((filled, piece) => filled + piece.copy(this.bytes, filled), 0);
    this.start -= keep;
    this.end -= keep;
    return true;
  }

  async #wholeLines(): Promise<Buffer[]> {
    const pieces = this.#unfinished;
    this.#unfinished = [];
    let length = pieces[0]?.length ?? 0;
    while (await this.input.fill(1)) {
      const chunk = this.#withLineFeeds(this.input.advance(BLOCK_BYTES));
      const whole = chunk.lastIndexOf(LINE_FEED) + 1;
      if (whole > 0) {
        this.#unfinished = [chunk.subarray(whole)];
        return [...pieces, chunk.subarray(0, whole)];
      }
      pieces.push(chunk);
      length += chunk.length;
      if (length > MAX_LINE_BYTES) {
        const cause = `the line is over the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB`;
        throw new FormatError(this.input.name, `line ${this.number + 1}`, cause);
      }
    }
    if (this.input.broken) throw this.cutOff('the gzip is cut off');
    if (length === 0) return [];
    this.#endAdded = true;
    return [...pieces, Buffer.of(LINE_FEED)];
  }

  /** Turns Windows and old Mac line ends into line feeds. */
  #withLineFeeds(chunk: Buffer): Buffer {
    let afterReturn = this.#afterReturn;
    if (!afterReturn && !chunk.includes(RETURN)) return chunk;
    const plain = Buffer.allocUnsafe(chunk.length);
    let length = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (byte !== LINE_FEED || !afterReturn) plain[length++] = byte === RETURN ? LINE_FEED : byte;
      afterReturn = byte === RETURN;
    }
    this.#afterReturn = afterReturn;
    return plain.subarray(0, length);
  }
}
