import { isFlat } from '#shared/data/description';
import type { Column } from '#shared/data/frame';
import { NumberList } from '../columns/number-list.ts';
import { ValueBuilder } from '../columns/value-builder.ts';
import { quote } from '../format-error.ts';
import { checkSize, checkStillSize, grouped } from '../limits.ts';
import type { Hindsight } from '../reader.ts';
import { HASH, QUOTE, SPACE, words } from '../text/characters.ts';
import { meansMissing } from '../text/decimal.ts';
import { Fields } from '../text/fields.ts';
import type { Lines } from '../text/lines.ts';
import { isNumeral, parseUnambiguous, parseWritten, plainNumeral } from '../text/notation.ts';
import { PlainRows } from '../text/plain-rows.ts';
import type { Layout } from './layout.ts';
import { OddRows } from './odd-rows.ts';
import { mayBeName, mayStartComment } from './sample.ts';

const TOTAL = /^(grand )?(totals?|sum|summe|gesamt):?$/i;
const TOTAL_STARTS = ['gra', 'tot', 'sum', 'ges'].map((start) => Buffer.from(start).readIntBE(0, 3));

function mayStartTotal(bytes: Buffer, at: number): boolean {
  const letters = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2] | 0x202020;
  return letters >= 0x670000 && TOTAL_STARTS.includes(letters);
}

/** Whether a line may be a comment or a row of totals. */
function mayBeOther(bytes: Buffer, start: number): boolean {
  let at = start;
  while (bytes[at] === SPACE || bytes[at] === QUOTE) at++;
  return mayStartComment(bytes[at]) || mayStartTotal(bytes, at);
}

/** Gathers a table's rows into columns. */
export class TableRows {
  readonly fields: Fields;
  readonly #lines: Lines;
  readonly #layout: Layout;
  /** The fields that hold x, y and z. */
  readonly #axes: number[];
  readonly #coordinates = [new NumberList(), new NumberList(), new NumberList()];
  /** The other fields, each with its builder. */
  readonly #others: number[];
  #builders: ValueBuilder[] = [];
  #plain: PlainRows | undefined;
  readonly #flat: boolean;
  readonly #oddRows: OddRows;
  #count = 0;
  /** Of the rows that have been taken: their number, and the sum of their coordinates. */
  readonly #taken = { count: 0, sum: 0 };
  /** By the column's name. */
  readonly #strays = new Map<string, { count: number; first: string }>();
  readonly #hindsight: Hindsight;
  /** Each row labelled as a total costs a pass over the others, so only the first few are looked into. */
  #labelsLeft = 8;

  constructor(lines: Lines, layout: Layout, hindsight: Hindsight) {
    this.#hindsight = hindsight;
    this.fields = new Fields(layout.notation.point);
    this.#lines = lines;
    this.#layout = layout;
    this.#flat = isFlat(layout);
    this.#oddRows = new OddRows(lines, layout);
    this.#axes = layout.axes.slice(0, this.#flat ? 2 : 3).map((axis) => layout.names.indexOf(axis));
    this.#others = [...layout.names.keys()].filter((field) => !this.#axes.includes(field));
    this.#startBatch();
  }

  /** The rows that have not been taken. */
  get waiting(): number {
    return this.#count - this.#taken.count;
  }

  #startBatch(): void {
    const layout = this.#layout;
    const isText = (field: number): boolean | undefined => this.#hindsight.isText.get(layout.names[field]);
    this.#builders = this.#others.map((field) => new ValueBuilder(layout.notation, isText(field), true));
    const targets = [
      ...this.#axes.map((field, axis) => ({
        field,
        builder: { numbers: this.#coordinates[axis] },
        isRequired: true,
      })),
      ...this.#others.map((field, at) => ({ field, builder: this.#builders[at] })),
    ];
    const { delimiter, notation, names } = layout;
    const grammar = { delimiter, point: notation.point, quoting: 'CSV', mayBeOther } as const;
    if (notation.point !== delimiter)
      this.#plain = new PlainRows(this.#lines, names.length, targets, grammar);
  }

  /** Says about how many rows the batch that now starts will have. */
  expect(rows: number): void {
    for (const axis of this.#axes.keys()) this.#coordinates[axis].reserve(rows);
  }

  /** Adds the row that `fields` holds. */
  add(): void {
    const { fields } = this;
    const { names } = this.#layout;
    const uneven = fields.count !== names.length;
    if (uneven && !this.#evenOut()) return;
    let x = fields.number(this.#axes[0]);
    let y = fields.number(this.#axes[1]);
    let z = this.#flat ? 0 : fields.number(this.#axes[2]);
    if (Number.isNaN(x + y + z)) {
      if (!uneven && this.#isFiller()) return;
      [x, y, z = 0] = this.#unusualCoordinates();
      // Such a row is left out, and its words must not turn columns of numbers into text.
      if (Number.isNaN(x + y + z)) {
        fields.count = 0;
        fields.padTo(names.length);
        if (uneven) this.#oddRows.addShapeless(this.#count);
      }
    }
    if (this.#isTotal(x + y + z)) return;
    this.#coordinates[0].push(x);
    this.#coordinates[1].push(y);
    if (!this.#flat) this.#coordinates[2].push(z);
    const others = this.#others;
    const builders = this.#builders;
    for (let index = 0; index < others.length; index++) builders[index].add(fields, others[index]);
    this.#count++;
    checkSize(this.#lines, this.waiting, names.length);
    if (this.#count * names.length > 2 ** 24 + 16 * this.#lines.input.offset) {
      throw this.#lines.fail(
        `the rows hold far fewer values than the header's ${grouped(names.length)} columns`,
      );
    }
  }

  /** Takes a line that starts with a comment's mark of so many bytes. It may be a row whose name starts so. */
  addMarked(mark: number): void {
    const { fields } = this;
    const { bytes, start, end } = this.#lines;
    const named = mayBeName(bytes, start, mark);
    if (!fields.splitRow(bytes, named ? start : start + mark, end, this.#layout.delimiter)) return;
    if (fields.count !== this.#layout.names.length) return;
    const cells = fields.texts();
    if (!named && this.#hasCoordinates(cells, 1)) this.#oddRows.addCommented();
    // One that lacks a coordinate is counted as skipped, as any other row would be.
    if (named && this.#axes.some((field) => isNumeral(cells[field]))) this.add();
  }

  /** Whether a line would be a whole row if its quotes meant nothing. */
  resemblesRow(line: string): boolean {
    const { delimiter, names } = this.#layout;
    const cells = delimiter === SPACE ? words(line) : line.split(String.fromCharCode(delimiter));
    const bare = cells.map((cell) => cell.replaceAll('"', ''));
    return cells.length >= names.length && this.#hasCoordinates(bare, 0);
  }

  #hasCoordinates(cells: readonly string[], from: number): boolean {
    return this.#axes.every((field) => field < from || isNumeral(cells[field]));
  }

  /** Adds the following rows for as long as they hold only ordinary values. */
  addPlain(mostWaiting: number): void {
    this.#count += this.#plain?.add(mostWaiting - this.waiting) ?? 0;
  }

  /** Gives the waiting rows. A column that has turned out to be text stays so. */
  take(isLast: boolean): Map<string, Column> {
    const { names, axes } = this.#layout;
    checkStillSize(this.#lines, this.#count);
    if (isLast) this.#oddRows.finish(this.#count);
    else for (const values of this.#coordinates) this.#taken.sum += values.sum();
    this.#taken.count = this.#count;
    const columns = new Map(
      names.map((name, field): [string, Column] => [
        name,
        axes.includes(name)
          ? { kind: 'number', values: this.#coordinates[axes.indexOf(name)].floats() }
          : this.#builders[this.#others.indexOf(field)].finish(),
      ]),
    );
    const hindsight = this.#hindsight;
    for (const [index, { strays, respelled }] of this.#builders.entries()) {
      const name = names[this.#others[index]];
      const isText = columns.get(name)?.kind === 'text';
      // Codes such as 250.0 and 250.00 differ, and keeping every number's spelling would slow all other tables.
      hindsight.isLate ||= respelled || (isText && hindsight.isText.get(name) === false);
      hindsight.isText.set(name, isText);
      const earlier = this.#strays.get(name);
      if (strays)
        this.#strays.set(name, { ...strays, ...earlier, count: strays.count + (earlier?.count ?? 0) });
    }
    for (const [name, { count, first }] of isLast ? this.#strays : []) {
      const cells = count === 1 ? quote(first) : `${grouped(count)} cells such as ${quote(first)}`;
      this.#lines.input.notices.add(`Took ${cells} among the numbers of ${quote(name)} as missing.`);
    }
    this.#startBatch();
    return columns;
  }

  /** Gives a row of another length the header's, and says whether it is data. */
  #evenOut(): boolean {
    const { fields } = this;
    const { bytes, starts, ends, count } = fields;
    const { names, delimiter } = this.#layout;
    const spaced = delimiter === SPACE;
    // Each scan of a PTS file starts with its number of points.
    if (count === 0 || (count === 1 && (starts[0] === ends[0] || (spaced && /^\d+$/.test(fields.text(0))))))
      return false;
    let used = count;
    while (used > names.length && starts[used - 1] === ends[used - 1]) used--;
    const extra = used > names.length && bytes[starts[names.length]] !== HASH;
    if (Number.isNaN(fields.number(Math.min(this.#axes[0], count - 1))) && this.#isFiller()) return false;
    // With only spaces between them, there is no telling which value is missing.
    if (extra || (spaced && count < names.length)) {
      if (
        fields.texts().filter(isNumeral).length >= this.#axes.length &&
        (extra || !this.#lines.unterminated)
      ) {
        throw this.#lines.fail(`the row has ${used} values, but the table has ${names.length} columns`);
      }
      fields.count = 0;
    }
    fields.padTo(names.length);
    return true;
  }

  /** A spreadsheet's row of sums is known by its label and by its values together. */
  #isTotal(sum: number): boolean {
    const { fields } = this;
    if (fields.ends[0] - fields.starts[0] < 3 || !mayStartTotal(fields.bytes, fields.starts[0])) return false;
    if (this.#labelsLeft === 0 || this.#count < 2 || !TOTAL.test(fields.text(0))) return false;
    this.#labelsLeft--;
    const above = this.#coordinates.reduce((total, values) => total + values.sum(), this.#taken.sum);
    if (!(Math.abs(sum - above) <= 1e-3 * Math.abs(sum))) return false;
    this.#lines.input.notices.add('Left out the row of totals.');
    return true;
  }

  /** An empty row, or the header again where files were joined. */
  #isFiller(): boolean {
    const cells = this.fields.texts();
    const { header } = this.#layout;
    if (cells.length === 0) return false;
    return (
      !cells.some(Boolean) ||
      (header.length > 0 && cells.join('').replace(/\s/g, '') === header.join('').replace(/\s/g, ''))
    );
  }

  #unusualCoordinates(): number[] {
    const { names, notation } = this.#layout;
    let unreadable = false;
    return this.#axes.map((field) => {
      const text = plainNumeral(this.fields.text(field));
      if (meansMissing(text)) return Number.NaN;
      const written = parseWritten(text, notation);
      const value = Number.isNaN(written) ? parseUnambiguous(text) : written;
      if (!Number.isNaN(value) || unreadable) return value;
      if (isNumeral(text))
        throw this.#lines.fail(
          `${quote(text)} could have a decimal mark or grouped thousands; save the numbers without groups`,
        );
      unreadable = true;
      this.#oddRows.addUnreadable(`${quote(names[field])} is ${quote(text)}, which is not a number`);
      return value;
    });
  }
}
