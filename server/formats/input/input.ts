import { CutOff, FormatError, type Place } from '../format-error.ts';
import { MAX_FILE_BYTES } from '../limits.ts';

/** A cursor over a stream of bytes. It waits for no more than it is asked for. */
export class Input implements Place {
  readonly name: string;
  /** What the user should know about the file, a sentence each. */
  readonly notices = new Set<string>();
  /** The bytes that have arrived and are not yet taken. */
  bytes: Buffer = Buffer.alloc(0);
  /** Where `bytes` starts in the stream. */
  offset = 0;
  /** Whether the stream broke off, as a gzip does that is still being written. */
  broken = false;
  /** Whether the stream ends in a checksum, and so must be read to its end. */
  checked = false;
  /** Starts the same file again, where its source can. */
  reopen?: () => Promise<Input>;
  /** A reader that may need the file again calls this at its start, since a pipe's bytes must then be kept. */
  keep?: () => void;
  /** Present where the source can seek in these same bytes. Readers go through `rangesOf`. */
  ranges?: { size: number; read(offset: number, length: number): Promise<Uint8Array> };
  /** For faults that lie at no one offset. */
  readonly asWhole: Place = { fail: (cause) => new FormatError(this.name, undefined, cause) };
  /** What the source threw when a range was read, which is no fault of the file's. */
  readonly sourceErrors = new Set<unknown>();
  /** Holds what `rangesOf` has put on the disk. */
  spool?: { close(): void };
  readonly #chunks: AsyncIterator<Uint8Array>;

  constructor(name: string, chunks: AsyncIterable<Uint8Array>) {
    this.name = name;
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Waits until `bytes` holds `length` bytes, and says whether the stream had that many. */
  async fill(length: number): Promise<boolean> {
    let total = this.bytes.length;
    if (total >= length) return true;
    const pieces = total > 0 ? [this.bytes] : [];
    while (total < length) {
      const { done, value } = await this.#chunks.next();
      if (done) {
        this.broken ||= value === 'broken';
        break;
      }
      pieces.push(Buffer.from(value.buffer, value.byteOffset, value.length));
      total += value.length;
    }
    this.bytes = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    if (this.offset + total > MAX_FILE_BYTES)
      throw this.fail(`the file is over the limit of ${MAX_FILE_BYTES / 1e9} GB`);
    return total >= length;
  }

  /** Takes bytes that have already arrived. */
  advance(length: number): Buffer {
    const taken = this.bytes.subarray(0, length);
    this.bytes = this.bytes.subarray(length);
    this.offset += taken.length;
    return taken;
  }

  /** Takes exactly `length` bytes. `part` names them if the file ends first. */
  async take(length: number, part: string): Promise<Buffer> {
    if (!(await this.fill(length))) throw this.cutOff(`the file ends inside ${part}`);
    return this.advance(length);
  }

  async skip(length: number, part: string): Promise<void> {
    for (let left = length; left > 0; left -= this.advance(left).length) {
      if (!(await this.fill(1))) throw this.cutOff(`the file ends inside ${part}`);
    }
  }

  /** Takes everything that is left, as it arrives. */
  async *rest(): AsyncGenerator<Buffer> {
    while (await this.fill(1)) yield this.advance(this.bytes.length);
  }

  fail(cause: string): FormatError {
    return new FormatError(this.name, `offset ${this.offset}`, cause);
  }

  cutOff(cause: string): CutOff {
    return new CutOff(this.name, `offset ${this.offset + this.bytes.length}`, cause);
  }

  async close(): Promise<void> {
    this.spool?.close();
    this.spool = undefined;
    await this.#chunks.return?.();
  }
}
