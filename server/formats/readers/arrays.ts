import * as v from 'valibot';
import { ARRAY_TYPES, layoutSchema, viewValues } from '#shared/chunks/column-layout';
import { descriptionSchema } from '#shared/data/description';
import type { Column, Frame } from '#shared/data/frame';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import { checkBalls } from '#shared/sdk/arguments';
import { assembleFrame, type Balls, toColumn, type Values } from '#shared/sdk/balls';
import { completeElements } from '../atoms/complete-elements.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import type { Input } from '../input/input.ts';
import { checkSize, MAX_HELD_BYTES } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { typedTableFrame } from '../table/table-frame.ts';

export const ARRAYS_MAGIC = 'ARRAYS\x001';
/** The header becomes one string, and V8's end at 512 MiB. */
const MAX_JSON_BYTES = 500e6;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const headerSchema = v.strictObject({
  /** The SDK's `Balls`, without the arrays that follow. */
  balls: v.optional(v.looseObject({}), {}),
  arrays: v.array(
    v.pipe(
      v.strictObject({
        ...layoutSchema.entries,
        field: v.optional(v.string()),
        column: v.optional(v.pipe(v.string(), v.minLength(1), v.maxLength(1000))),
        length: count,
      }),
      v.check(
        ({ field, column }) => (field === undefined) !== (column === undefined),
        'Give field or column.',
      ),
    ),
  ),
  /** Of a table: the column that holds the ids. */
  idColumn: v.optional(v.string()),
  /** The frame has the columns and bonds of the one before, where it brings none of its own. */
  keep: v.optional(v.boolean()),
});

type Header = v.InferOutput<typeof headerSchema>;

const tableSchema = v.strictObject({ kind: v.optional(descriptionSchema.entries.kind) });

async function readHeader(input: Input): Promise<Header> {
  const start = await input.take(ARRAYS_MAGIC.length + 4, "a frame's start");
  if (start.toString('latin1', 0, ARRAYS_MAGIC.length) !== ARRAYS_MAGIC)
    throw input.fail("no frame starts here; check the lengths of the last one's arrays");
  const length = start.readUInt32LE(ARRAYS_MAGIC.length);
  if (length > MAX_JSON_BYTES) throw input.fail(`a header is over the limit of ${MAX_JSON_BYTES / 1e6} MB`);
  return parseInput(headerSchema, JSON.parse((await input.take(length, 'a header')).toString()), 'header');
}

async function readArray(input: Input, { type, labels, length }: Header['arrays'][number]): Promise<Values> {
  const size = length * ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  if (size > MAX_HELD_BYTES) throw input.fail(`an array is over the limit of ${MAX_HELD_BYTES / 1e9} GB`);
  // The copy is aligned, and holds on to none of the bytes around it.
  const values = viewValues({ type }, new Uint8Array(await input.take(size, 'an array')));
  if (!labels) return values;
  const texts = new Array<string>(length);
  for (let at = 0; at < length; at++) {
    texts[at] = labels[values[at] as number];
    if (texts[at] === undefined) throw input.fail(`an array names label ${values[at]} of ${labels.length}`);
  }
  return texts;
}

/** Columns without positions are a table, whose coordinates and roles are found as in any other. */
function toTable(
  input: Input,
  header: Header,
  given: Map<string, Values>,
  options: ReadOptions,
): ParsedFrame {
  const { kind } = parseInput(tableSchema, header.balls, 'table');
  const columns = [...given].map(([name, values]): [string, Column] => [name, toColumn(values)]);
  if (new Set([...given.values()].map(({ length }) => length)).size > 1)
    throw input.fail("the table's columns differ in length");
  const { frame, description } = typedTableFrame(input, columns, options);
  if (header.idColumn && frame.columns.has(header.idColumn)) description.roles.id = header.idColumn;
  return { frame, description: { ...description, kind: kind ?? description.kind } };
}

/** A column of atom names makes the others mean what they do in a molecule's file. */
function withAtomNames({ frame, description }: ParsedFrame): ParsedFrame {
  if (description.kind !== 'molecule' || frame.columns.get('atom')?.kind !== 'text')
    return { frame, description };
  completeElements(frame);
  const { kind, roles } = parsedMolecule(frame).description;
  if (!roles.chain && frame.columns.has('segment')) roles.chain = 'segment';
  const given = Object.entries(description.roles).filter(([, name]) => name && frame.columns.has(name));
  return { frame, description: { ...description, kind, roles: { ...roles, ...Object.fromEntries(given) } } };
}

function withKept(input: Input, frame: Frame, before: ParsedFrame): ParsedFrame {
  if (frame.x.length !== before.frame.x.length)
    throw input.fail(
      `a frame of ${frame.x.length} balls cannot keep the columns of ${before.frame.x.length}`,
    );
  const { bonds, bondOrders } = frame.bonds ? frame : before.frame;
  const columns = new Map([...before.frame.columns, ...frame.columns]);
  return { frame: { ...frame, columns, bonds, bondOrders }, description: before.description };
}

async function readFrame(input: Input, options: ReadOptions, before?: ParsedFrame): Promise<ParsedFrame> {
  const header = await readHeader(input);
  const named = header.arrays.filter(({ column }) => column);
  checkSize(input, named[0]?.length ?? 0, named.length);
  const [fields, columns] = [new Map<string, Values>(), new Map<string, Values>()];
  for (const array of header.arrays)
    (array.column ? columns : fields).set(array.column ?? array.field ?? '', await readArray(input, array));
  if (fields.size === 0 && columns.size > 0) return toTable(input, header, columns, options);
  const balls = { ...header.balls, ...Object.fromEntries(fields), columns: Object.fromEntries(columns) };
  checkBalls(balls);
  const parsed = assembleFrame(balls as Balls);
  checkSize(input, parsed.frame.x.length);
  return header.keep && before ? withKept(input, parsed.frame, before) : withAtomNames(parsed);
}

/** A script's own arrays, as they lie in its memory. docs/http.md has the layout. */
export async function* readArrays(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  let parsed: ParsedFrame | undefined;
  while (await input.fill(1)) {
    parsed = await readFrame(input, options, parsed).catch((error) => {
      if (error instanceof SyntaxError) throw input.fail('a header is not JSON');
      throw error instanceof BallroomError ? input.fail(error.message.replace(/\.$/, '')) : error;
    });
    yield parsed;
  }
}
