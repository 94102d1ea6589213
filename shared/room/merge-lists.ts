import { dequal } from 'dequal/lite';
import * as v from 'valibot';
import { type Style, styleSchema } from '../style/style.ts';
import { changedFields } from './differences.ts';
import type { Change, RoomDocument } from './document.ts';

/** The fields of a style that hold several people's work, and that a patch can only set whole. */
const LISTS = ['parts', 'filters', 'charts'] as const;

type StylePatch = Extract<Change, { type: 'patch'; collection: 'styles' }>;

/** The one stretch of a list that a change replaced, and what it put there. */
interface Splice {
  from: number;
  to: number;
  items: object[];
}

function isStylePatch(change: Change): change is StylePatch {
  return change.type === 'patch' && change.collection === 'styles';
}

function spliceBetween(before: object[], after: object[]): Splice {
  let [from, to, end] = [0, before.length, after.length];
  while (from < Math.min(to, end) && dequal(before[from], after[from])) from++;
  while (from < Math.min(to, end) && dequal(before[to - 1], after[end - 1])) [to, end] = [to - 1, end - 1];
  return { from, to, items: after.slice(from, end) };
}

/** What stays the same while an item is restyled. */
function identityOf(item: object): unknown[] {
  return ['name', 'by', 'column', 'kind'].map((field) => Reflect.get(item, field));
}

function mergeClasses(seen: string[], mine: string[], theirs: string[]): string[] {
  return [...new Set([...theirs, ...mine])].filter(
    (label) => !seen.includes(label) || (mine.includes(label) && theirs.includes(label)),
  );
}

function mergeItem(seen: object, mine: object, theirs: object): object {
  const fields = Object.entries({ ...theirs, ...changedFields(seen, mine) });
  const merged = Object.fromEntries(fields.filter(([, value]) => value !== null));
  const hidden = [seen, mine, theirs].map((item) => Reflect.get(item, 'hidden'));
  if (hidden.every(Array.isArray)) merged.hidden = mergeClasses(hidden[0], hidden[1], hidden[2]);
  return merged;
}

/** Two people may have added the same item, or each a filter on the same column. */
function joinTwins(items: object[]): object[] {
  const keyOf = (item: object): string =>
    JSON.stringify('by' in item && 'column' in item ? identityOf(item) : item);
  const joined = new Map<string, object>();
  for (const item of items) {
    const twin = joined.get(keyOf(item));
    joined.set(keyOf(item), twin ? mergeItem({ hidden: [] }, item, twin) : item);
  }
  return [...joined.values()];
}

/** Two changes of the list `seen` together. Where they collide, mine stands. */
function mergeList(seen: object[], mine: object[], theirs: object[]): object[] {
  if (dequal(seen, theirs) || dequal(seen, mine) || dequal(mine, theirs)) return mine;
  if ([mine, theirs].every((list) => dequal(list.map(identityOf), seen.map(identityOf))))
    return seen.map((item, place) => mergeItem(item, mine[place], theirs[place]));
  const [own, other] = [spliceBetween(seen, mine), spliceBetween(seen, theirs)];
  const [first, second] = other.to <= own.from ? [other, own] : [own, other];
  if (first.to > second.from) return mine;
  return joinTwins([
    ...seen.slice(0, first.from),
    ...first.items,
    ...seen.slice(first.to, second.from),
    ...second.items,
    ...seen.slice(second.to),
  ]);
}

/** The lists that these changes replace, as their author has them. `defaultsOf` gives those that a style leaves out. */
export function listsSeenBy(
  changes: readonly Change[],
  { styles }: RoomDocument,
  defaultsOf: (layer: string) => Style,
): Change[] {
  return changes.filter(isStylePatch).flatMap((change) => {
    const { id, fields } = change;
    const lists = LISTS.filter((name) => fields[name]).map((name) => [
      name,
      styles[id]?.[name] ?? defaultsOf(id)[name] ?? [],
    ]);
    return lists.length > 0 ? [{ ...change, fields: Object.fromEntries(lists) }] : [];
  });
}

/** The change, but keeping what others have done to its lists since they were `seen`. */
export function mergeLists(change: Change, seen: readonly Change[], { styles }: RoomDocument): Change {
  if (!isStylePatch(change)) return change;
  const before = seen.filter(isStylePatch).find(({ id }) => id === change.id)?.fields;
  const fields = { ...change.fields };
  for (const name of LISTS) {
    const [old, mine, theirs] = [before?.[name], fields[name], styles[change.id]?.[name]];
    if (old && mine && theirs) Object.assign(fields, { [name]: mergeList(old, mine, theirs) });
  }
  // Together they may be too long, or an item may make no sense.
  return v.is(styleSchema, fields) ? { ...change, fields } : change;
}
