import { tmpdir } from 'node:os';
import { FormatError } from '../format-error.ts';
import type { Source } from '../reader.ts';
import { HELD_BYTES } from './ranges.ts';
import { UnnamedFile } from './unnamed-file.ts';

/** A pipe that can be opened again, from a copy of its bytes, once its reader has called `keep`. */
export class KeptPipe implements Source {
  readonly name: string;
  readonly #source: Source;
  readonly #directory: string;
  #chunks: AsyncIterator<Uint8Array> | undefined;
  /** Each gives a chunk that has arrived. */
  #copy: (() => Uint8Array)[] = [];
  #length = 0;
  #file: UnnamedFile | undefined;
  #isKept = false;

  constructor(source: Source, scratchDirectory = tmpdir()) {
    this.name = source.name;
    this.#source = source;
    this.#directory = scratchDirectory;
  }

  /** Call it near the file's start. A long pipe then waits on the disk. */
  keep(): void {
    this.#isKept = true;
  }

  async *open(): AsyncGenerator<Uint8Array> {
    if (this.#chunks && !this.#isKept)
      throw new FormatError(
        this.name,
        undefined,
        'it must be read twice, which a pipe cannot be; save it as a file',
      );
    this.#chunks ??= this.#source.open()[Symbol.asyncIterator]();
    for (let at = 0; ; at++) {
      if (at === this.#copy.length) await this.#pull(this.#chunks);
      if (at >= this.#copy.length) return;
      yield this.#copy[at]();
      if (!this.#isKept && this.#length > HELD_BYTES) [this.#copy, at] = [[], -1];
    }
  }

  closeUnlessKept(): void {
    if (!this.#isKept) this.close();
  }

  close(): void {
    this.#isKept = false;
    this.#copy = [];
    this.#file?.close();
    this.#file = undefined;
    // It may be waiting for bytes that never come, so closing cannot be waited for.
    this.#chunks?.return?.().catch(() => {});
  }

  async #pull(chunks: AsyncIterator<Uint8Array>): Promise<void> {
    const { done, value } = await chunks.next();
    if (done) return;
    const { length } = value;
    this.#length += length;
    if (!this.#isKept || this.#length <= HELD_BYTES) return void this.#copy.push(() => value);
    const file = this.#file ?? new UnnamedFile(this.#directory);
    const offset = file.size;
    this.#file = file;
    file.append([value]);
    this.#copy.push(() => file.read(offset, length));
  }
}
