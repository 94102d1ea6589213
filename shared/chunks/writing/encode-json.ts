const PIECE_CHARACTERS = 2 ** 20;

const encoder = new TextEncoder();

/** What is left of so many characters after a value's texts. It stops once that is below zero. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value !== 'object' || value === null) return room;
  if (value instanceof Uint8Array) return -1;
  const members = Array.isArray(value) ? value : Object.values(value);
  let left = room;
  for (let at = 0; at < members.length && left >= 0; at++) {
    const member = members[at];
    // Without a call for each, the processor fetches many scattered texts at once.
    left = typeof member === 'string' ? left - member.length - 3 : roomAfter(member, left);
  }
  return left;
}

/** The JSON of plain data. Lists of texts come in pieces, which spares making and copying one huge string. */
function* jsonPieces(value: unknown): Generator<string | Uint8Array> {
  if (value instanceof Uint8Array) return yield value;
  if (typeof value !== 'object' || value === null || roomAfter(value, PIECE_CHARACTERS) >= 0)
    return yield JSON.stringify(value) ?? 'null';
  const isList = Array.isArray(value);
  let separator = '';
  yield isList ? '[' : '{';
  if (isList && typeof value[0] === 'string') {
    for (let first = 0, end = 0; first < value.length; first = end, separator = ',') {
      for (let length = 0; end < value.length && length < PIECE_CHARACTERS; end++)
        length += typeof value[end] === 'string' ? value[end].length : 0;
      yield separator + JSON.stringify(value.slice(first, end)).slice(1, -1);
    }
  } else {
    for (const [key, member] of Object.entries(value)) {
      if (!isList && (member === undefined || typeof member === 'function')) continue;
      yield isList ? separator : `${separator}${JSON.stringify(key)}:`;
      yield* jsonPieces(member);
      separator = ',';
    }
  }
  yield isList ? ']' : '}';
}

/** The bytes of `JSON.stringify`, in parts of about a megabyte. Bytes within the value are JSON already. */
export function* encodeJson(value: object): Generator<Uint8Array> {
  let text = '';
  for (const piece of jsonPieces(value)) {
    const isText = typeof piece === 'string';
    if (isText) text += piece;
    if (isText && text.length < PIECE_CHARACTERS) continue;
    yield encoder.encode(text);
    if (!isText) yield piece;
    text = '';
  }
  yield encoder.encode(text);
}
