import { APOSTROPHE, HASH, QUOTE, SEMICOLON, SPACE } from '../../text/characters.ts';
import { Fields } from '../../text/fields.ts';
import type { Lines } from '../../text/lines.ts';

const UNDERSCORE = 95;
/** Lists of chains and operators are kept whole. Anything longer is prose or reflections. */
const KEPT_TEXT = 100_000;

export interface Token {
  /** A keyword is `loop_`, `data_…` or the like. */
  kind: 'tag' | 'keyword' | 'value';
  /** In lower case, unless it is a value. */
  text: string;
}

/** Whether a line that starts here may start with a tag or a keyword. */
export function mayStartTag(bytes: Buffer, start: number): boolean {
  let at = start;
  while (bytes[at] === SPACE) at++;
  return bytes[at] === UNDERSCORE || bytes[at + 4] === UNDERSCORE;
}

/** Splits the lines of a CIF 1.1 file into tokens. */
export class CifTokens {
  readonly fields = new Fields();
  /** The next of `fields` to be read. */
  at = 0;
  readonly #lines: Lines;
  /** The text field that the current line closes. It stands for the line's first token. */
  #text: string | undefined;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  /** The next token, which stays the next until `at` moves on. */
  async peek(): Promise<Token | undefined> {
    const lines = this.#lines;
    while (this.at >= this.fields.count) {
      if (!lines.next() && !(await lines.read())) return undefined;
      if (lines.bytes[lines.start] === SEMICOLON) await this.#readText();
      else this.split();
    }
    return this.peekInLine();
  }

  /** The same, if the current line has one more. */
  peekInLine(): Token | undefined {
    if (this.at >= this.fields.count) return undefined;
    if (this.at === 0 && this.#text !== undefined) return { kind: 'value', text: this.#text };
    const text = this.fields.text(this.at);
    const kind = this.kindAt(this.at);
    return { kind, text: kind === 'value' ? text : text.toLowerCase() };
  }

  kindAt(field: number): Token['kind'] {
    const { bytes, starts, ends } = this.fields;
    const start = starts[field];
    if (start === ends[field] || (start > 0 && bytes[start - 1] > SPACE)) return 'value';
    if (bytes[start] === UNDERSCORE) return 'tag';
    return bytes[start + 4] === UNDERSCORE && /^(loop|data|save|stop)_/i.test(this.fields.text(field))
      ? 'keyword'
      : 'value';
  }

  /** Splits the current line. A quote closes only before a space, so `"O5'"` and `'it's'` are one value each. */
  split(): void {
    const { bytes, start, end } = this.#lines;
    const { starts, ends } = this.fields;
    let count = 0;
    for (let index = start; index < end; index++) {
      const first = bytes[index];
      if (first <= SPACE) continue;
      if (first === HASH) break;
      if (first === QUOTE || first === APOSTROPHE) {
        starts[count] = ++index;
        while (index < end && (bytes[index] !== first || bytes[index + 1] > SPACE)) index++;
      } else {
        starts[count] = index;
        while (bytes[++index] > SPACE);
      }
      ends[count++] = index;
    }
    if (count >= starts.length) throw this.#lines.fail(`the line has over ${starts.length - 1} values`);
    this.fields.bytes = bytes;
    this.fields.count = count;
    this.at = 0;
    this.#text = undefined;
  }

  /** Text between lines that start with semicolons is one value. */
  async #readText(): Promise<void> {
    const lines = this.#lines;
    let text = lines.text(1, KEPT_TEXT);
    for (;;) {
      if (!lines.next() && !(await lines.read())) throw lines.cutOff('the file ends inside a text field');
      if (lines.bytes[lines.start] === SEMICOLON) break;
      if (text.length < KEPT_TEXT) text += `\n${lines.text(0, KEPT_TEXT)}`;
    }
    this.split();
    this.fields.ends[0] = this.fields.starts[0];
    this.#text = text.trim();
  }
}
