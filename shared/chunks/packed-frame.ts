import * as v from 'valibot';
import { type Description, descriptionSchema } from '../data/description.ts';
import type { Column, Frame, NumberArray } from '../data/frame.ts';
import {
  layoutOf,
  layoutSchema,
  toBondOrders,
  toBonds,
  toColumn,
  toCoordinates,
  viewValues,
} from './column-layout.ts';
import { corrupt, unseal } from './container.ts';
import { cellSchema, frameValuesSchema } from './manifest.ts';
import { seal } from './writing/seal.ts';

/** The sections are x, y and z, then the named columns, then the rows, bonds and bond orders if there are any. */
const packedSchema = v.object({
  description: descriptionSchema,
  layouts: v.array(layoutSchema),
  names: v.array(v.string()),
  hasRows: v.boolean(),
  hasBonds: v.boolean(),
  hasBondOrders: v.optional(v.boolean()),
  cell: v.optional(cellSchema),
  time: v.optional(v.number()),
  values: v.optional(frameValuesSchema),
  skipped: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32))),
});

function numberColumns(...arrays: (NumberArray | undefined)[]): Column[] {
  return arrays.flatMap((values) => (values ? { kind: 'number', values } : []));
}

/** A whole frame in one buffer, as it is. Packing and unpacking cost about one copy, which suits live data. */
export function packFrame(
  frame: Frame,
  description: Description,
  spare?: ArrayBuffer,
): Uint8Array<ArrayBuffer> {
  const { x, y, z, columns, rows, bonds, bondOrders, cell, time, values, skipped } = frame;
  const all = [...numberColumns(x, y, z), ...columns.values(), ...numberColumns(rows, bonds, bondOrders)];
  const header: v.InferOutput<typeof packedSchema> = {
    description,
    layouts: all.map(layoutOf),
    names: [...columns.keys()],
    hasRows: rows !== undefined,
    hasBonds: bonds !== undefined,
    hasBondOrders: bondOrders !== undefined,
    cell,
    time: Number.isFinite(time) ? time : undefined,
    values,
    skipped,
  };
  return seal(
    header,
    all.map((column) => column.values),
    undefined,
    spare,
  );
}

/** Checks everything, so the bytes may come from anyone. The frame's arrays are views of them. */
export function unpackFrame(bytes: Uint8Array): { frame: Frame; description: Description } {
  const { content, sections } = unseal(bytes, packedSchema);
  const {
    description,
    layouts,
    names,
    hasRows,
    hasBonds,
    hasBondOrders = false,
    cell,
    time,
    values,
    skipped,
  } = content;
  const expected = 3 + names.length + Number(hasRows) + Number(hasBonds) + Number(hasBondOrders);
  if (layouts.length !== expected || sections.length !== expected)
    throw corrupt(`expected ${expected} columns`);
  const all = layouts.map((layout, at) => toColumn(layout, viewValues(layout, sections[at])));

  const [x, y, z] = all.slice(0, 3).map(toCoordinates);
  const bondOrders = hasBondOrders ? toBondOrders(all.pop()) : undefined;
  const bonds = hasBonds ? toBonds(all.pop(), x.length) : undefined;
  if (bondOrders && bondOrders.length * 2 !== bonds?.length)
    throw corrupt('its bonds and their orders differ in number');
  if (all.some((column) => column.values.length !== x.length)) throw corrupt('its columns differ in length');
  for (let at = 0; at < x.length; at++) {
    if (x[at] * 0 + y[at] * 0 + z[at] * 0 !== 0) throw corrupt(`ball ${at} has no finite position`);
  }
  const rows = hasRows ? all.pop()?.values : undefined;
  if (rows && !(rows instanceof Uint32Array)) throw corrupt('its rows are not whole numbers');
  const columns = new Map(names.map((name, at) => [name, all[3 + at]]));
  return { frame: { x, y, z, columns, rows, bonds, bondOrders, cell, time, values, skipped }, description };
}
