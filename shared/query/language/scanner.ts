import { type Place, QueryError } from '../query-error.ts';

/** Of brackets, `not`, `within` and `same` inside each other. */
const MAX_QUERY_DEPTH = 32;

export const UNSIGNED = String.raw`(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?`;
export const NUMBER = `[+−-]?${UNSIGNED}`;
/** Holds where a word has ended. */
export const WORD_END = /(?![^\s()[\]<>=!&|,~≤≥≠"`])/y;
/** Names of atoms hold primes, signs and wildcards, so only what means something else ends a word. */
const WORD = /(?:[^\s()[\]<>=!&|,≤≥≠`]|\[!?[^\s[\],"']+\])+/y;
/** Phones and word processors curl quotes. */
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '”': '”', '„': '“', '‘': '’' };

/** A word or a quoted text. */
export interface Value extends Place {
  text: string;
  quoted: boolean;
}

/** Matches whole words in any letter case. */
export function keywords(alternatives: string): RegExp {
  return new RegExp(`(?:${alternatives})${WORD_END.source}`, 'iy');
}

/** A place in a query. There is no list of tokens, since `-` and `*` are part of a name or not by context. */
export class Scanner {
  readonly text: string;
  at = 0;
  #depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Moves past spaces, and says where the next thing starts. */
  start(): number {
    while (/\s/.test(this.text.charAt(this.at))) this.at++;
    return this.at;
  }

  /** The pattern must be sticky. */
  peek(pattern: RegExp, at = this.start()): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(this.text)?.[0];
  }

  take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    this.at += found?.length ?? 0;
    return found;
  }

  expect(pattern: RegExp, wanted: string): string {
    return this.take(pattern) ?? this.unexpected(wanted);
  }

  unexpected(wanted: string): never {
    const from = this.start();
    const found = this.peek(WORD) ?? this.text.charAt(from);
    const cause = found ? `Expected ${wanted}, but found ${cite(found)}.` : `Expected ${wanted} at the end.`;
    throw new QueryError(cause, { from, to: from + found.length });
  }

  nested<Result>(parse: () => Result): Result {
    if (++this.#depth > MAX_QUERY_DEPTH) {
      const place = { from: this.at - 1, to: this.at };
      throw new QueryError(`A query can be nested at most ${MAX_QUERY_DEPTH} deep.`, place);
    }
    const result = parse();
    this.#depth--;
    return result;
  }

  /** A backslash takes the next quote or backslash as it is. */
  #quoted(closing: string): Value {
    const from = this.at;
    let text = '';
    for (let at = from + 1; at < this.text.length; at++) {
      if (this.text[at] === closing) {
        this.at = at + 1;
        return { text, quoted: true, from, to: this.at };
      }
      if (this.text[at] === '\\' && [closing, '\\'].includes(this.text[at + 1])) at++;
      text += this.text[at];
    }
    throw new QueryError(`The closing ${closing} is missing.`, { from, to: this.text.length });
  }

  backquoted(): Value | undefined {
    return this.text[this.start()] === '`' ? this.#quoted('`') : undefined;
  }

  value(): Value | undefined {
    const from = this.start();
    const closing = CLOSING_QUOTES[this.text.charAt(from)];
    if (closing) return this.#quoted(closing);
    const text = this.take(WORD);
    return text === undefined ? undefined : { text, quoted: false, from, to: this.at };
  }
}

/** A user's text inside a message: short, and with nothing that a terminal would obey. */
export function cite(text: string): string {
  return `"${(text.length > 60 ? `${text.slice(0, 60)}…` : text).replace(/\p{Cc}/gu, ' ')}"`;
}
