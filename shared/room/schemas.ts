import * as v from 'valibot';
import type { Change, RoomDocument } from './document.ts';
import { COLLECTIONS, idSchema, recordSchemas, settingsSchema } from './records.ts';

const recordChangeSchemas = COLLECTIONS.flatMap((name) => {
  const record: v.StrictObjectSchema<v.ObjectEntries, undefined> = recordSchemas[name];
  const target = { collection: v.literal(name), id: idSchema };
  return [
    v.strictObject({ type: v.literal('put'), ...target, value: record }),
    v.strictObject({ type: v.literal('patch'), ...target, fields: v.partial(record) }),
    v.strictObject({ type: v.literal('remove'), ...target }),
  ];
});

// Built in a loop over the collections, which hides from the compiler that each record matches its name.
const changeSchema = v.variant('type', [
  v.strictObject({ type: v.literal('settings'), fields: v.partial(settingsSchema) }),
  v.variant('collection', recordChangeSchemas),
]) as v.GenericSchema<unknown, Change>;

export const changesSchema = v.array(changeSchema);

export const documentSchema = v.strictObject({
  settings: settingsSchema,
  ...Object.fromEntries(COLLECTIONS.map((name) => [name, v.record(idSchema, recordSchemas[name])])),
}) as v.GenericSchema as v.GenericSchema<unknown, RoomDocument>;
