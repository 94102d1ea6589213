import * as v from 'valibot';

/** A blob's name: the first 32 hex digits of the SHA-256 of its bytes. A record uses one of the marked schemas below. */
export const hashSchema = v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/));

/** A manifest names further blobs. A set of ids names none. */
export type BlobKind = 'manifest' | 'ids';

/** What a text in a record names: a blob, or a record of some collection. */
export type Mark = { blob: BlobKind } | { record: string };

export function marked<Schema extends v.GenericSchema<string>>(
  schema: Schema,
  mark: Mark,
): v.GenericSchema<string> {
  return v.pipe(schema, v.metadata({ mark }));
}

export const manifestBlobSchema = marked(hashSchema, { blob: 'manifest' });
export const idsBlobSchema = marked(hashSchema, { blob: 'ids' });

export type Replace = (text: string, mark: Mark) => string;
type Mapper = (value: unknown, replace: Replace) => unknown;

/** The fields in which valibot's schemas hold other schemas. */
interface Nesting extends v.GenericSchema {
  entries?: Record<string, Nesting>;
  items?: Nesting[];
  item?: Nesting;
  key?: Nesting | string;
  value?: Nesting;
  wrapped?: Nesting;
  options?: (Nesting | string)[];
}

const mappers = new WeakMap<object, Mapper | undefined>();

/** Undefined for a schema with no mark inside, so that a walk skips most of a record. */
function mapperOf(schema: Nesting | string | undefined): Mapper | undefined {
  if (typeof schema !== 'object') return undefined;
  if (!mappers.has(schema)) {
    const mapper = createMapper(schema);
    mappers.set(schema, mapper && ((value, replace) => (value == null ? value : mapper(value, replace))));
  }
  return mappers.get(schema);
}

function createMapper(schema: Nesting): Mapper | undefined {
  const { mark } = v.getMetadata(schema) as { mark?: Mark };
  if (mark) return (value, replace) => replace(value as string, mark);
  const { entries, items, item, key, value: member, wrapped, options } = schema;
  const inner = [...Object.values(entries ?? {}), ...(items ?? options ?? []), item, key, member, wrapped];
  if (!inner.some(mapperOf)) return undefined;
  if (wrapped) return mapperOf(wrapped);
  return (value, replace) => {
    const map = (part: Nesting | string | undefined, content: unknown): unknown =>
      mapperOf(part)?.(content, replace) ?? content;
    if (options) {
      const chosen = options.find((option) => v.is(option as Nesting, value));
      return map(chosen, value);
    }
    if (Array.isArray(value)) return value.map((content, index) => map(item ?? items?.[index], content));
    return Object.fromEntries(
      Object.entries(value as object).map(([name, content]) => [
        map(key, name),
        map(member ?? entries?.[name], content),
      ]),
    );
  };
}

/** A value of the schema, or a patch of one, with each marked text replaced, at any depth and in keys too. */
export function replaceMarked<Value>(schema: v.GenericSchema, value: Value, replace: Replace): Value {
  return (mapperOf(schema)?.(value, replace) ?? value) as Value;
}
