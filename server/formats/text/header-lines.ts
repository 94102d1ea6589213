import { FormatError, type Place } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { MAX_HEADER_BYTES } from '../limits.ts';
import { decodeText, LINE_FEED, RETURN, words } from './characters.ts';

/** Reads a text header line by line, and leaves the input at the data after it, which may be binary. */
export class HeaderLines implements Place {
  number = 0;
  readonly #input: Input;
  /** Settled by the first line, since binary data may start with a line feed. */
  #returnAlone: boolean | undefined;

  constructor(input: Input) {
    this.#input = input;
  }

  /** The words of the next line. */
  async read(): Promise<string[]> {
    const input = this.#input;
    this.number++;
    let length = 0;
    for (; input.bytes[length] !== LINE_FEED && input.bytes[length] !== RETURN; ) {
      if (input.offset + length > MAX_HEADER_BYTES) throw this.fail('the header does not end within 1 MiB');
      if (length < input.bytes.length) length++;
      else if (!(await input.fill(length + 1))) throw this.fail('the file ends inside its header');
    }
    const line = input.advance(length + 1);
    if (line[length] === RETURN) {
      await input.fill(1);
      this.#returnAlone ??= input.bytes[0] !== LINE_FEED;
      if (!this.#returnAlone && input.bytes[0] === LINE_FEED) input.advance(1);
    }
    return words(decodeText(line, 0, length));
  }

  fail(cause: string): FormatError {
    return new FormatError(this.#input.name, `line ${this.number}`, cause);
  }
}
