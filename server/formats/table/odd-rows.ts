import { FormatError } from '../format-error.ts';
import { namedAxes } from '../frames/axes.ts';
import { grouped } from '../limits.ts';
import type { Lines } from '../text/lines.ts';
import { type Layout, NOT_A_TABLE } from './layout.ts';

/** Other formats have their lines of words and counts among their first so many lines of numbers. */
const FIRST_ROWS = 12;
const LONGEST_FOOTER = 8;

interface Tally {
  count: number;
  /** Of the first. */
  line: number;
}

/** Counts the lines of a table that give no ball, tells the user of them, and refuses a file that has too many. */
export class OddRows {
  readonly #lines: Lines;
  readonly #layout: Layout;
  readonly #commented: Tally = { count: 0, line: 0 };
  readonly #unreadable: Tally = { count: 0, line: 0 };
  #firstCause = '';
  readonly #shapeless: Tally = { count: 0, line: 0 };
  #earlyShapeless = 0;
  /** The latest unbroken run of shapeless rows, which is a footer if it ends the file. */
  #run = { from: 0, to: 0 };

  constructor(lines: Lines, layout: Layout) {
    this.#lines = lines;
    this.#layout = layout;
  }

  /** A whole row behind a comment's mark. */
  addCommented(): void {
    this.#add(this.#commented);
  }

  /** A row with text where a coordinate belongs. */
  addUnreadable(cause: string): void {
    this.#add(this.#unreadable);
    this.#firstCause ||= cause;
  }

  /** A row that has neither the table's length nor coordinates. */
  addShapeless(row: number): void {
    this.#add(this.#shapeless);
    if (row < FIRST_ROWS) this.#earlyShapeless++;
    this.#run = { from: row === this.#run.to ? this.#run.from : row, to: row + 1 };
  }

  finish(rows: number): void {
    const { notices } = this.#lines.input;
    if (this.#isOtherFormat(rows))
      throw this.#fail(this.#shapeless, `${NOT_A_TABLE}: its lines differ in kind`);
    const [unreadable, commented] = [this.#unreadable, this.#commented];
    if (unreadable.count * 2 > rows) throw this.#fail(unreadable, this.#firstCause);
    if (unreadable.count > 0) {
      const some = unreadable.count === 1 ? 'A row has' : `${grouped(unreadable.count)} rows have`;
      notices.add(`${some} text in place of a coordinate. On line ${unreadable.line}, ${this.#firstCause}.`);
    }
    if (commented.count > 0) {
      const some = commented.count === 1 ? 'a row that is' : `${grouped(commented.count)} rows that are`;
      notices.add(`Left out ${some} commented out, from line ${commented.line}.`);
    }
  }

  #isOtherFormat(rows: number): boolean {
    const { header } = this.#layout;
    if (namedAxes(header)) return false;
    const footer = this.#run.to === rows ? rows - this.#run.from : 0;
    const count = this.#shapeless.count - (footer <= LONGEST_FOOTER ? footer : 0);
    return count > 1 && (count * 5 > rows || (header.length === 0 && this.#earlyShapeless > 1));
  }

  #add(tally: Tally): void {
    tally.count++;
    tally.line ||= this.#lines.number;
  }

  #fail({ line }: Tally, cause: string): FormatError {
    return new FormatError(this.#lines.input.name, `line ${line}`, cause);
  }
}
